// `reifies` on small random contracts, against forward simulation spelled out over every pair of states.
#include "proof/verify/reification.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/random.hpp"
#include "language/model/build.hpp"
#include "support/brute_force.hpp"
#include "support/catch.hpp"
#include "support/loaded.hpp"
#include "support/random_contract.hpp"
#include "support/scratch.hpp"
#include "support/seeds.hpp"
#include "testing/derive/mutants.hpp"

namespace troth::verify {
namespace {

class PlainSimulation {
 public:
  explicit PlainSimulation(const core::Contract& contract)
      : link_{*contract.reification}, low_{contract}, high_{*link_.abstract} {}

  bool holds() {
    if (!simulates(low_.start(), high_.start())) return false;
    const std::vector<core::State> abstract_states = assumed_states(high_);
    for (const core::State& low : assumed_states(low_)) {
      for (const core::State& high : abstract_states) {
        if (related(low, high) && !holds_from(low, high)) return false;
      }
    }
    return true;
  }

 private:
  /// An invariant narrows them only if it is true.
  static std::vector<core::State> assumed_states(eval::Interpreter& side) {
    const core::Expr invariant = invariants_of(side.contract());
    std::vector<core::State> states = testing::all_rows(side.contract().state);
    if (!testing::BruteForce{side.contract()}.shortest(invariant, false)) {
      std::erase_if(states, [&](const core::State& state) { return !side.holds(invariant, state); });
    }
    return states;
  }

  bool related(const core::State& low, const core::State& high) {
    eval::Environment both{low};
    for (const core::Var& variable : link_.abstract_state) both.push(*variable, high[variable->slot]);
    return low_.evaluator().holds(link_.relation, both);
  }

  bool simulates(const eval::Response& done, const eval::Response& owed) {
    const auto is_matched = [&](const eval::Outcome& low) {
      return std::ranges::any_of(owed.outcomes, [&](const eval::Outcome& high) {
        return high.results == low.results &&
               std::ranges::any_of(high_.settle({high.state}), [&](auto& later) { return related(low.state, later); });
      });
    };
    return !owed.legal() || (done.legal() && std::ranges::all_of(done.outcomes, is_matched));
  }

  bool holds_from(const core::State& low, const core::State& high) {
    for (const auto& action : low_.contract().actions) {
      for (const Values& inputs : testing::all_rows(action->inputs)) {
        const core::Call call{action->index, inputs};
        if (!simulates(low_.respond(call, low), high_.respond(call, high))) return false;
      }
    }
    return std::ranges::all_of(low_.contract().internals, [&](const auto& internal) {
      return std::ranges::all_of(low_.successors(*internal, low), [&](const core::State& next) {
        return simulates({{{{}, next}}}, {{{{}, high}}});
      });
    });
  }

  const core::Reification& link_;
  eval::Interpreter low_;
  eval::Interpreter high_;
};

/// Most variables equal their namesakes, and the rest are free.
std::string random_relation(const core::Contract& contract, Random& random) {
  std::string relation = "true";
  for (const core::Var& variable : contract.state) {
    if (!random.one_in(5)) relation += fmt::format(" and {0} == abstract.{0}", variable->name);
  }
  return relation;
}

TEST_CASE("a reification holds exactly when every step simulates", "[reifies][random]") {
  constexpr int mutants_tried = 3;
  const testing::Scratch scratch;
  std::set<Verdict> met;
  for (const std::uint64_t seed : testing::seeds(30)) {
    Random random{seed};
    const std::string text = testing::random_contract(
        seed, {.most_states = 12, .loops = false, .faults = seed % 3 == 0, .tests = 0, .claims = 0, .laws = 0});
    const std::string relation = random_relation(testing::Loaded{text}.contract(), random);
    scratch.write("abstract.troth", text);
    const Contract loaded =
        load(scratch.write("concrete.troth", text + "reifies \"abstract.troth\" where " + relation));
    const core::Contract& copy = loaded.program().contract();
    const std::vector<derive::Mutant> mutants = derive::mutants_of(copy, random.below(copy.actions.size()));
    for (int i = 0; i <= (mutants.empty() ? 0 : mutants_tried); ++i) {
      const derive::Mutant* mutant = i == 0 ? nullptr : &random.pick(mutants);
      const std::string change = mutant != nullptr ? mutant->change() : "none";
      CAPTURE(seed, text, relation, change);
      core::Contract concrete = mutant != nullptr ? mutated(copy, *mutant) : copy;
      concrete.reification = copy.reification;
      const Verdict verdict = judge_reification(concrete, Budget{}).verdict;
      if (testing::is_long_run() && verdict == Verdict::Bounded) continue;
      if (verdict != Verdict::Unknown) CHECK(name(verdict) == (PlainSimulation{concrete}.holds() ? "holds" : "fails"));
      met.insert(verdict);
    }
  }
  CHECK((met.contains(Verdict::Holds) && met.contains(Verdict::Fails)));
}

}  // namespace
}  // namespace troth::verify
