#include "base/random.hpp"
#include "engine/eval/interpreter.hpp"
#include "engine/solver/session.hpp"
#include "language/model/print.hpp"
#include "support/catch.hpp"
#include "support/loaded.hpp"
#include "support/random_contract.hpp"
#include "support/seeds.hpp"
#include "testing/derive/templates/samples.hpp"

namespace troth::solver {
namespace {

Values random_row(std::span<const core::Var> variables, Random& random) {
  Values row;
  for (const core::Var& variable : variables) {
    const auto all = core::all_values(variable->type, 1 << 16);
    row.push_back(random.pick(all ? *all : derive::samples_of(variable->type, 0).values));
  }
  return row;
}

// Whether it could compare them, which a loop that was cut prevents.
bool compare(Session& session, const core::Contract& contract, const core::Routine& action, Term here,
             const Execution& runs, const eval::Response& response) {
  if (session.find({here, runs.cut})) return false;
  REQUIRE(session.find({here, runs.refusal || runs.fault}).has_value() == !response.legal());
  if (!response.legal()) return true;
  REQUIRE(session.find({here, has_no_answer(runs)}).has_value() == response.outcomes.empty());
  Term listed;
  for (const eval::Outcome& outcome : response.outcomes) {
    const Term ends_so = equal(runs.results, session.constants(outcome.results, action.results)) &&
                         equal(runs.state(), session.constants(outcome.state, contract.state));
    if (&outcome == &response.outcomes.back()) REQUIRE(session.find({here, runs.allowed && ends_so}));
    listed |= ends_so;
  }
  REQUIRE_FALSE(session.find({here, runs.allowed && !listed}));
  return true;
}

/// Gives how many calls it compared.
std::size_t compare_actions(std::uint64_t seed, testing::ContractOptions options) {
  options.tests = options.claims = options.laws = 0;
  const std::string text = testing::random_contract(seed, options);
  INFO("seed " << seed << "\n" << text);
  const testing::Loaded loaded{text};
  const core::Contract& contract = loaded.contract();
  Random random{seed};
  std::size_t compared = 0;
  for (const auto& action : contract.actions) {
    try {
      const Budget budget = Budget{}.at_most(Seconds{1});
      eval::Interpreter interpreter{contract, budget};
      Session session{budget, {.unroll = 5}};
      const Chosen state = session.fresh(contract.state);
      const Chosen inputs = session.fresh(action->inputs);
      const Execution runs = session.execute(*action, state.values, inputs.values);
      for (int sample = 0; sample < 4 && runs.exhaustive; ++sample) {
        const Values start = random_row(contract.state, random);
        const Values row = random_row(action->inputs, random);
        INFO(action->name << " with " << core::print_bindings(action->inputs, row) << " from "
                          << core::print_bindings(contract.state, start));
        const Term here = equal(state.values, session.constants(start, contract.state)) &&
                          equal(inputs.values, session.constants(row, action->inputs));
        if (!options.finite && !session.find({here})) continue;  // a collection too large for the formula
        compared += compare(session, contract, *action, here, runs, interpreter.respond(*action, start, row)) ? 1 : 0;
      }
    } catch (const Exhausted&) {
      // An engine may have no answer in time; the caller sees that this is rare.
    }
  }
  return compared;
}

TEST_CASE("Z3 and the interpreter agree on the actions of random contracts", "[solver][random]") {
  std::size_t compared = 0;
  const auto seeds = testing::seeds(40);
  for (const std::uint64_t seed : seeds) compared += compare_actions(seed, {});
  CHECK(compared > 4 * seeds.size());
}

TEST_CASE("they agree too on unbounded numbers, text and opaque values", "[solver][random][unbounded]") {
  std::size_t compared = 0;
  const auto seeds = testing::seeds(30);
  for (const std::uint64_t seed : seeds) compared += compare_actions(seed, {.finite = false, .opaque = seed % 2 == 0});
  CHECK(compared > seeds.size());
}

/// Whatever the interpreter does at some points must not be refuted. Gives at how many something else was.
std::size_t try_to_refute(const core::Contract& contract, const core::Routine& action, Random& random) {
  const Budget budget = Budget{}.at_most(Seconds{1});
  eval::Interpreter interpreter{contract, budget};
  Session session{budget, {.unroll = 5, .proving = true}};
  const Chosen state = session.fresh(contract.state);
  const Chosen inputs = session.fresh(action.inputs);
  const Execution runs = session.execute(action, state.values, inputs.values);
  std::size_t refuted = 0;
  for (int sample = 0; sample < 4; ++sample) {
    const Values start = random_row(contract.state, random);
    const Values row = random_row(action.inputs, random);
    INFO(action.name << " with " << core::print_bindings(action.inputs, row) << " from "
                     << core::print_bindings(contract.state, start));
    const Term here = equal(state.values, session.constants(start, contract.state)) &&
                      equal(inputs.values, session.constants(row, action.inputs));
    const eval::Response response = interpreter.respond(action, start, row);
    const bool never_aborts = session.check({here, runs.cut || runs.refusal || runs.fault}).unsat();
    REQUIRE((response.legal() || !never_aborts));
    refuted += never_aborts ? 1 : 0;
    if (!response.enabled()) continue;
    const eval::Outcome& outcome = random.pick(response.outcomes);
    const Term ends_so = equal(runs.results, session.constants(outcome.results, action.results)) &&
                         equal(runs.state(), session.constants(outcome.state, contract.state));
    REQUIRE_FALSE(session.check({here, runs.cut || (runs.allowed && ends_so)}).unsat());
  }
  return refuted;
}

TEST_CASE("a session that proves for all sizes refutes nothing that can happen", "[solver][random][unbounded]") {
  std::size_t refuted = 0;
  const auto seeds = testing::seeds(30);
  for (const std::uint64_t seed : seeds) {
    const std::string text = testing::random_contract(seed, {.finite = false, .tests = 0, .claims = 0, .laws = 0});
    INFO("seed " << seed << "\n" << text);
    const testing::Loaded loaded{text};
    Random random{seed};
    for (const auto& action : loaded.contract().actions) {
      try {
        refuted += try_to_refute(loaded.contract(), *action, random);
      } catch (const Exhausted&) {
        // Not everything can be said of a collection of any size.
      }
    }
  }
  CHECK(refuted > seeds.size());
}

}  // namespace
}  // namespace troth::solver
