#include "testing/mutate/outline.hpp"

#include <algorithm>
#include <iterator>
#include <string>
#include <unordered_set>

#include "language/model/print.hpp"
#include "language/model/rewrite.hpp"
#include "proof/search/features.hpp"

namespace troth::mutation {
namespace {

using core::Expr;
using core::Op;

constexpr std::size_t most_conditions = 24;
constexpr std::int64_t largest_count = 16;
constexpr std::int64_t largest_counter = 64;

/// A hash of the small numbers, cases and sizes in a value, whatever their order.
std::size_t counts_in(const Value& value) {
  std::size_t seed = value.size() + (value.kind() == Value::Kind::Case ? 7919 * value.case_index() : 0);
  if (value.is_small()) seed = static_cast<std::size_t>(std::clamp<std::int64_t>(value.small(), -1, largest_count));
  if (value.is_true()) seed = 1;
  for (const Value& item : value.items()) {
    const std::size_t inner = counts_in(item);
    seed += (inner + 3) * (inner + 1'000'003);
  }
  return seed;
}

}  // namespace

std::vector<Expr> conditions_of(const core::Contract& contract) {
  std::vector<Expr> found;
  const auto collect = [&](const Expr& expr) {
    const bool connective = expr->op == Op::And || expr->op == Op::Or || expr->op == Op::Not || expr->op == Op::Old;
    const bool clause = expr->op == Op::For || expr->op == Op::When;  // it has the type of its items, but no value
    if (!expr->type.is(core::Sort::Bool) || connective || clause) return;
    const std::vector<core::Var> read = free_variables(expr);
    bool before = false;
    walk(expr, [&](const Expr& part) { before = before || part->op == Op::Old; });
    if (!before && !read.empty() && std::ranges::all_of(read, [](auto& v) { return v->role == core::Role::State; })) {
      found.push_back(expr);
    }
  };
  for (const auto* routines : {&contract.actions, &contract.internals}) {
    for (const auto& routine : *routines) {
      walk_calls(routine->body, [&](const core::Stmt& stmt) {
        for (const Expr& expr : expressions_of(stmt)) walk(expr, collect);
      });
    }
  }
  std::ranges::copy(search::features_of(contract).modes, std::back_inserter(found));
  std::unordered_set<std::string> seen;
  std::erase_if(found, [&](const Expr& condition) { return !seen.insert(print(condition)).second; });
  found.resize(std::min(found.size(), most_conditions));
  return found;
}

Outline::Outline(const core::Contract& contract, const States& samples) : conditions_{conditions_of(contract)} {
  for (const core::Var& variable : contract.state) {
    const auto is_large = [&](const core::State& state) { return state[variable->slot].as_number() > largest_counter; };
    counters_.push_back(!variable->type.is_number() || std::ranges::none_of(samples, is_large));
  }
}

std::size_t Outline::of(const core::State& state, eval::Evaluator& evaluator) const {
  std::size_t seed = 0;
  eval::Environment environment{state};
  for (const Expr& condition : conditions_) seed = seed * 3 + (evaluator.holds(condition, environment) ? 1 : 2);
  for (std::size_t slot = 0; slot < state.size(); ++slot) {
    if (counters_[slot]) seed = seed * 1'000'003 + counts_in(state[slot]);
  }
  return seed;
}

}  // namespace troth::mutation
