#include "testing/mutate/behaviour.hpp"

#include <algorithm>
#include <functional>
#include <tuple>

#include "engine/solver/session.hpp"
#include "language/model/build.hpp"
#include "proof/search/objective.hpp"

namespace troth::mutation {
namespace {

using solver::Term;

constexpr std::size_t most_points = 256;
constexpr std::size_t most_outcomes = 256;
constexpr Seconds time_to_class{2};

/// Which kinds of outcome there are.
struct Venn {
  bool both = false;
  bool only_action = false;
  bool only_mutant = false;

  bool full() const { return both && only_action && only_mutant; }
};

void add_point(Venn& venn, eval::Interpreter& interpreter, const derive::Mutant& mutant, const derive::Point& point) {
  const auto outcomes = [&](const core::Routine& routine) {
    eval::Response response = interpreter.respond(routine, point.state, point.inputs);
    return std::move(response.outcomes);
  };
  const auto allowed = outcomes(*interpreter.contract().actions[mutant.action->index]);
  const auto given = outcomes(*mutant.action);
  const auto in_order = [](const eval::Outcome& outcome) { return std::tie(outcome.results, outcome.state); };
  const auto common = static_cast<std::size_t>(std::ranges::count_if(given, [&](const eval::Outcome& outcome) {
    return std::ranges::binary_search(allowed, in_order(outcome), std::less{}, in_order);
  }));
  venn = {venn.both || common > 0, venn.only_action || common < allowed.size(),
          venn.only_mutant || common < given.size()};
}

Venn sampled(const core::Contract& contract, const derive::Mutant& mutant, const Samples& samples, const States& states,
             const Budget& budget) {
  Venn venn;
  try {
    eval::Interpreter interpreter{contract, budget, most_outcomes};
    const core::Expr invariants = invariants_of(contract);
    const std::vector<Values> rows = samples.inputs(*mutant.action, {});
    const std::size_t stride = 1 + states.size() * rows.size() / most_points;
    for (std::size_t i = 0; i < states.size() && !venn.full(); i += stride) {
      budget.check();
      if (!interpreter.holds(invariants, states[i])) continue;
      for (const Values& inputs : rows) add_point(venn, interpreter, mutant, {states[i], inputs});
    }
  } catch (const eval::Unlisted&) {
    // The solver decides the rest.
  }
  return venn;
}

/// One call of the action and of its mutant, from the same unknown state.
struct Twins {
  Twins(const core::Contract& contract, const derive::Mutant& mutant, const Budget& budget, bool proving)
      : session{budget, {.proving = proving}},
        state{session.any_state(contract)},
        inputs{session.fresh(mutant.action->inputs).values},
        allowed{session.execute(*contract.actions[mutant.action->index], state.values, inputs)},
        given{session.execute(*mutant.action, state.values, inputs)} {}

  Term agree() const {
    if (allowed.allowed.is_false() || given.allowed.is_false()) return {};
    return allowed.allowed && given.allowed && equal(allowed.results, given.results) &&
           equal(allowed.state(), given.state());
  }
  bool can(Term condition) { return session.find({state.allowed, condition}).has_value(); }

  solver::Session session;
  solver::Chosen state;
  solver::Symbolics inputs;
  solver::Execution allowed;
  solver::Execution given;
};

}  // namespace

std::optional<Behaviour> behaviour_of(const core::Contract& contract, const derive::Mutant& mutant,
                                      const Examiner& examiner, const Budget& budget) {
  try {
    const States& states = examiner.states();  // before the clock starts, since all mutants share them
    const Budget brief = budget.at_most(time_to_class);
    Venn venn = sampled(contract, mutant, examiner.samples(), states, brief);
    if (venn.full()) return Behaviour::Overlap;
    Twins twins{contract, mutant, brief, false};
    const auto alone = [&](const solver::Execution& one, const solver::Execution& other) {
      return twins.can(one.allowed && !exists(other.choices, other.cut || twins.agree()));
    };
    venn.only_action = venn.only_action || alone(twins.allowed, twins.given);
    if (!venn.only_mutant && !alone(twins.given, twins.allowed))
      return venn.only_action ? Behaviour::Subset : Behaviour::Equal;
    if (!venn.only_action) return Behaviour::Superset;
    return venn.both || twins.can(twins.agree()) ? Behaviour::Overlap : Behaviour::Disjoint;
  } catch (const Exhausted&) {
    return {};
  }
}

bool surely_catches(const core::Contract& contract, const derive::Template& leaf, const derive::Mutant& mutant,
                    const Budget& budget) {
  try {
    Venn venn;
    eval::Interpreter interpreter{contract, budget, most_outcomes};
    add_point(venn, interpreter, mutant, leaf.instance);
    if (venn.both) return false;
  } catch (const eval::Unlisted&) {
    // The instance was only a short cut.
  }
  for (const bool proving : {false, true}) {
    Twins twins{contract, mutant, budget, proving};
    const auto scope = search::scope_of<solver::Symbolic>(*mutant.action, twins.state.values, twins.inputs);
    const solver::Evaluation inside = twins.session.evaluate(leaf.condition, scope);
    if (!proving && twins.can(inside.holds() && twins.agree())) return false;
    const Term doubt = (inside.holds() || inside.cut) && (twins.agree() || twins.allowed.cut || twins.given.cut);
    const bool ruled_out = twins.session.check({twins.state.allowed || twins.state.cut, doubt}).unsat();
    if (ruled_out && (proving || !twins.session.bound())) return true;
  }
  throw Exhausted{"it fails on every small input of the leaf, which was not proved for all"};
}

}  // namespace troth::mutation
