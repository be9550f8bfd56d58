#include "testing/mutate/killer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/text.hpp"
#include "engine/track/tracker.hpp"
#include "language/model/build.hpp"
#include "language/model/defined.hpp"
#include "language/model/print.hpp"
#include "language/model/rewrite.hpp"
#include "proof/verify/scenario.hpp"
#include "proof/verify/test.hpp"
#include "testing/derive/inputs/parts.hpp"
#include "testing/mutate/trial.hpp"

namespace troth::mutation {
namespace {

using core::Expr;
using core::Op;
using core::Stmt;
using Symptom = Exposure::Symptom;

constexpr std::size_t most_answers = 12;

/// Takes a tracker through all but the last call. The run has one of the possible states at each step.
core::Run lead_up(track::Tracker& tracker, const Exposure& exposure) {
  core::Run run{tracker.states().front()};
  for (const core::Exchange& exchange : std::span{exposure.exchanges}.first(exposure.exchanges.size() - 1)) {
    tracker.observe(exchange);
    run.steps.push_back({exchange, tracker.states().front()});
  }
  return run;
}

bool spells_a_token(const core::Test& test) {
  bool found = false;
  walk(test.body, [&](const Stmt& stmt) {
    for (const Expr& whole : expressions_of(stmt)) {
      walk(whole, [&](const Expr& expr) {
        if (expr->op != Op::Literal) return;
        derive::each_piece({&expr->value, &expr->type, {}},
                           [&](const derive::Piece& piece) { found = found || piece.type->is(core::Sort::Opaque); });
      });
    }
  });
  return found;
}

/// Lets the tester pick each opaque input that the system never handed out.
void forge_tokens(verify::Scenario& scenario, const core::Routine& action, const Values& inputs) {
  derive::each_piece(action.inputs, inputs, [&](const derive::Piece& piece) {
    if (!piece.type->is(core::Sort::Opaque) || scenario.spell(*piece.value, *piece.type)->op != Op::Literal) return;
    const core::Var token = make_local("unknown", *piece.type);
    Expr unseen = core::truth(true);
    for (const verify::Scenario::Invented& known : scenario.invented) {
      if (known.name->type != *piece.type) continue;
      unseen = conjunction(unseen, relation(Op::NotEqual, reference(token), known.name));
    }
    scenario.steps.push_back(make(core::Any{{token}, {all_of(*piece.type)}, unseen}));
    scenario.invented.push_back({*piece.value, reference(token)});
  });
}

/// Gives up unless the system invents the very values of the run, after which the faulty answer is surely forbidden.
void pin_inventions(verify::Scenario& scenario) {
  Expr same = core::truth(true);
  for (const verify::Scenario::Invented& known : scenario.invented) {
    if (known.name->type.is_number() || known.name->type.is(core::Sort::Text)) {
      same = conjunction(same, relation(Op::Equal, known.name, literal(known.value, known.name->type)));
    }
  }
  if (!is_true(same))
    scenario.steps.push_back(make(core::If{negation(same), make(core::Inconclusive{}), core::skip()}));
}

/// Ways to end a scenario with the last call and a check of its results, the most telling first. Each is a guess.
class Endings {
 public:
  Endings(const verify::Scenario& scenario, const core::Contract& promise, const Exposure& exposure,
          const std::vector<Values>& allowed)
      : scenario_{scenario},
        last_{exposure.exchanges.back()},
        call_{scenario.invocation(promise, last_.call)},
        results_{call_.routine->results} {
    if (exposure.symptom == Symptom::Stall) {
      call_.eventually = true;
      expecting(last_.results);
      return;
    }
    if (allowed.empty()) return;
    Values common = allowed.front();
    for (const Values& answer : allowed) {
      for (std::size_t i = 0; i < common.size(); ++i) common[i] = answer[i] == common[i] ? common[i] : Value{};
    }
    if (std::ranges::any_of(common, &Value::defined)) expecting(common);
    for (const core::Var& result : results_) named_.push_back(make_local(result->name, result->type));
    for (std::size_t i = 0; i < common.size(); ++i) {
      if (!common[i].defined()) among(i, allowed);
    }
    promised();
    for (std::size_t i = 0; i < last_.results.size(); ++i) in_order(reference(named_[i]), last_.results[i]);
    exposure.symptom == Symptom::Crash ? all.push_back({make(call_)}) : unlike_the_fault();
  }

