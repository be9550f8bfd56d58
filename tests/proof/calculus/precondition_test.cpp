// The condition that `wp` writes, against the states from which the statement is seen to do the job.
#include "proof/calculus/precondition.hpp"

#include "language/model/print.hpp"
#include "proof/calculus/listed.hpp"
#include "proof/calculus/transformer.hpp"
#include "support/brute_force.hpp"
#include "support/catch.hpp"
#include "support/loaded.hpp"
#include "support/random_contract.hpp"
#include "support/seeds.hpp"
#include "troth/wp.hpp"

namespace troth::calculus {
namespace {

TEST_CASE("a store is safe where what is stored fits", "[calculus]") {
  const Contract contract = parse(R"(
    var m: map<1..2, 0..2>
    var k: 1..2
    var rows: seq<seq<int>>
    var pairs: seq<array<0..1, int>>)");
  CHECK(wp(contract, "m := {k: 9, 2: 0}", "true").precondition == "k == 2");
  CHECK(wp(contract, "pairs := rows", "true").precondition == "forall item in rows: len(item) == 2");
}

/// Gives in how many states it compared them.
std::size_t compare_with_listing(const testing::Loaded& loaded, const std::string& statement) {
  const core::Contract& contract = loaded.contract();
  const Budget budget{testing::patience(2)};
  const core::Stmt stmt = loaded.handle().program().statement(statement, "statement");
  const core::Expr& goal = contract.goals[0].condition;
  const Precondition found = precondition(contract, stmt, goal, budget);
  const std::string written = core::print(found.condition);
  CAPTURE(statement, written);
  const core::Expr read = loaded.expression(written);
  Listed listed{budget, std::size_t{1} << 17};
  Transformer transformer{listed};
  const auto truth = transformer.wp(stmt, listed.holds(goal));
  eval::Interpreter interpreter{contract, budget};
  const std::vector<core::State> states = testing::all_rows(contract.state);
  for (const core::State& state : states) {
    INFO(core::print_bindings(contract.state, state));
    const bool claimed = interpreter.holds(read, state);
    const bool does = truth({state}) == Outcomes::all;
    if (claimed || found.weakest) REQUIRE(claimed == does);
  }
  return states.size();
}

TEST_CASE("wp writes the states from which a random statement establishes a goal", "[calculus][random]") {
  std::size_t compared = 0;
  for (const std::uint64_t seed : testing::seeds(30)) {
    const std::string text = testing::random_contract(
        seed, {.most_states = 32, .internals = false, .loops = seed % 4 == 0, .tests = 0, .claims = 0, .laws = 0});
    CAPTURE(seed, text);
    const testing::Loaded loaded{text};
    testing::unless_too_hard([&] { compared += compare_with_listing(loaded, "c0"); });
  }
  CHECK(compared > 0);
}

}  // namespace
}  // namespace troth::calculus
