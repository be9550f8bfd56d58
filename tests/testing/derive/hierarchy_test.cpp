#include "testing/derive/hierarchy.hpp"

#include <map>
#include <set>

#include "engine/eval/interpreter.hpp"
#include "language/model/build.hpp"
#include "language/model/print.hpp"
#include "language/model/rewrite.hpp"
#include "support/brute_force.hpp"
#include "support/catch.hpp"
#include "support/loaded.hpp"
#include "support/random_contract.hpp"
#include "support/seeds.hpp"
#include "testing/derive/classifier.hpp"
#include "troth/check.hpp"
#include "troth/derive.hpp"
#include "troth/sample.hpp"

namespace troth {
namespace {

std::size_t leaves(const std::string& text, const std::string& by) {
  const testing::Loaded loaded{text};
  const auto strategies = loaded.handle().program().strategies(by, "test", *loaded.contract().actions.front());
  const derive::Hierarchy hierarchy = derive::build_hierarchy(loaded.contract(), 0, strategies, Budget{});
  CHECK(hierarchy.decided);
  return hierarchy.leaves.size();
}

TEST_CASE("dnf follows its definition", "[derive]") {
  // An atom counts where `and` would skip it, and a fault is a third value.
  CHECK(leaves("action f(a: bool, b: bool) -> (r: int) { if a and b { r := 1 } else { r := 0 } }", "dnf") == 4);
  CHECK(leaves("action f(x: int, y: int) -> (r: int) { if y != 0 and x / y > 1 { r := 1 } else { r := 0 } }", "dnf") ==
        3);
  CHECK(leaves("action f(a: bool, b: bool) -> (r: int) { if a => b { r := 1 } else { r := 0 } }", "dnf") == 3);
  CHECK(leaves("action f(x: int) -> (r: int) { if 0 <= x < 9 { r := 1 } else { r := 0 } }", "dnf") == 3);
  CHECK(leaves("action f(x: int) -> (r: int) { r := if x > 0 then 1 else 0 }", "dnf") == 1);
  CHECK(leaves("def ok(x: int): bool = x > 0 or x < -5  action f(x: int) { require ok(x) }", "dnf") == 2);
  CHECK(leaves("action f(s: set<1..3>) { require not forall x in s: x > 1 and x < 3 }", "dnf") == 1);
  CHECK(leaves("action f(x: int) -> (z: int) { demon z where (z == 0 and x <= 0) or (z == 1 and x >= 0) }", "dnf") ==
        3);
}

TEST_CASE("branch goes through locals, calls, loops and choices", "[derive]") {
  CHECK(leaves("var t: int  contract g(k: int) { if k > t { t := k } }  action f(x: int) { let y = x + 1; g(y); g(x) }",
               "branch") == 2);
  CHECK(leaves("action f(n: 0..5) -> (r: int) { r := 0; while r < n { r := r + 1 } }", "branch") == 6);
  CHECK(leaves("action f(q: array<0..2, int>) -> (r: int) { r := 0; for x in q { if x > 0 { r := r + 1 } } }",
               "branch") == 8);
  CHECK(leaves("action f(q: seq<int>) -> (r: int) { r := 0; if q != [] { for x in q { r := r + x } } }", "branch") ==
        2);
  CHECK(leaves("action f(x: int) -> (r: int) { demon r where x <= r <= x + 1; if r > 5 { r := 0 } }", "branch") == 3);
}

TEST_CASE("the other strategies have the classes of their tables", "[derive]") {
  CHECK(leaves("action f(s: set<int>, t: set<int>) -> (r: set<int>) { r := s | t }", "operators") == 8);
  CHECK(leaves("action f(s: set<int>, t: set<int>) -> (r: bool) { r := s <= t }", "operators") == 5);
  CHECK(leaves("action f(s: set<int>, t: set<int>) -> (r: bool) { r := s > t }", "operators") == 3);
  CHECK(leaves("action f(s: set<(1..3, 1..3)>) -> (n: nat) { n := len(closure(s)) }", "operators") == 4);
  CHECK(leaves("var q: seq<int> = []  invariant fits: len(q) <= 9  action f() { skip }", "state") == 4);
  CHECK(leaves("action f(x: int, y: int, z: int) { skip }", "order(x, y, z)") == 13);
  CHECK(leaves("action f(x: int) { skip }", "count(x > 0, x > 1, x > 2)") == 3);
  CHECK(leaves("action f(x: 0..10) -> (r: bool) { r := x < 5 }", "boundary") == 7);
  CHECK(leaves("action f(x: int) -> (r: bool) { demon r where r => x > 0 }", "outcome") == 2);
}

/// The statement with a `yield` on each side of each `if`, and in each round of a `while`.
core::Stmt traced(const core::Stmt& stmt, std::int64_t& marks) {
  const auto marked = [&](const core::Stmt& side) {
    return core::sequence({core::make(core::Yield{core::integer(++marks)}), traced(side, marks)});
  };
  if (const auto* s = stmt->as<core::If>())
    return core::make(core::If{s->condition, marked(s->then), marked(s->otherwise)});
  if (const auto* s = stmt->as<core::While>()) {
    return core::sequence({core::make(core::While{s->guard, marked(s->body)}), marked(core::skip())});
  }
  if (const auto* s = stmt->as<core::Invoke>()) {
    core::Routine routine = *s->routine;
    routine.body = traced(routine.body, marks);
    return core::make(core::Invoke{std::make_shared<const core::Routine>(routine), s->arguments, s->results});
  }
  return core::map_parts(
      stmt, [](const core::Expr& e) { return e; }, [&](const core::Stmt& part) { return traced(part, marks); });
}

/// A hierarchy takes a recursive def not to fault inside, and in a long run some do.
bool is_passed_over(const core::Contract& contract) {
  const auto recurs = [](const auto& function) { return core::is_recursive(*function); };
  return testing::is_long_run() && std::ranges::any_of(contract.functions, recurs);
}

void compare_paths(const core::Contract& contract, const core::Routine& action) {
  const Budget budget{testing::patience(1)};
  const core::Strategy branch{core::Strategy::Kind::Branch};
  const derive::Hierarchy hierarchy = derive::build_hierarchy(contract, action.index, {&branch, 1}, budget);
  if (!hierarchy.notes.empty()) return;
  eval::Interpreter interpreter{contract, budget};
  derive::Classifier classifier{contract};
  std::int64_t marks = 0;
  const core::Stmt body = traced(action.body, marks);
  std::map<std::set<Values>, std::set<std::vector<std::size_t>>> classes;
  for (const Values& state : testing::all_rows(contract.state)) {
    if (!interpreter.holds(core::invariants_of(contract), state)) continue;
    for (const Values& inputs : testing::all_rows(action.inputs)) {
      eval::Environment environment{state};
      for (const core::Var& input : action.inputs) environment.push(*input, inputs[input->slot]);
      for (const core::Var& result : action.results) environment.push(*result, {});
      const eval::Response response = interpreter.execute(body, environment);
      std::set<Values> paths;
      for (const eval::Outcome& outcome : response.outcomes) paths.insert(outcome.results);
      if (response.legal()) classes[paths].insert(classifier.leaves(hierarchy, state, inputs));
    }
  }
  CHECK(classes.size() == hierarchy.leaves.size());
  for (const auto& [paths, found] : classes) CHECK(found.size() == 1);
}

TEST_CASE("the leaves of branch are the sets of paths that the interpreter finds", "[derive][random]") {
  for (const std::uint64_t seed : testing::seeds(40)) {
    const testing::Loaded loaded{testing::random_contract(seed, {})};
    if (is_passed_over(loaded.contract())) continue;
    for (const auto& action : loaded.contract().actions) {
      INFO("seed " << seed << ", action " << action->name);
      testing::unless_too_hard([&] { compare_paths(loaded.contract(), *action); });
    }
  }
}

/// Gives how many claims it checked.
std::size_t check_splits(const derive::Hierarchy& hierarchy, derive::Classifier& classifier,
                         const derive::Point& point) {
  const auto lies_in = [&](std::size_t index) {
    return classifier.holds(hierarchy.templates[index].condition, hierarchy.action, point.state, point.inputs);
  };
  std::size_t checked = 0;
  for (std::size_t i = 0; i < hierarchy.templates.size(); ++i) {
    const derive::Template& parent = hierarchy.templates[i];
    if (parent.is_leaf() || !lies_in(i)) continue;
    CAPTURE(parent.name);
    const auto homes = std::ranges::count_if(parent.children, lies_in);
    if (parent.split.covers == true) CHECK(homes >= 1);
    if (parent.split.disjoint == true) CHECK(homes <= 1);
    checked += parent.split.covers == true ? 1 : 0;
  }
  return checked;
}

TEST_CASE("the splits of a random plan cover and are disjoint where they say so", "[derive][random]") {
  std::size_t checked = 0;
  for (const std::uint64_t seed : testing::seeds(20)) {
    const std::string text = testing::random_contract(
        seed, {.most_states = 16, .loops = false, .tests = 0, .claims = 0, .laws = 0, .plan = true});
    CAPTURE(seed, text);
    const testing::Loaded loaded{text};
    const core::Contract& contract = loaded.contract();
    const core::Routine& action = *contract.actions[contract.plans.at(0).action];
    derive::Hierarchy hierarchy;
    testing::unless_too_hard(
        [&] { hierarchy = derive::build_hierarchy(contract, action.index, {}, Budget{testing::patience(1)}); });
    eval::Interpreter interpreter{contract};
    derive::Classifier classifier{contract};
    for (const Values& state : testing::all_rows(contract.state)) {
      if (!interpreter.holds(core::invariants_of(contract), state)) continue;
      for (const Values& inputs : testing::all_rows(action.inputs)) {
        if (interpreter.respond(action, state, inputs).legal())
          checked += check_splits(hierarchy, classifier, {state, inputs});
      }
    }
  }
  CHECK(checked > 0);
}

TEST_CASE("no run makes a call in a leaf that is called unreachable", "[derive][random]") {
  std::size_t unreachable = 0;
  for (const std::uint64_t seed : testing::seeds(15)) {
    const std::string text =
        testing::random_contract(seed, {.most_states = 24, .loops = false, .tests = 0, .claims = 0, .laws = 0});
    const testing::Loaded loaded{text};
    const core::Contract& contract = loaded.contract();
    if (is_passed_over(contract)) continue;
    testing::BruteForce truth{contract};
    const DeriveOptions options{.by = "dnf", .limits = testing::patience(1)};
    for (const TestTemplate& leaf : derive_tests(loaded.handle(), options).templates) {
      if (leaf.status != TestTemplate::Status::Unreachable) continue;
      std::string condition = leaf.condition;
      for (const core::Var& input : (*std::ranges::find(contract.actions, leaf.action, &core::Routine::name))->inputs)
        condition = "exists " + input->name + " in " + core::print(input->type) + ": " + condition;
      CAPTURE(seed, text, leaf.name, condition);
      REQUIRE_FALSE(truth.shortest(loaded.expression("inv and (" + condition + ")")));
      ++unreachable;
    }
  }
  CHECK(unreachable > 0);
}

TEST_CASE("check calls every derived and sampled test correct", "[derive][random]") {
  for (const std::uint64_t seed : testing::seeds(12)) {
    INFO("seed " << seed);
    const std::string text = testing::random_contract(seed, {.tests = 0, .claims = 0, .laws = 0});
    const Contract contract = parse(text);
    const Limits brief = testing::patience(1);
    const std::string tests = text_of(derive_tests(contract, {.limits = brief}).tests) +
                              text_of(sample_tests(contract, {.count = 4, .limits = brief}).tests);
    for (const CheckResult& result : check(parse(text + "\n" + tests), {.limits = brief}).results) {
      if (result.subject != Subject::Test || (testing::is_long_run() && result.verdict == Verdict::Unknown)) continue;
      CHECK(result.verdict == Verdict::Correct);
    }
  }
}

}  // namespace
}  // namespace troth
