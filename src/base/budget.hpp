#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "troth/limits.hpp"

namespace troth {

/// Time, memory or the user's patience ran out. The message says which; whoever catches it answers `unknown`.
class Exhausted : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What a piece of work may still spend. Copies are cheap and share the user's limits.
class Budget {
 public:
  using Clock = std::chrono::steady_clock;

  /// Starts the clock.
  explicit Budget(const Limits& limits = {});

  /// This budget, ending after `time` at the latest.
  Budget at_most(Seconds time) const;
  /// The same, unless the user set a time-out, which then takes its place.
  Budget by_default(Seconds time) const;
  /// This budget, but with no charge for `time` that went on other work. The user's time-out still holds.
  Budget excusing(Seconds time) const;
  /// This budget on one thread, for an item of work that is itself one of many in parallel.
  Budget alone() const;

  bool expired() const;
  /// Whether the user asked to stop, as opposed to time running out.
  bool interrupted() const;
  /// Throws `Exhausted` once expired. It reads the clock, so hot loops call it every few thousand rounds.
  void check() const;
  /// The time left, at most a year.
  Seconds remaining() const;

  unsigned jobs() const { return jobs_; }
  std::size_t memory() const;
  /// Passes on `message()` if someone listens, the work has lasted a second, and the last report is stale.
  void progress(const std::function<std::string()>& message) const;

 private:
  struct Shared;

  std::shared_ptr<Shared> shared_;
  Clock::time_point deadline_;
  Seconds allowance_;  // what `deadline_` came from, for the message
  unsigned jobs_;
};

/// Calls `work(i)` for each `i` below `count`, on `budget.jobs()` threads, and rethrows the exception of the least `i`.
void parallel_for(std::size_t count, const Budget& budget, const std::function<void(std::size_t)>& work);

}  // namespace troth