  std::vector<std::vector<Stmt>> all;

 private:
  /// A number may equal an invented one by chance, so it is tried both as itself and by that name.
  template <class Build>
  void in_both_spellings(const Build& build) {
    build([](const Value& value, const core::Type& type) { return literal(value, type); });
    if (scenario_.invented.empty()) return;
    build([&](const Value& value, const core::Type& type) { return scenario_.spell(value, type); });
  }

  void expecting(const Values& values) {
    in_both_spellings([&](const auto& spell) {
      core::Invoke call = call_;
      for (const core::Var& result : results_) {
        const Value& value = values[result->slot];
        call.expected.push_back(value.defined() ? spell(value, result->type) : make(Op::Wildcard, result->type, {}));
      }
      all.push_back({make(std::move(call))});
    });
  }

  void checking(const Expr& condition) {
    core::Invoke call = call_;
    for (std::size_t i = 0; i < named_.size(); ++i) {
      if (mentions(condition, *named_[i])) call.results[i] = named_[i];
    }
    all.push_back({make(std::move(call)), make(core::Expect{condition})});
  }

  void among(std::size_t i, const std::vector<Values>& allowed) {
    Values column;
    for (const Values& answer : allowed) column.push_back(answer[i]);
    const Expr result = reference(named_[i]);
    if (allowed.size() <= most_answers) {
      in_both_spellings([&](const auto& spell) {
        checking(relation(Op::In, result, spell(Value::set(column), core::Type::set(result->type))));
      });
    } else if (result->type.is(core::Sort::Enum)) {
      checking(is_case(result, column.front().case_index()));
    }
  }

  /// The clauses of the action's `where`s that a tester can check as they stand.
  void promised() {
    core::Substitution known;
    for (const core::Var& input : call_.routine->inputs) known[input.get()] = call_.arguments[input->slot];
    for (const core::Var& result : results_) known[result.get()] = reference(named_[result->slot]);
    walk(call_.routine->body, [&](const Stmt& stmt) {
      const auto* update = stmt->as<core::Update>();
      if (update == nullptr) return;
      std::vector<Expr> clauses = conjuncts(update->relation);
      std::erase_if(clauses, [&](const Expr& clause) {
        bool before = false;
        walk(clause, [&](const Expr& part) { before = before || part->op == Op::Old; });
        return before || !std::ranges::all_of(free_variables(clause), [&](auto& v) { return known.contains(v.get()); });
      });
      if (!clauses.empty()) checking(substitute(conjunction(clauses), known));
    });
  }

  /// That a number in the answer lies on the other side of an invented one than the faulty number does.
  void in_order(const Expr& part, const Value& faulty) {
    const core::Type& type = part->type;
    const bool has_cases = type.is(core::Sort::Enum) || type.is(core::Sort::Option);
    if (has_cases || type.is(core::Sort::Record) || type.is(core::Sort::Tuple)) {
      for (std::size_t i = 0; i < faulty.size(); ++i) {
        in_order(has_cases ? case_field(part, faulty.case_index(), i) : field(part, i), faulty[i]);
      }
    }
    for (const verify::Scenario::Invented& known : scenario_.invented) {
      if (!type.is_number() || known.name->type != type) continue;
      if (faulty <= known.value) checking(relation(Op::Greater, part, known.name));
      if (faulty < known.value) checking(relation(Op::GreaterEqual, part, known.name));
      if (faulty > known.value) checking(relation(Op::LessEqual, part, known.name));
    }
  }

  void unlike_the_fault() {
    for (const bool by_name : {true, false}) {
      std::vector<Expr> clauses;
      for (std::size_t i = 0; i < named_.size(); ++i) {
        const Value& value = last_.results[i];
        const Expr faulty = by_name ? scenario_.spell(value, named_[i]->type) : literal(value, named_[i]->type);
        checking(clauses.emplace_back(relation(Op::NotEqual, reference(named_[i]), faulty)));
      }
      if (clauses.size() > 1) checking(disjunction(clauses));
    }
  }

