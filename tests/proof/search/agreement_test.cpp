// Each engine on its own against the definitions, on seeded random finite contracts.
#include <algorithm>
#include <string>
#include <vector>

#include "language/model/build.hpp"
#include "language/model/print.hpp"
#include "proof/search/beliefs.hpp"
#include "proof/search/guesses.hpp"
#include "proof/search/induction.hpp"
#include "proof/search/listing.hpp"
#include "proof/search/synthesis.hpp"
#include "proof/search/unrolling.hpp"
#include "proof/verify/health.hpp"
#include "proof/verify/script.hpp"
#include "support/brute_force.hpp"
#include "support/catch.hpp"
#include "support/loaded.hpp"
#include "support/random_contract.hpp"
#include "support/seeds.hpp"
#include "troth/check.hpp"
#include "troth/reach.hpp"

namespace troth::search {
namespace {

using testing::BruteForce;

/// A random contract. Most random goals hold at once or never, so each reachable state's own description is one too.
struct Subject {
  explicit Subject(std::uint64_t seed)
      : text{testing::random_contract(
            seed, {.most_states = 24, .faults = seed % 2 == 0, .tests = 0, .claims = 0, .laws = 0})},
        loaded{text},
        truth{loaded.contract()} {}

  const core::Contract& contract() const { return loaded.contract(); }

  std::vector<std::string> goals(std::size_t most) const {
    std::vector<std::string> texts{"aim", "not aim"};
    Listing listing{contract()};
    listing.search({}, 100, Budget{});
    const std::vector<core::State> states = listing.samples(100);
    for (auto state = states.rbegin(); state != states.rend() && texts.size() < most; ++state) {
      for (const core::Var& variable : contract().state) {
        const core::Expr value = core::literal((*state)[variable->slot], variable->type.erased());
        const std::string goal = core::print(core::relation(core::Op::Equal, core::reference(variable), value));
        if (std::ranges::count(texts, goal) == 0) texts.push_back(goal);
      }
    }
    return texts;
  }

  /// Whether `check` calls the test correct, once it has been printed and read again.
  bool accepts(const std::string& test) const {
    const CheckReport report = check(parse(text + test));
    const auto result = std::ranges::find(report.results, troth::Subject::Test, &CheckResult::subject);
    return result != report.results.end() && result->verdict == Verdict::Correct;
  }

  bool accepts(const Strategy& strategy, const core::Expr& goal) const {
    std::vector<core::Stmt> steps = verify::script_of(contract(), strategy);
    steps.push_back(core::make(core::Expect{goal}));
    return accepts(core::print(core::Test{.name = "strategy", .body = core::sequence(steps)}));
  }

