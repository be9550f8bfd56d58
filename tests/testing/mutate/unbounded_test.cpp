// Nothing can list an unbounded contract, but whatever a search on sampled inputs meets, no proof may rule out.
#include "base/random.hpp"
#include "language/model/build.hpp"
#include "language/model/print.hpp"
#include "proof/search/induction.hpp"
#include "support/catch.hpp"
#include "support/loaded.hpp"
#include "support/random_contract.hpp"
#include "support/seeds.hpp"
#include "testing/mutate/couplings.hpp"
#include "testing/mutate/examiner.hpp"
#include "testing/mutate/panel.hpp"
#include "testing/mutate/product.hpp"

namespace troth::mutation {
namespace {

constexpr Effort brief_search{.work = 2'000, .listed = 32};

Budget moment() { return Budget{}.at_most(Seconds{0.25}); }

/// What an engine has not got to in its time is left open, which is never wrong.
template <class Engine>
void for_a_moment(const Engine& engine) {
  try {
    engine(moment());
  } catch (const Exhausted&) {
  }
}

std::string unbounded_contract(std::uint64_t seed, bool faults) {
  return testing::random_contract(seed, {.finite = false,
                                         .internals = seed % 4 == 0,
                                         .loops = false,
                                         .faults = faults,
                                         .tests = 0,
                                         .claims = 0,
                                         .laws = 0});
}

States some_states(const core::Contract& contract) {
  States states;
  for_a_moment([&](const Budget& budget) {
    const Confirm never = [](const Exposure&) { return false; };
    const Samples samples{&contract, &contract};
    for (const Beliefs& beliefs :
         search_product({contract, contract}, samples, {}, brief_search, never, budget).visited)
      states.insert(states.end(), beliefs.promise.begin(), beliefs.promise.end());
  });
  return states;
}

/// What the provers make of the goal and of guesses from the first state alone, which are mostly false.
std::vector<core::Expr> proved_facts(const core::Contract& contract, const core::Expr& goal, const core::State& first) {
  search::Knowledge knowledge{.candidates = guesses_for(contract, {&first, 1}, Budget{})};
  search::Question question{{.condition = goal}};
  for_a_moment([&](const Budget& budget) { search::prove_by_induction(contract, {&question}, knowledge, budget); });
  for_a_moment([&](const Budget& budget) { search::prove_by_windows(contract, {&question}, knowledge, budget); });
  for_a_moment([&](const Budget& budget) { search::prove_by_horn(contract, question, knowledge, budget); });
  std::vector<core::Expr> facts = knowledge.facts;
  if (!question.open()) facts.push_back(core::negation(goal));
  for_a_moment([&](const Budget& budget) {
    facts.push_back(prove_facts(contract, core::truth(true), knowledge.candidates, budget));
  });
  return facts;
}

TEST_CASE("no proof rules out a state that a search has met", "[reach][random][unbounded]") {
  std::size_t proved = 0;
  for (const std::uint64_t seed : testing::seeds(20)) {
    // Sampled choices could miss a fault, and so make a call that is not legal.
    const std::string text = unbounded_contract(seed, false);
    const testing::Loaded loaded{text};
    const core::Contract& contract = loaded.contract();
    const States states = some_states(contract);
    if (states.empty()) continue;
    const core::Var variable = Random{seed}.pick(contract.state);
    const core::Expr value = core::literal(states.back()[variable->slot], variable->type.erased());
    const core::Expr goal = core::relation(core::Op::Equal, core::reference(variable), value);
    eval::Interpreter interpreter{contract};
    for (const core::Expr& fact : proved_facts(contract, goal, states.front())) {
      CAPTURE(seed, text, core::print(fact));
      REQUIRE(std::ranges::all_of(states, [&](const core::State& state) { return interpreter.holds(fact, state); }));
      proved += core::is_true(fact) ? 0 : 1;
    }
  }
  CHECK(proved > 0);
}

TEST_CASE("no simulation proves a mutant equivalent that a search has exposed", "[mutate][random][unbounded]") {
  constexpr int mutants_tried = 6;
  std::size_t exposed = 0;
  for (const std::uint64_t seed : testing::seeds(20)) {
    const std::string text = unbounded_contract(seed, seed % 3 == 0);
    const testing::Loaded loaded{text};
    const core::Contract& contract = loaded.contract();
    const std::vector<derive::Mutant> mutants = all_mutants(contract, {});
    const Samples samples{&contract, &contract};
    Random random{seed};
    for (int i = 0; i < mutants_tried && !mutants.empty(); ++i) {
      const derive::Mutant& mutant = random.pick(mutants);
      CAPTURE(seed, text, mutant.line(), mutant.change());
      const core::Contract faulty = mutated(contract, mutant);
      const Pairing pairing{contract, faulty};
      for_a_moment([&](const Budget& budget) {
        const Confirm confirm = [&](const Exposure& exposure) { return replays(pairing, exposure, budget); };
        const Product product = search_product(pairing, samples, {}, brief_search, confirm, budget);
        if (!product.exposure || product.exposure->symptom == Exposure::Symptom::Stall) return;
        ++exposed;
        const Coupling loose = loose_coupling(pairing, core::truth(true), {}, moment());
        const bool proved = simulate(pairing, loose, Weakening::AsNeeded, moment()).has_value();
        REQUIRE_FALSE(proved);
      });
    }
  }
  CHECK(exposed > 0);
}

}  // namespace
}  // namespace troth::mutation
