// The tracked states as a formula, against the same states as a list.
#include "engine/track/formula.hpp"

#include "base/random.hpp"
#include "language/model/print.hpp"
#include "support/brute_force.hpp"
#include "support/catch.hpp"
#include "support/loaded.hpp"
#include "support/random_contract.hpp"
#include "support/seeds.hpp"

namespace troth::track {
namespace {

constexpr std::size_t all = 1000;

std::string moving_contract(std::uint64_t seed) {
  return testing::random_contract(
      seed, {.most_states = 24, .loops = false, .faults = seed % 3 == 0, .tests = 0, .claims = 0, .laws = 0});
}

template <class Answer>
Answer agreed(const Answer& of_formula, const Answer& of_list) {
  REQUIRE(of_formula == of_list);
  return of_list;
}

/// Makes a few random calls. Gives how many were allowed.
std::size_t follow_both(const core::Contract& contract, Random& random) {
  const Budget budget{testing::patience(2)};
  Tracker listed{contract, budget};
  Formula formula{contract, budget, Rigour::Proves, {}};
  std::size_t allowed = 0;
  for (int step = 0; step < 4; ++step) {
    const core::Routine& action = *random.pick(contract.actions);
    const core::Call call{action.index, random.pick(testing::all_rows(action.inputs))};
    const core::Exchange exchange{call, random.pick(testing::all_rows(action.results))};
    INFO("step " << step << ": " << core::print(contract, exchange));
    if (!agreed(formula.enabled(call), listed.enabled(call))) continue;
    const std::vector<Values> answers = agreed(formula.answers(call, all), listed.answers(call, all));
    const core::Exchange& seen = random.one_in(3) ? exchange : core::Exchange{call, random.pick(answers)};
    allowed += agreed(formula.observe(seen, Doubt::BlamesCaller), listed.observe(seen)) == Conformance::Allowed ? 1 : 0;
    const core::Expr& goal = contract.goals[0].condition;
    agreed(formula.always(goal, {}), listed.always(goal));
    agreed(formula.possibly(goal, {}), listed.possibly(goal));
  }
  return allowed;
}

TEST_CASE("a formula tracks the states that a list does", "[tracker][random]") {
  std::size_t allowed = 0;
  const auto seeds = testing::seeds(30);
  for (const std::uint64_t seed : seeds) {
    const std::string text = moving_contract(seed);
    CAPTURE(seed, text);
    const testing::Loaded loaded{text};
    if (!eval::Interpreter{loaded.contract()}.start().enabled()) continue;
    Random random{seed};
    testing::unless_too_hard([&] { allowed += follow_both(loaded.contract(), random); });
  }
  CHECK(allowed > seeds.size());
}

TEST_CASE("a drift along the trends leaves out no state", "[tracker][random]") {
  std::size_t moves = 0;
  for (const std::uint64_t seed : testing::seeds(30)) {
    const std::string text = moving_contract(seed);
    CAPTURE(seed, text);
    const testing::Loaded loaded{text};
    const core::Contract& contract = loaded.contract();
    const std::vector<Trend> trends = trends_of(contract, Budget{});
    eval::Interpreter interpreter{contract};
    solver::Session session;
    for (const core::State& state : testing::all_rows(contract.state)) {
      for (const core::State& later : interpreter.settle({state})) {
        if (later == state) continue;
        const Drift drifted = drift_along(trends, session, session.constants(state, contract.state));
        REQUIRE(session.find({drifted.allowed, equal(drifted.state, session.constants(later, contract.state))}));
        ++moves;
      }
    }
  }
  CHECK(moves > 0);
}

}  // namespace
}  // namespace troth::track
