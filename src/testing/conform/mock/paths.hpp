#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "testing/conform/mock/answers.hpp"

namespace troth::conform {

/// The tree of the choices that runs of a program have met, which tells where a run has yet to go.
class Paths {
 public:
  /// A point at which the system has a choice.
  struct Fork {
    std::uint64_t lead_in;  ///< a hash of the calls since the fork before
    Answers answers;
    std::vector<std::size_t> next;  ///< for each answer: another fork, `untried` or `ended`
    bool spent = false;             ///< every answer in the list has been followed to every end
  };

  void begin();
  /// The fork that this run has come to. It takes `answers` if no run has been here.
  const Fork& arrive(std::uint64_t lead_in, Answers answers);
  /// Whether something lies behind that answer that no run has tried.
  bool is_open(const Fork& fork, std::size_t answer) const;
  void take(std::size_t answer);
  void end();
  /// Notes that there may be answers, or states in which a call is illegal, that no fork lists.
  void doubt() { partial_ = true; }

  /// Whether every path has been tried. Never so for a program that does not repeat its calls.
  bool all_tried() const { return !erratic_ && !partial_ && is_spent(root_); }
  bool is_erratic() const { return erratic_; }
  /// Whether some fork has more answers than its list.
  bool is_partial() const { return partial_; }

 private:
  static constexpr std::size_t untried = SIZE_MAX, ended = SIZE_MAX - 1;

  bool is_spent(std::size_t link) const { return link == ended || (link != untried && forks_[link].spent); }
  std::size_t& link();

  std::vector<Fork> forks_;
  std::size_t root_ = untried;
  std::size_t here_ = 0;
  std::vector<std::pair<std::size_t, std::size_t>> trail_;  // this run's forks, and the answers taken
  bool erratic_ = false;
  bool partial_ = false;
};

}  // namespace troth::conform
