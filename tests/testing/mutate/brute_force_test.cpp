// Every verdict on small random contracts, against the definitions spelled out one run at a time.
#include "support/brute_force.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "engine/eval/interpreter.hpp"
#include "language/model/print.hpp"
#include "language/model/rewrite.hpp"
#include "proof/verify/tester.hpp"
#include "support/catch.hpp"
#include "support/loaded.hpp"
#include "support/random_contract.hpp"
#include "support/seeds.hpp"
#include "testing/mutate/couplings.hpp"
#include "testing/mutate/examiner.hpp"
#include "testing/mutate/panel.hpp"
#include "testing/mutate/unrolling.hpp"
#include "troth/diff.hpp"

namespace troth::mutation {
namespace {

using core::State;
using testing::all_rows;

States first_states(eval::Interpreter& side) {
  States states;
  for (const eval::Outcome& outcome : side.start().outcomes) states.push_back(outcome.state);
  return side.settle(states);
}

/// A contract as a table from a set of states and a call to the set of states after each answer.
class Table {
 public:
  /// Nothing unless the call is enabled in all the states.
  using Entry = std::optional<std::map<Values, States>>;

  explicit Table(const core::Contract& contract) : interpreter_{contract, Budget{testing::patience(3)}} {
    for (const auto& action : contract.actions) {
      for (const Values& inputs : all_rows(action->inputs)) calls_.push_back({action->index, inputs});
    }
  }

  States start() { return first_states(interpreter_); }
  /// An entry for each call.
  const std::vector<Entry>& row(const States& states) {
    const auto [known, is_new] = rows_.try_emplace(states);
    if (is_new) {
      for (const core::Call& call : calls_) known->second.push_back(entry(states, call));
    }
    return known->second;
  }

 private:
  Entry entry(const States& states, const core::Call& call) {
    std::map<Values, States> next;
    for (const State& state : states) {
      const eval::Response response = interpreter_.respond(call, state);
      if (!response.enabled()) return {};
      for (const eval::Outcome& outcome : response.outcomes) next[outcome.results].push_back(outcome.state);
    }
    for (auto& [results, after] : next) after = interpreter_.settle(std::move(after));
    return next;
  }