  std::string text;
  testing::Loaded loaded;
  BruteForce truth;
};

Budget brief() { return Budget{}.at_most(Seconds{1}); }

/// What an engine has not got to in its time is left open, which is never wrong.
template <class Engine>
void for_a_while(const Engine& engine) {
  try {
    engine();
  } catch (const Exhausted&) {
  }
}

TEST_CASE("reach agrees with a brute-force game solver", "[reach][random]") {
  for (const auto seed : testing::seeds(150)) {
    Subject subject{seed};
    for (const std::string& goal : subject.goals(8)) {
      const ReachResult result = reach(subject.loaded.handle(), goal, {testing::patience(5)});
      if (testing::is_long_run() && result.verdict == Reachability::Unknown) continue;
      CAPTURE(seed, subject.text, goal, result.scenario);
      const core::Expr condition = subject.loaded.expression(goal);
      if (const auto steps = subject.truth.guarantee(condition)) {
        REQUIRE(result.verdict == Reachability::Guaranteed);
        REQUIRE(result.steps == steps);
        REQUIRE(result.at_least == *steps);
        if (subject.accepts("test \"start\" {}")) REQUIRE(subject.accepts(result.scenario));
      } else if (const auto calls = subject.truth.shortest(condition)) {
        REQUIRE(result.verdict == Reachability::Possible);
        REQUIRE(result.steps == calls);
        REQUIRE(result.forcing == Forcing::RuledOut);
        if (result.notes.empty() && subject.accepts("test \"start\" {}")) REQUIRE(subject.accepts(result.scenario));
      } else {
        REQUIRE(result.verdict == Reachability::Unreachable);
      }
    }
  }
}

TEST_CASE("deepening and synthesis agree with a brute-force game solver", "[reach][random]") {
  for (const auto seed : testing::seeds(40)) {
    Subject subject{seed};
    if (!subject.accepts("test \"start\" {}")) continue;
    for (const std::string& text : subject.goals(4)) {
      CAPTURE(seed, subject.text, text);
      const core::Expr goal = subject.loaded.expression(text);
      const auto steps = subject.truth.guarantee(goal);
      if (steps == 0U || !subject.truth.shortest(goal)) continue;

      Standing deep;
      Arena arena{subject.contract(), goal, {}, Budget{}};
      BeliefSearch search{arena, deep};
      search.deepen(Budget{});
      search.conclude();
      REQUIRE(deep.best.has_value() == steps.has_value());
      if (!steps) continue;
      REQUIRE(deep.best->steps() == steps);
      REQUIRE(subject.accepts(*deep.best, goal));

      Standing solved;
      for_a_while(
          [&] { bound_by_information(subject.contract(), goal, arena.states(Arena::start).size(), solved, brief()); });
      for_a_while([&] { synthesise(subject.contract(), goal, solved, brief()); });
      REQUIRE(solved.at_least <= *steps);
      if (solved.best && subject.accepts(*solved.best, goal)) REQUIRE(solved.best->steps() >= *steps);
    }
  }
}

TEST_CASE("the solver's runs and proofs agree with listing", "[reach][random]") {
  for (const auto seed : testing::seeds(25)) {
    Subject subject{seed};
    const core::Contract& contract = subject.contract();
    eval::Interpreter interpreter{contract};
    Listing listing{contract};
    listing.search({}, 3, Budget{});
    const auto guesses = guess_invariants(interpreter, listing.samples(4), landmarks_of(contract, {}));
    for (const std::string& text : subject.goals(3)) {
      CAPTURE(seed, subject.text, text);
      const Objective objective{.condition = subject.loaded.expression(text)};
      const auto calls = subject.truth.shortest(objective.condition);

      Question unrolled{objective};
      for_a_while([&] { Unrolling{contract, Budget{}}.search({&unrolled}, 3, brief()); });
      if (unrolled.sighted()) REQUIRE(calls <= unrolled.sighting().run.steps.size());
      if (unrolled.sighted() && !unrolled.open()) REQUIRE(calls == unrolled.sighting().run.steps.size());
      if (calls) REQUIRE(unrolled.cleared() <= *calls);

      Question proved{objective};
      Knowledge knowledge{.candidates = guesses};
      for_a_while([&] { prove_by_induction(contract, {&proved}, knowledge, brief()); });
      for_a_while([&] { prove_by_windows(contract, {&proved}, knowledge, brief()); });
      for_a_while([&] { prove_by_horn(contract, proved, knowledge, brief()); });
      if (calls) REQUIRE(proved.open());
      for (const core::Expr& fact : knowledge.facts) REQUIRE_FALSE(subject.truth.shortest(fact, false));
    }
  }
}

TEST_CASE("the Horn solver's invariant is given in the contract's own words", "[reach]") {
  const auto [text, goal] = GENERATE(table<std::string, std::string>({
      {"var x: int = 0  var y: int = 0  action step(n: nat) { x := x + n; y := y + x }", "y < 0"},
      {R"(enum Phase { Up, Down }  record Pair { a: int, b: int }  var phase: Phase = Up  var p: Pair = Pair(0, 0)
          action up() { require phase == Up; p := Pair(p.a + 1, p.b + 1) }
          action turn() { require p.b > 5; phase := Down })",
       "phase == Down and p.a < 3"},
      {R"(var on: set<1..2> = {}  var level: real = 0
          action fill() { require 1 in on; level := level + 0.5 }  action open() { on := on | {1} })",
       "1 not in on and level > 0"},
  }));
  const testing::Loaded loaded{text};
  Question question{{.condition = loaded.expression(goal)}};
  Knowledge knowledge;
  prove_by_horn(loaded.contract(), question, knowledge, Budget{}.at_most(Seconds{60}));
  REQUIRE(question.answer().invariant);

  // As a user would: typed in, it is inductive with no help.
  const std::string invariant = core::print(question.answer().invariant);
  CAPTURE(invariant);
  const testing::Loaded retyped{text};
  Question again{{Objective::Kind::Violate, retyped.expression("(" + invariant + ") and not (" + goal + ")")}};
  Knowledge nothing;
  prove_by_induction(retyped.contract(), {&again}, nothing, Budget{});
  CHECK(again.answer().status == Search::Status::Unreachable);
}

TEST_CASE("the Horn solver leaves a question about text open", "[reach]") {
  const testing::Loaded loaded{R"(
    var n: int = 0
    action step(i: nat) { require i < 3 and "abc"[i:i + 1] != "b"; n := n + i })"};
  Question question{{.condition = loaded.expression("n == 2")}};
  Knowledge knowledge;
  prove_by_horn(loaded.contract(), question, knowledge, Budget{});
  CHECK(question.open());
}

TEST_CASE("health agrees with its definition", "[health][random]") {
  for (const auto seed : testing::seeds(200)) {
    Subject subject{seed};
    const core::Contract& contract = subject.contract();
    CAPTURE(seed, subject.text);
    verify::HealthQuestions questions{.invariants = {0}};
    for (const auto& action : contract.actions) questions.actions.push_back(action->index);
    const verify::Health health = verify::judge_health(contract, questions, Budget{});

    const auto broken = subject.truth.shortest(contract.invariants[0].condition, false);
    REQUIRE(health.invariants[0].verdict == (broken ? Verdict::Fails : Verdict::Holds));
    if (broken) REQUIRE(health.invariants[0].witness.size() == *broken + 1);
    for (const auto& action : contract.actions) {
      const auto failure = subject.truth.shortest_failure(*action);
      REQUIRE(health.actions[action->index].verdict == (failure ? Verdict::Fails : Verdict::Holds));
      if (failure) REQUIRE(health.actions[action->index].witness.size() == *failure + 2);
    }
  }
}

}  // namespace
}  // namespace troth::search
