#include "testing/mutate/approach.hpp"

#include <algorithm>
#include <vector>

#include "engine/eval/interpreter.hpp"
#include "language/model/build.hpp"
#include "language/model/defined.hpp"
#include "proof/search/finder.hpp"
#include "proof/search/objective.hpp"
#include "testing/derive/templates/points.hpp"

namespace troth::mutation {
namespace {

/// The action that was changed, if the system is otherwise the promise, down to its variables.
std::optional<std::size_t> only_change(const Pairing& pairing) {
  const core::Contract& promise = pairing.promise;
  std::vector<std::size_t> changed;
  for (const auto& action : promise.actions) {
    if (!pairing.shares(action->index)) changed.push_back(action->index);
  }
  const bool alike = changed.size() == 1 && pairing.barred.empty() && pairing.blames(changed[0]) &&
                     pairing.shares_internals() && promise.initial == pairing.system.initial &&
                     promise.actions[changed[0]]->inputs == pairing.system.actions[changed[0]]->inputs;
  return alike ? std::optional{changed[0]} : std::nullopt;
}

}  // namespace

std::optional<Exposure> approach(const Pairing& pairing, const Confirm& confirm, const Budget& budget) {
  const auto action = only_change(pairing);
  if (!action) return {};
  const core::Routine& routine = *pairing.promise.actions[*action];
  derive::Space space{pairing.promise, budget};
  const derive::Summary promised = summarise(routine, space);
  const derive::Summary given = summarise(*pairing.system.actions[*action], space);
  const core::Expr wrong = conjunction(promised.legal(), strays(promised, given, pairing.promise));
  // As a condition on the state alone, it can be packed too.
  core::Expr possible = wrong;
  for (const core::Var& input : routine.inputs) {
    possible = quantified(core::Op::Exists, input, all_of(input->type), possible);
  }
  const search::Search found = search::Finder{pairing.promise, budget}.find({possible}, budget);
  if (!found.found()) return {};

  // No exposure comes before the first stray, which a summary can miss only in a long loop or a recursion.
  const bool exact = is_false(promised.cut) && is_false(given.cut) &&
                     std::ranges::none_of(pairing.system.functions, [](auto& f) { return is_recursive(*f); });
  Exposure exposure{.shortest = found.shortest && exact};
  for (const auto& step : found.run.steps) exposure.exchanges.push_back(step.exchange);
  const core::State& state = found.run.steps.empty() ? found.run.start : found.run.steps.back().state;
  core::Exchange& last = exposure.exchanges.emplace_back();
  eval::Interpreter system{pairing.system, budget};
  for (const Values& inputs : eval::candidate_inputs(system.evaluator(), routine, state, eval::default_candidates)) {
    eval::Environment scope = search::scope_of<Value>(routine, state, inputs);
    if (!system.evaluator().holds(wrong, scope)) continue;
    last = {{*action, inputs}};
    const eval::Response response = system.respond(last.call, state);
    exposure.symptom = response.enabled() ? Exposure::Symptom::Answer : Exposure::Symptom::Crash;
    for (const eval::Outcome& outcome : response.enabled() ? response.outcomes : std::vector{eval::Outcome{}}) {
      last.results = outcome.results;
      if (confirm(exposure)) return exposure;
    }
  }
  return {};
}

}  // namespace troth::mutation
