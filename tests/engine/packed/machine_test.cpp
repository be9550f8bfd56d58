#include <fmt/format.h>

#include <set>
#include <tuple>

#include "engine/packed/expander.hpp"
#include "engine/packed/wiring.hpp"
#include "support/brute_force.hpp"
#include "support/catch.hpp"
#include "support/loaded.hpp"
#include "support/random_contract.hpp"
#include "support/seeds.hpp"

namespace troth::packed {
namespace {

using core::State;

/// All that a machine says of some states, in a form that does not depend on how it got there.
struct Account {
  std::set<std::tuple<std::size_t, std::size_t, State>> steps;
  std::vector<std::array<Word, Lanes::size>> flags;
  std::uint64_t transitions = 0;
  bool branches = false;

  bool operator==(const Account&) const = default;
};

std::vector<Word> packed(const Layout& layout, std::span<const State> states) {
  std::vector<Word> words(states.size() * layout.width());
  for (std::size_t i = 0; i < states.size(); ++i) {
    const auto row = std::span{words}.subspan(i * layout.width(), layout.width());
    if (!layout.pack(states[i], row) || layout.unpack(row) != states[i]) FAIL("a state did not survive packing");
  }
  return words;
}

Account account_of(const Machine& machine, std::span<const State> states, Findings& findings) {
  Expander expander{*machine.contract, Budget{testing::patience(1)}};
  const std::vector<Word> words = packed(machine.layout, states);
  const Steps& steps = expander.expand(machine, words, findings, Expander::Loops::Listed);
  Account account{.steps = {}, .flags = {}, .transitions = findings.transitions, .branches = findings.branches};
  for (std::size_t i = 0; i < steps.size() && findings.misfits.empty(); ++i) {
    const std::span target{steps.target(i), machine.layout.width()};
    const State next = machine.layout.unpack(target);
    if (!std::ranges::equal(packed(machine.layout, {&next, 1}), target)) FAIL("one state has two spellings");
    account.steps.insert({steps[i].source, steps[i].rule, next});
  }
  for (const auto& rule : findings.rules) {
    account.flags.insert(account.flags.end(),
                         {rule.legal.words, rule.changes.words, rule.faults.words, rule.miracles.words});
  }
  for (const Lanes& holds : findings.holds) account.flags.push_back(holds.words);
  return account;
}

/// Compares the circuit with the evaluator on these states, and gives how many of them it answered for by itself.
std::size_t compare(const core::Contract& contract, std::span<const State> states,
                    std::span<const core::Expr> watches = {}) {
  Machine machine{contract, {contract, states}, contract.actions, watches};
  Findings findings;
  Account expected = account_of(machine, states, findings);
  while (!findings.misfits.empty()) {
    machine = {contract, machine.layout.widened(findings.misfits, {}), contract.actions, watches};
    expected = account_of(machine, states, findings);
  }
  machine.compile(Budget{});
  machine.calls = max_cases * max_cases;  // so that the program is always thought worth running
  CHECK((account_of(machine, states, findings) == expected));
  CHECK(findings.misfits.empty());

  Program::Frame frame;
  machine.program.run(packed(machine.layout, states), frame);
  Lanes sure = Lanes::below(states.size());
  for (const auto& rule : machine.rules) sure = sure & ~machine.program.output(frame, rule.doubt);
  return sure.count();
}

/// Up to a batch of the states that the variables' types allow, spread evenly.
std::vector<State> all_states(const core::Contract& contract) {
  const std::vector<State> rows = testing::all_rows(contract.state);
  std::vector<State> states;
  for (std::size_t i = 0; i < rows.size(); i += rows.size() / batch + 1) states.push_back(rows[i]);
  return states;
}

/// The first states that a search finds.
std::vector<State> near_states(const core::Contract& contract, std::size_t most) {
  eval::Interpreter interpreter{contract, Budget{testing::patience(1)}, 256};
  std::vector<State> states;
  for (const auto& outcome : interpreter.start().outcomes) states.push_back(outcome.state);
  std::set<State> seen{states.begin(), states.end()};
  for (std::size_t i = 0; i < states.size() && states.size() < most; ++i) {
    for (const auto& action : contract.actions) {
      for (State& next : interpreter.successors(*action, states[i])) {
        if (seen.insert(next).second) states.push_back(std::move(next));
      }
    }
  }
  states.resize(std::min(states.size(), most));
  return states;
}

/// Stores each expression in a variable of its own, so that every bit of its value is compared.
void check_expressions(std::string_view declarations, std::string_view type, std::string_view first,
                       std::initializer_list<std::string_view> expressions) {
  const testing::Loaded inputs{std::string{declarations}};
  std::vector<State> states =
      inputs.contract().actions.empty() ? all_states(inputs.contract()) : near_states(inputs.contract(), 200);
  for (const std::string_view expression : expressions) {
    INFO(expression);
    const testing::Loaded loaded{
        fmt::format("{}\nvar out: {} = {}\naction probe() {{ out := {} }}", declarations, type, first, expression)};
    core::Contract contract = loaded.contract();
    std::erase_if(contract.actions, [](const auto& action) { return action->name != "probe"; });
    const auto slot = static_cast<std::ptrdiff_t>(inputs.contract().state.size());
    for (State& state : states) {
      state.resize(slot);
      state.push_back(core::plainest(contract.state[slot]->type));
    }
    CHECK(compare(contract, states) > 0);
  }
}

TEST_CASE("circuits on integers agree with the evaluator", "[packed]") {
  const std::string_view state = "var x: -9..12\nvar y: -5..7\n";
  check_expressions(state, "int", "0",
                    {"x + y",
                     "x - y",
                     "-x",
                     "x * y",
                     "x * 1_000_003",
                     "x / y",
                     "x % y",
                     "div(x, y)",
                     "mod(x, y)",
                     "x / 4",
                     "mod(x, 8)",
                     "abs(x)",
                     "min(x, y)",
                     "max(x, 3)",
                     "x & y",
                     "x | y",
                     "x ^ y",
                     "~x",
                     "x & 6",
                     "x << y",
                     "x >> y",
                     "wrap<u8>(x * 40)",
                     "wrap<i8>(x * 40)",
                     "if x < y then 100 else 70_000",
                     "sum([x, y, 3])",
                     "len(y..x)",
                     "max([x, y, 0])",
                     "floor(x * 0.75)",
                     "len({x, y, 1})"});
  check_expressions(state, "bool", "false",
                    {"x < y", "x <= y", "x > 3", "x >= -9", "x == y", "x != 0 and y / x > 1", "x in y..5", "x in nat",
                     "x in {y, 2 * y}", "forall i in 0..y: i != x", "x * 0.5 < y", "x > 0 <=> y > 0"});
}

TEST_CASE("circuits on sets, maps and relations agree with the evaluator", "[packed]") {
  const std::string_view sets = "var s: set<1..3>\nvar t: set<2..4>\nvar x: 0..4\n";
  check_expressions(sets, "set<int>", "{}",
                    {"s | t", "s & t", "s - t", "s | {x}", "{a + b for a in s for b in t if a != x}", "1..x"});
  check_expressions(sets, "int", "0", {"len(s)", "min(s)", "max(t)", "sum(s)", "len([a for a in s if a > x])"});
  check_expressions(sets, "bool", "false",
                    {"s <= t", "s < t", "s > t", "s == t", "x in s", "exists a in s: a + 1 in t", "{s} <= {t, {1}}"});
  check_expressions(sets, "seq<int>", "[]", {"sorted(s)", "[a * x for a in t]"});
  const std::string_view maps = "var m: map<0..1, 1..3>\nvar n: map<1..2, 2..3>\nvar x: 0..2\n";
  check_expressions(maps, "map<int, int>", "{}", {"m | n", "m - {x}", "m | {x: 7}", "{m[k]: k for k in m}"});
  check_expressions(maps, "set<int>", "{}", {"keys(m)", "values(m | n)"});
  check_expressions(maps, "bool", "false", {"m == n", "m[x] == 2", "x in n and n[x] > 2"});
  const std::string_view relations = "var r: set<(0..2, 0..2)>\n";
  check_expressions(relations, "set<(int, int)>", "{}",
                    {"closure(r)", "inverse(r)", "compose(r, r)", "{(b, b) for (a, b) in r}"});
  check_expressions(relations, "set<int>", "{}", {"dom(r)", "ran(r)"});
}

TEST_CASE("circuits on seqs, enums and strings agree with the evaluator", "[packed]") {
  const std::string_view seqs = R"(
    var s: seq<1..3> = []
    var i: -1..4 = 0
    def total(q: seq<int>): int = if q == [] then 0 else q[0] + total(q[1:])
    action push(v: 1..3) { require len(s) < 3; s := s + [v] }
    action point(at: -1..4) { i := at })";
  check_expressions(seqs, "seq<int>", "[]",
                    {"s + s", "[i] + s", "s[i:]", "s[:i]", "s[1:i]", "take(s, i)", "drop(s, i)", "reverse(s)",
                     "sorted(s)", "[v for v in s if v != i]", "[v + 1 for v in s]"});
  check_expressions(seqs, "int", "0", {"s[i]", "len(s)", "min(s)", "max(s)", "sum(s)", "total(s)", "len(set(s))"});
  check_expressions(seqs, "bool", "false", {"i in s", "s == reverse(s)", "s == [1, i]", "s in {[1], [2, 3]}"});
  check_expressions(seqs, "array<0..1, int>", "[0, 0]", {"s"});
  check_expressions(seqs, "set<seq<int>>", "{}", {"{s, [i]}"});
  const std::string_view enums = "enum E { A, B(n: 1..3), C(flag: bool, n: 0..1) }\nvar e: E\nvar o: option<E>\n";
  check_expressions(enums, "option<E>", "none",
                    {"some(e)", "if e is B then o else some(C(true, e.n))", "some(B(unwrap(o).n))"});
  check_expressions(enums, "bool", "false", {"o == some(e)", "e < unwrap(o)", "e is C and e.flag"});
  check_expressions(enums, "string", "\"\"", {R"((if e is A then "a" else "é") + (if o == none then "" else "b"))"});
}

TEST_CASE("circuits for statements agree with the evaluator", "[packed]") {
  const std::string_view body = GENERATE(
      "while x > 0 { x, y := x - 1, (y + x) % 4 }", "for i in s { a[i % 2].n := i }", "a[y].n, x := x % 4, a[0].n",
      "demon x where x > old(x) and x < 40 + y", "demon x where x in s", "demon x, y where x == old(x) + 1 and y != x",
      "demon { require x > 0 } or { x := 1 } or { x := y }", "var z: 0..3; assume z != y; y := z",
      "if x > 2 { demon y } else if y == 0 { abort } else { demon { x := 0 } or { s := {} } }",
      "while y < 3 { demon { y := y + 1 } or { y, x := 3, x + 1 } }");
  INFO(body);
  const testing::Loaded loaded{fmt::format(R"(
    record R {{ n: 0..3, used: bool }}
    var x: 0..50 = 0
    var y: 0..3 = 0
    var s: set<1..3> = {{}}
    var a: array<0..1, R> = [R(0, true), R(2, false)]
    action put(u: 0..5, v: 0..3, w: 1..3) {{ x, y, s := u, v, s | {{w}} }}
    action probe() {{ {} }})",
                                           body)};
  CHECK(compare(loaded.contract(), near_states(loaded.contract(), 100)) > 0);
}

