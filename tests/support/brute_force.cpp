#include "support/brute_force.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace troth::testing {

std::vector<Values> all_rows(std::span<const core::Var> variables) {
  std::vector<core::Type> types;
  for (const core::Var& variable : variables) types.push_back(variable->type);
  std::vector<Values> rows;
  const Values tuples = all_values(core::Type::tuple(types), 1 << 16).value();
  for (const Value& tuple : tuples) rows.emplace_back(tuple.items().begin(), tuple.items().end());
  return rows;
}

BruteForce::BruteForce(const core::Contract& contract) : interpreter_{contract} {
  for (const auto& action : contract.actions) {
    for (const Values& row : all_rows(action->inputs)) calls_.push_back({action->index, row});
  }
  for (const eval::Outcome& outcome : interpreter_.start().outcomes) start_.push_back(outcome.state);
  start_ = interpreter_.settle(start_);

  Belief level = start_;
  for (std::size_t depth = 0; !level.empty(); ++depth) {
    Belief next;
    for (const core::State& state : level) {
      if (!depths_.emplace(state, depth).second) continue;
      for (const core::Call& call : calls_) {
        for (const Belief& belief : after({state}, call)) next.insert(next.end(), belief.begin(), belief.end());
      }
    }
    level = std::move(next);
  }
}

std::vector<BruteForce::Belief> BruteForce::after(const Belief& belief, const core::Call& call) {
  std::map<Values, Belief> by_answer;
  for (const core::State& state : belief) {
    const eval::Response response = interpreter_.respond(call, state);
    if (!response.enabled()) return {};
    for (const eval::Outcome& outcome : response.outcomes) by_answer[outcome.results].push_back(outcome.state);
  }
  std::vector<Belief> beliefs;
  for (const auto& [answer, states] : by_answer) beliefs.push_back(interpreter_.settle(states));
  return beliefs;
}

std::optional<std::size_t> BruteForce::shortest(const core::Expr& condition, bool wanted) {
  std::optional<std::size_t> least;
  for (const auto& [state, depth] : depths_) {
    if (interpreter_.holds(condition, state) == wanted) least = std::min(least.value_or(depth), depth);
  }
  return least;
}

std::optional<std::size_t> BruteForce::shortest_failure(const core::Routine& action) {
  std::optional<std::size_t> least;
  for (const auto& [state, depth] : depths_) {
    for (const core::Call& call : calls_) {
      if (call.action != action.index) continue;
      const eval::Response response = interpreter_.respond(call, state);
      if (response.fault || (response.legal() && response.outcomes.empty()))
        least = std::min(least.value_or(depth), depth);
    }
  }
  return least;
}

std::optional<std::size_t> BruteForce::guarantee(const core::Expr& goal) {
  if (start_.empty()) return std::nullopt;
  std::map<Belief, std::vector<std::vector<Belief>>> moves;
  std::set<Belief> won;
  for (std::vector<Belief> pending{start_}; !pending.empty();) {
    const Belief belief = std::move(pending.back());
    pending.pop_back();
    if (!moves.try_emplace(belief).second) continue;
    if (std::ranges::all_of(belief, [&](const auto& state) { return interpreter_.holds(goal, state); }))
      won.insert(belief);
    for (const core::Call& call : calls_) {
      const std::vector<Belief> next = after(belief, call);
      if (!next.empty()) moves[belief].push_back(next);
      pending.insert(pending.end(), next.begin(), next.end());
    }
  }
  for (std::size_t calls = 0;; ++calls) {
    if (won.contains(start_)) return calls;
    std::set<Belief> more = won;
    const auto wins = [&](const std::vector<Belief>& next) {
      return std::ranges::all_of(next, [&](const Belief& belief) { return won.contains(belief); });
    };
    for (const auto& [belief, choices] : moves) {
      if (std::ranges::any_of(choices, wins)) more.insert(belief);
    }
    if (more == won) return std::nullopt;
    won = std::move(more);
  }
}

}  // namespace troth::testing