  eval::Interpreter interpreter_;
  std::vector<core::Call> calls_;
  std::map<States, std::vector<Entry>> rows_;
};

/// The fewest calls that expose the system, if any do.
std::optional<std::size_t> exposing_length(Table& promise, const core::Contract& faulty) {
  Table system{faulty};
  using Pair = std::pair<States, States>;
  std::vector<Pair> level{{promise.start(), system.start()}};
  std::set<Pair> seen;
  for (std::size_t length = 1; !level.empty(); ++length) {
    for (const auto& [promised, held] : std::exchange(level, {})) {
      const std::vector<Table::Entry>& allowed = promise.row(promised);
      const std::vector<Table::Entry>& given = system.row(held);
      for (std::size_t call = 0; call < allowed.size(); ++call) {
        if (!allowed[call]) continue;
        if (!given[call]) return length;
        for (const auto& [results, after] : *given[call]) {
          if (!allowed[call]->contains(results)) return length;
          if (const Pair next{allowed[call]->at(results), after}; seen.insert(next).second) level.push_back(next);
        }
      }
    }
  }
  return {};
}

void follow(eval::Interpreter& system, verify::Tester tester, const State& state, Chances& chances) {
  eval::Evaluator& evaluator = system.evaluator();
  evaluator.budget().check();
  if (!tester.advance(evaluator)) return void(chances.can_fail = true);
  const core::Statement* step = tester.current();
  if (step == nullptr || step->as<core::Inconclusive>() != nullptr) return void(chances.can_pass = true);
  if (const auto* expect = step->as<core::Expect>()) {
    eval::Environment locals = tester.with(state);
    if (!evaluator.holds(expect->condition, locals)) return void(chances.can_fail = true);
    tester.proceed();
    return follow(system, tester, state, chances);
  }
  const core::Call call = tester.call(evaluator);
  if (!std::ranges::all_of(call.inputs, &Value::defined)) return void(chances.can_fail = true);
  const eval::Response response = system.respond(call, state);
  chances.can_fail = chances.can_fail || !response.enabled();
  for (const eval::Outcome& outcome : response.outcomes) {
    verify::Tester next = tester;
    if (!next.answer(evaluator, outcome.results)) {
      chances.can_fail = true;
      continue;
    }
    for (const State& after : system.settle({outcome.state})) follow(system, next, after, chances);
  }
}

Chances every_run(const core::Contract& faulty, const core::Test& test) {
  eval::Interpreter system{faulty, Budget{testing::patience(3)}};
  Chances chances;
  for (const State& state : first_states(system)) follow(system, verify::Tester{test}, state, chances);
  return chances;
}

/// Whether its runs are finite and the tester has no choice, as `follow` needs.
bool is_plain(const core::Test& test) {
  bool plain = true;
  walk(test.body, [&](const core::Stmt& step) {
    const auto* call = step->as<core::Invoke>();
    plain = plain && !step->as<core::Any>() && !step->as<core::While>() && (call == nullptr || !call->eventually);
  });
  return plain;
}

/// With the fewest calls that expose a survivor.
std::pair<Fate, std::optional<std::size_t>> fate_of(const core::Contract& faulty, const Panel& panel, Table& promise) {
  Fate fate = Fate::Equivalent;
  for (const core::Test& test : panel.tests) {
    const Chances chances = every_run(faulty, test);
    if (chances.can_fail) fate = std::min(fate, chances.can_pass ? Fate::Maybe : Fate::Killed);
  }
  const auto length = fate == Fate::Equivalent ? exposing_length(promise, faulty) : std::nullopt;
  return {length ? Fate::Survived : fate, length};
}

void compare_solver(const Pairing& pairing, const Examiner& examiner, const Panel& panel, Table& promise) {
  const Budget budget{testing::patience(2)};
  const core::Contract& faulty = pairing.system;
  const auto length = exposing_length(promise, faulty);
  const Coupling loose = loose_coupling(pairing, examiner.facts(), {}, budget);
  const bool simulates = length && simulate(pairing, loose, Weakening::AsNeeded, budget);
  CHECK_FALSE(simulates);

  const Confirm confirm = [&](const Exposure& exposure) { return replays(pairing, exposure, budget); };
  Unrolling unrolling{pairing, budget};
  const auto exposure = unrolling.search(2, confirm, budget);
  if (exposure && exposure->shortest) CHECK(exposure->exchanges.size() == length);
  if (length) CHECK(unrolling.cleared() < *length);

  for (const core::Test& test : panel.tests) {
    CAPTURE(print(test));
    const Chances expected = is_plain(test) ? every_run(faulty, test) : play(faulty, test, budget);
    const Sighted sighted = play_symbolically(faulty, test, budget);
    if (sighted.failures_complete) CHECK(sighted.chances.can_fail == expected.can_fail);
    if (sighted.passes_complete) CHECK(sighted.chances.kills() == expected.kills());
  }
}

std::string small_contract(std::uint64_t seed) {
  return testing::random_contract(
      seed, {.most_states = 24, .loops = false, .faults = seed % 3 == 0, .tests = 6, .claims = 0, .laws = 0});
}

std::string with_line(std::string text, std::size_t number, const std::string& line) {
  std::size_t begin = 0;
  while (--number > 0) begin = text.find('\n', begin) + 1;
  return text.replace(begin, text.find('\n', begin) - begin, line);
}

std::optional<Contract> if_well_typed(const std::string& text) {
  try {
    return parse(text);
  } catch (const InputError&) {
    return {};
  }
}

bool is_fair(const core::Contract& contract) { return std::ranges::any_of(contract.internals, &core::Routine::fair); }

}  // namespace

TEST_CASE("Every verdict equals brute force", "[mutate][random]") {
  std::set<Fate> met;
  for (const auto seed : testing::seeds(12)) {
    const std::string text = small_contract(seed);
    CAPTURE(seed, text);
    const testing::Loaded loaded{text};
    const core::Contract& contract = loaded.contract();
    const Panel panel{contract, contract.tests, Budget{}};
    if (!std::ranges::all_of(panel.tests, is_plain)) continue;
    const std::vector<derive::Mutant> mutants = all_mutants(contract, {});
    Table promise{contract};
    const MutationReport report = mutate(loaded.handle(), {.limits = testing::patience(2)});
    for (std::size_t i = 0; i < mutants.size(); ++i) {
      const MutantResult& result = report.mutants[i];
      CAPTURE(result.action, result.change, result.location.line, result.reason);
      if (is_fair(contract) && result.scenario && result.scenario->fault.starts_with("may never")) continue;
      if (testing::is_long_run() && result.verdict == Fate::Unknown) continue;
      testing::unless_too_hard([&] {
        const auto [expected, length] = fate_of(mutated(contract, mutants[i]), panel, promise);
        REQUIRE(name(result.verdict) == name(expected));
        if (result.scenario) CHECK(result.scenario->steps.size() == length);
        met.insert(expected);
      });
    }
  }
  CHECK(met.size() >= 3);
}

TEST_CASE("diff calls a slip breaking exactly where brute force exposes it", "[diff][random]") {
  constexpr std::size_t stride = 11;
  std::set<bool> met;
  for (const auto seed : testing::seeds(12)) {
    const std::string text = testing::random_contract(
        seed, {.most_states = 24, .loops = false, .faults = seed % 3 == 0, .tests = 0, .claims = 0, .laws = 0});
    const testing::Loaded loaded{text};
    if (is_fair(loaded.contract())) continue;
    const std::vector<derive::Mutant> mutants = all_mutants(loaded.contract(), {});
    Table promise{loaded.contract()};
    for (std::size_t i = seed % stride; i < mutants.size(); i += stride) {
      const std::string edited = with_line(text, mutants[i].line(), mutants[i].mutated_line());
      CAPTURE(seed, text, edited);
      // A narrower type is a change of signature, and some slips are no longer well typed as text.
      const auto next = mutants[i].kind == derive::Mutant::Kind::Bound ? std::nullopt : if_well_typed(edited);
      if (!next) continue;
      const auto actions = diff(loaded.handle(), *next, {.limits = testing::patience(2)}).actions;
      if (testing::is_long_run() && std::ranges::count(actions, Change::Unknown, &ActionChange::verdict) > 0) continue;
      testing::unless_too_hard([&] {
        const bool exposed = exposing_length(promise, next->program().contract()).has_value();
        REQUIRE(std::ranges::any_of(actions, breaks_callers, &ActionChange::verdict) == exposed);
        met.insert(exposed);
      });
    }
  }
  CHECK(met.size() == 2);
}

TEST_CASE("The tests that are written are correct and leave no survivor", "[mutate][random]") {
  for (const auto seed : testing::seeds(6)) {
    const std::string text = small_contract(seed);
    const MutationReport first = mutate(parse(text), {.write_tests = true, .limits = testing::patience(2)});
    if (testing::is_long_run() && first.count(Fate::Unknown) + first.left_uncaught > 0) continue;
    CAPTURE(seed, text, first.new_tests);
    const MutationReport second = mutate(parse(text + first.new_tests), {.limits = testing::patience(4)});
    if (testing::is_long_run() && second.count(Fate::Unknown) > 0) continue;
    CHECK(second.tests == first.tests + first.new_test_count);
    CHECK(second.count(Fate::Survived) == 0);
  }
}

TEST_CASE("The solver's engines agree with brute force", "[mutate][random]") {
  constexpr std::size_t stride = 9;
  for (const auto seed : testing::seeds(6)) {
    const std::string text = small_contract(seed);
    const testing::Loaded loaded{text};
    const core::Contract& contract = loaded.contract();
    const Examiner examiner{contract, Budget{}};
    const Panel panel{contract, contract.tests, Budget{}};
    const std::vector<derive::Mutant> mutants = all_mutants(contract, {});
    Table promise{contract};
    for (std::size_t i = seed % stride; i < mutants.size(); i += stride) {
      CAPTURE(seed, text, mutants[i].line(), mutants[i].change());
      const core::Contract faulty = mutated(contract, mutants[i]);
      testing::unless_too_hard([&] { compare_solver({contract, faulty}, examiner, panel, promise); });
    }
  }
}

}  // namespace troth::mutation