  const verify::Scenario& scenario_;
  const core::Exchange& last_;
  core::Invoke call_;
  const std::vector<core::Var>& results_;
  std::vector<core::Var> named_;
};

/// How the system comes to give no answer to the last call.
std::string crash_of(const core::Contract& system, const Exposure& exposure, const Budget& budget) {
  try {
    auto tracker = track::Tracker::guessing(system, budget);
    lead_up(tracker, exposure);
    eval::Interpreter interpreter{system, budget};
    for (const core::State& state : tracker.states()) {
      const eval::Response response = interpreter.respond(exposure.exchanges.back().call, state);
      if (response.refusal) return "is refused";
      if (response.fault && response.fault->span.source == nullptr) return "gives a result outside its former type";
      if (response.fault) return fmt::format("faults ({})", response.fault->reason);
      if (response.outcomes.empty()) return "has no answer";
    }
  } catch (const Exhausted&) {
    // Then it is not known which.
  }
  return "aborts or has no answer";
}

std::string allowance(const core::Routine& action, const std::vector<Values>& allowed) {
  constexpr std::size_t most_shown = 4;
  if (allowed.empty() || allowed.size() > most_shown) return "does not allow that";
  std::vector<std::string> answers;
  for (const Values& answer : allowed) answers.push_back(print_results(action, answer));
  return "allows only " + listing(answers, "or");
}

}  // namespace

std::optional<Killer> killer_of(const Pairing& pairing, const Exposure& exposure, const Budget& budget) {
  const core::Call& last = exposure.exchanges.back().call;
  auto tracker = track::Tracker::guessing(pairing.promise, budget);
  const core::Run run = lead_up(tracker, exposure);
  const std::vector<Values> allowed = tracker.answers(last, most_answers + 1);

  // A scenario that goes on whatever the system answers can kill surely; one that follows the run is more often
  // correct.
  std::optional<Killer> best;
  enum class Manner { Bold, Following, Pinned };
  for (const Manner manner : {Manner::Bold, Manner::Following, Manner::Pinned}) {
    const Expr goal = manner == Manner::Bold ? core::truth(true) : Expr{};
    verify::Scenario scenario = verify::scenario_of(pairing.promise, run, budget, goal);
    if (manner == Manner::Pinned) pin_inventions(scenario);
    forge_tokens(scenario, *pairing.promise.actions[last.action], last.inputs);
    for (const std::vector<Stmt>& ending : Endings{scenario, pairing.promise, exposure, allowed}.all) {
      std::vector<Stmt> steps = scenario.steps;
      steps.insert(steps.end(), ending.begin(), ending.end());
      const core::Test test{.name = {}, .body = sequence(std::move(steps))};
      if (spells_a_token(test) || verify::judge_test(pairing.promise, test, budget).verdict != Verdict::Correct)
        continue;
      const Chances chances = play(pairing.system, test, budget);
      if (chances.kills()) return Killer{test, true};
      if (chances.can_fail && !best) best = Killer{test};
    }
    if (best) break;
  }
  return best;
}

ExposingScenario describe(const Pairing& pairing, const Exposure& exposure, std::string_view promise,
                          const Budget& budget) {
  ExposingScenario scenario{.shortest = exposure.shortest};
  for (const core::Exchange& exchange : exposure.exchanges) {
    scenario.steps.push_back({print(pairing.promise, exchange.call),
                              print_results(*pairing.promise.actions[exchange.call.action], exchange.results)});
  }
  std::vector<Values> allowed;
  try {
    track::Tracker tracker{pairing.promise, budget};
    for (std::size_t i = 0; i + 1 < exposure.exchanges.size(); ++i) {
      tracker.observe(exposure.exchanges[i]);
      if (tracker.is_listed() && tracker.states().size() == 1) {
        scenario.steps[i].state = print_bindings(pairing.promise.state, tracker.states().front());
      }
    }
    if (exposure.symptom == Symptom::Answer) allowed = tracker.answers(exposure.exchanges.back().call, most_answers);
  } catch (const Exhausted&) {
    // The calls and the fault stand without these details.
  }

  const core::Routine& action = *pairing.promise.actions[exposure.exchanges.back().call.action];
  const std::string results = scenario.steps.back().results;
  if (exposure.symptom == Symptom::Answer) {
    scenario.fault = fmt::format("answers {}, where {} {}", results, promise, allowance(action, allowed));
  } else if (exposure.symptom == Symptom::Stall) {
    scenario.fault = fmt::format("may never answer {}, which {} promises eventually", results, promise);
    scenario.steps.back().results.clear();
  } else {
    scenario.fault = fmt::format("{}, though {} allows the call", crash_of(pairing.system, exposure, budget), promise);
  }
  return scenario;
}

}  // namespace troth::mutation
