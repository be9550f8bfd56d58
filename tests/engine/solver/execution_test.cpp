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

/// An action as a formula over any state and inputs, beside the interpreter.
struct Encoding {
  /// A random call, and the condition that pins the formula to it.
  struct Point {
    Term here;
    eval::Response response;
    std::string description;
  };

  Encoding(const core::Contract& contract, const core::Routine& routine, const Budget& budget, Precision precision)
      : action{routine},
        interpreter{contract, budget},
        session{budget, precision},
        state{session.fresh(contract.state)},
        inputs{session.fresh(action.inputs)},
        runs{session.execute(action, state.values, inputs.values)} {}

  Point sample(Random& random) {
    const std::vector<core::Var>& variables = interpreter.contract().state;
    const Values start = random_row(variables, random);
    const Values row = random_row(action.inputs, random);
    return {equal(state.values, session.constants(start, variables)) &&
                equal(inputs.values, session.constants(row, action.inputs)),
            interpreter.respond(action, start, row),
            action.name + " with " + core::print_bindings(action.inputs, row) + " from " +
                core::print_bindings(variables, start)};
  }

  Term ends_in(const eval::Outcome& outcome) {
    return equal(runs.results, session.constants(outcome.results, action.results)) &&
           equal(runs.state(), session.constants(outcome.state, interpreter.contract().state));
  }

  const core::Routine& action;
  eval::Interpreter interpreter;
  Session session;
  Chosen state;
  Chosen inputs;
  Execution runs;
};

// Whether it could compare them, which a loop that was cut prevents.
bool compare(Encoding& encoding, const Encoding::Point& point) {
  const auto& [here, response, description] = point;
  INFO(description);
  Session& session = encoding.session;
  const Execution& runs = encoding.runs;
  // Not inside REQUIRE, which would take a time-out for a failure.
  const auto expect = [&](const char* what, Term condition, bool possible) {
    const bool found = session.find({point.here, condition}).has_value();
    INFO(what);
    REQUIRE(found == possible);
  };
  if (session.find({here, runs.cut})) return false;
  expect("an abort", runs.refusal || runs.fault, !response.legal());
  if (!response.legal()) return true;
  expect("no answer", has_no_answer(runs), response.outcomes.empty());
  Term listed;
  for (const eval::Outcome& outcome : response.outcomes) listed |= encoding.ends_in(outcome);
  if (response.enabled()) expect("an outcome", runs.allowed && encoding.ends_in(response.outcomes.back()), true);
  expect("another outcome", runs.allowed && !listed, false);
  return true;
}

/// Gives how many calls it compared.
std::size_t compare_actions(std::uint64_t seed, testing::ContractOptions options) {
  options.tests = options.claims = options.laws = 0;
  const std::string text = testing::random_contract(seed, options);
  INFO("seed " << seed << "\n" << text);
  const testing::Loaded loaded{text};
  Random random{seed};
  std::size_t compared = 0;
  for (const auto& action : loaded.contract().actions) {
    try {
      const Budget budget{options.finite ? testing::patience(1) : Limits{.timeout = Seconds{1}}};
      Encoding encoding{loaded.contract(), *action, budget, {.unroll = 5}};
      for (int sample = 0; sample < 4 && encoding.runs.exhaustive; ++sample) {
        const Encoding::Point point = encoding.sample(random);
        if (!options.finite && !encoding.session.find({point.here})) continue;  // a collection too large for it
        compared += compare(encoding, point) ? 1 : 0;
      }
    } catch (const Exhausted&) {
      // With unbounded types an engine may have no answer; the caller sees that this is rare.
      if (options.finite && !testing::is_long_run()) throw;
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
  Encoding encoding{contract, action, Budget{}.at_most(Seconds{1}), {.unroll = 5, .proving = true}};
  Session& session = encoding.session;
  const Execution& runs = encoding.runs;
  std::size_t refuted = 0;
  for (int sample = 0; sample < 4; ++sample) {
    const auto [here, response, description] = encoding.sample(random);
    INFO(description);
    const bool never_aborts = session.check({here, runs.cut || runs.refusal || runs.fault}).unsat();
    REQUIRE((response.legal() || !never_aborts));
    refuted += never_aborts ? 1 : 0;
    if (!response.enabled()) continue;
    const Term ends_so = encoding.ends_in(random.pick(response.outcomes));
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
