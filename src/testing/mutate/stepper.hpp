#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <vector>

#include "engine/eval/interpreter.hpp"
#include "testing/mutate/samples.hpp"

namespace troth::mutation {

/// The states that one side may be in, distinct and ascending, internal steps included.
using States = std::vector<core::State>;

std::size_t hash_of(const States& states);

/// All that one call can do in a set of states.
struct Replies {
  std::map<Values, States> next{};  ///< by results
  bool crashes = false;             ///< in some state it aborts or has no answer
};

/// Takes a set of states through calls. Throws `eval::Unlisted` and `Exhausted`.
class Stepper {
 public:
  /// With `samples`, a choice of more than `most` values is confined to them, instead of being `Unlisted`.
  Stepper(const core::Contract& contract, const Budget& budget, std::size_t most, const Samples* samples = nullptr);

  States start();
  Replies call(const States& states, const core::Call& call);
  /// The states after one given answer, which need not be among the samples.
  States after(const States& states, const core::Exchange& exchange);
  /// Those of the states in which no fair step is left to take.
  States at_rest(States states);
  /// Whether internal steps can go round for ever among these states, which they do not leave.
  bool can_circle(const States& states);

  /// Whether no choice has been confined so far.
  bool exact() const { return confined_.empty(); }
  /// The outcomes and states that it has made, as a measure of time that is the same on every run.
  std::size_t work() const { return work_; }
  eval::Evaluator& evaluator() { return interpreter_.evaluator(); }

 private:
  eval::Response respond(const core::Routine& routine, const core::State& state, const Values& inputs);

  eval::Interpreter interpreter_;
  core::Routine initial_;
  const Samples* samples_;
  std::map<const core::Routine*, std::array<std::shared_ptr<const core::Routine>, 2>> confined_;
  std::map<States, States> settled_;
  std::size_t work_ = 0;
};

}  // namespace troth::mutation