TEST_CASE("an input of an endless type is narrowed by the opening requires", "[packed]") {
  const testing::Loaded loaded{R"(
    var open: set<int> = {}
    var next: nat = 0
    action add(id: int) { require id == next and next < 5; open, next := open | {id}, next + 1 }
    action drop(id: int) { require id in open; open := open - {id} }
    action rewind(to: int) { require 0 <= to and to < next; next := to })"};
  const std::vector<State> states = near_states(loaded.contract(), 100);
  CHECK(compare(loaded.contract(), states) == states.size());
}

TEST_CASE("circuits agree with the evaluator on random contracts", "[packed][random]") {
  std::size_t tried = 0;
  std::size_t compiled = 0;
  for (const std::uint64_t seed : testing::seeds(100)) {
    const bool finite = seed % 3 != 0;
    ++tried;
    const std::string text = testing::random_contract(
        seed, {.finite = finite, .most_states = 100, .faults = seed % 2 == 0, .tests = 0, .claims = 0, .laws = 0});
    INFO("seed " << seed << "\n" << text);
    const testing::Loaded loaded{text};
    const core::Contract& contract = loaded.contract();
    try {
      const std::vector<State> states = finite ? all_states(contract) : near_states(contract, 32);
      const std::array watches{contract.invariants[0].condition, contract.goals[0].condition};
      compiled += compare(contract, states, watches) > 0 ? 1 : 0;
    } catch (const Exhausted&) {
      CHECK((!finite || testing::is_long_run()));
    }
  }
  CHECK(3 * compiled >= tried);
}

TEST_CASE("a wider layout keeps every state", "[packed]") {
  const testing::Loaded loaded{R"(
    var n: int = 0
    var names: seq<string> = []
    var seen: map<int, option<real>> = {}
    action step(up: bool) {
      n, names := if up then n + 7 else n - 3, take([if up then "u" else "d"] + names, 5)
      seen[n] := if up then some(n * 0.5) else none
    })"};
  const std::vector<State> states = near_states(loaded.contract(), 900);
  const auto early = std::span{states}.first(600);
  const Layout narrow{loaded.contract(), early};
  std::vector<Word> scratch(narrow.width());
  CHECK(!std::ranges::all_of(states, [&](const State& state) { return narrow.pack(state, scratch); }));

  std::vector<State> later{states.begin() + 600, states.end()};
  if (GENERATE(false, true)) later[0][0] = Value::number(Number{1} << 100);  // which only interning holds
  const Layout wide = narrow.widened(later, {});
  std::vector<Word> repacked(early.size() * wide.width());
  repack(narrow, packed(narrow, early), wide, repacked);
  CHECK((repacked == packed(wide, early)));
  CHECK(packed(wide, later).size() == later.size() * wide.width());
}

}  // namespace
}  // namespace troth::packed
