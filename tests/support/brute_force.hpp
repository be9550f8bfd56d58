#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "engine/eval/interpreter.hpp"

namespace troth::testing {

/// Every row of values for these variables.
std::vector<Values> all_rows(std::span<const core::Var> variables);

/// The meaning of `reach` and of a contract's health, straight from their definitions, for a small finite contract.
class BruteForce {
 public:
  explicit BruteForce(const core::Contract& contract);

  /// The fewest calls that lead to a state in which `condition` holds, or does not.
  std::optional<std::size_t> shortest(const core::Expr& condition, bool wanted = true);
  /// The fewest calls after which a call of the action faults or has no answer.
  std::optional<std::size_t> shortest_failure(const core::Routine& action);
  /// The fewest calls in the worst case that make the goal sure.
  std::optional<std::size_t> guarantee(const core::Expr& goal);

 private:
  using Belief = std::vector<core::State>;

  /// The belief after each answer; nothing unless the call is enabled in every state.
  std::vector<Belief> after(const Belief& belief, const core::Call& call);

  eval::Interpreter interpreter_;
  std::vector<core::Call> calls_;
  Belief start_;
  std::map<core::State, std::size_t> depths_;
};

}  // namespace troth::testing
