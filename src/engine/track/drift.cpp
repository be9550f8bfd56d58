#include "engine/track/drift.hpp"

#include <algorithm>

#include "language/model/rewrite.hpp"

namespace troth::track {
namespace {

using namespace solver;

constexpr std::size_t max_rounds = 6;
constexpr Seconds time_to_close{1};

void append(Atoms& to, const Atoms& more) { to.insert(to.end(), more.begin(), more.end()); }

/// Adds a round in which each internal step may be taken.
void extend(Session& session, const core::Contract& contract, Drift& so_far) {
  for (const auto& internal : contract.internals) {
    const InternalStep step = take_step(session, *internal, so_far.state);
    const Fresh taken = session.fresh(core::Type::boolean());
    so_far.state = ite(taken.value.term(), step.state, so_far.state);
    so_far.allowed &= implies(taken.value.term(), step.allowed);
    append(so_far.atoms, step.atoms);
    append(so_far.atoms, taken.atoms);
  }
}

/// Whether a step from where one drift can end leads to a state that its twin, with atoms of its own, lacks.
Status escapes(Session& session, const core::Contract& contract, const Drift& so_far, const Drift& twin,
               std::span<const Term> facts) {
  Term further;
  for (const auto& internal : contract.internals) {
    const InternalStep step = take_step(session, *internal, so_far.state);
    further |= step.cut || (step.allowed && !exists(twin.atoms, twin.allowed && equal(twin.state, step.state)));
  }
  std::vector<Term> query{facts.begin(), facts.end()};
  query.push_back(so_far.allowed && further);
  const Budget whole = session.budget();
  session.set_budget(whole.at_most(time_to_close));
  const Status status = session.check(query).status;
  session.set_budget(whole);
  return status;
}

}  // namespace

InternalStep take_step(Session& session, const core::Routine& internal, const Symbolics& state) {
  Chosen inputs = session.fresh(internal.inputs);
  const Execution execution = session.execute(internal, state, inputs.values);
  append(inputs.atoms, execution.choices);
  return {execution.state(), std::move(inputs.atoms), execution.allowed && !may_abort(execution), execution.cut};
}

Drift drift(Session& session, const core::Contract& contract, const Symbolics& state, std::span<const Term> facts) {
  Drift so_far{state};
  if (contract.internals.empty()) return so_far;
  Drift twin{state};
  for (std::size_t round = 0;; ++round) {
    const Status status = escapes(session, contract, so_far, twin, facts);
    so_far.complete = status == Status::Unsat;
    if (so_far.complete || round == max_rounds || (status == Status::Unknown && round >= 2)) return so_far;
    extend(session, contract, so_far);
    extend(session, contract, twin);
  }
}

std::vector<Trend> trends_of(const core::Contract& contract, const Budget& budget) {
  Session session{budget, {.proving = true}};
  const Symbolics before = session.fresh(contract.state).values;
  std::vector<InternalStep> steps;
  for (const auto& internal : contract.internals) steps.push_back(take_step(session, *internal, before));
  std::vector<Trend> trends;
  for (const core::Var& variable : contract.state) {
    const auto assigns = [&](const auto& internal) {
      return std::ranges::count(core::assigned_variables(internal->body), variable) > 0;
    };
    if (std::ranges::none_of(contract.internals, assigns)) continue;
    Trend& trend = trends.emplace_back(Trend{variable});
    if (!variable->type.is_number()) continue;
    Term rises;
    Term falls;
    for (const InternalStep& step : steps) {
      rises |= step.cut || (step.allowed && less(before[variable->slot], step.state[variable->slot]));
      falls |= step.cut || (step.allowed && less(step.state[variable->slot], before[variable->slot]));
    }
    trend.may_rise = !session.check({rises}).unsat();
    trend.may_fall = !session.check({falls}).unsat();
  }
  return trends;
}

Drift drift_along(std::span<const Trend> trends, Session& session, const Symbolics& state) {
  Drift drifted{state};
  for (const auto& [variable, may_rise, may_fall] : trends) {
    const Symbolic& old = state[variable->slot];
    const Fresh next = session.fresh(variable->type);
    if (!may_rise) drifted.allowed &= !less(old, next.value);
    if (!may_fall) drifted.allowed &= !less(next.value, old);
    drifted.state[variable->slot] = next.value;
    append(drifted.atoms, next.atoms);
  }
  return drifted;
}

}  // namespace troth::track
