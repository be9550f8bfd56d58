#include "proof/verify/scenario.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/track/tracker.hpp"
#include "language/model/build.hpp"
#include "proof/search/play.hpp"
#include "proof/search/strategy.hpp"
#include "proof/verify/test.hpp"

namespace troth::verify {
namespace {

using core::Expr;
using core::Op;
using core::Sort;
using core::Stmt;
using core::Type;

constexpr std::size_t few_answers = 16;
/// Each place at which a scenario gives up is tried without, if there are no more than these.
constexpr std::size_t few_exits = 12;

/// How much of an answer that the system chose must be as in the run for the test to go on.
enum class Hold { Nothing, Shape, All };

Type part_type(const Type& type, const Value& value, std::size_t i) {
  switch (type.sort()) {
    case Sort::Enum:
    case Sort::Option: return type.cases()[value.case_index()].fields[i].type;
    case Sort::Record:
    case Sort::Tuple: return type.fields()[i].type;
    case Sort::Map: return Type::tuple({type.key(), type.element()});
    default: return type.element();
  }
}

/// Whether some part of it is an opaque value, for which there is no literal.
bool is_unwritable(const Expr& expr) {
  const auto holds_opaque = [](const auto& self, const Value& value, const Type& type) -> bool {
    for (std::size_t i = 0; i < value.size(); ++i) {
      if (self(self, value[i], part_type(type, value, i))) return true;
    }
    return type.is(Sort::Opaque);
  };
  return expr->op == Op::Literal ? holds_opaque(holds_opaque, expr->value, expr->type)
                                 : std::ranges::any_of(expr->operands, is_unwritable);
}

/// One try at a scenario.
class Draft {
 public:
  /// Once the system has invented a value, the tracker knows more than the tester does. If `trusting`, what it says
  /// of later results is expected all the same.
  Draft(const core::Contract& contract, track::Tracker tracker, bool trusting)
      : contract_{&contract}, tracker_{std::move(tracker)}, trusting_{trusting} {}

  void follow(const core::Run& run, std::span<const Hold> holds) {
    for (std::size_t i = 0; i < run.steps.size(); ++i) {
      const std::size_t before = scenario_.steps.size();
      add(run.steps[i], holds[i]);
      if (scenario_.steps.size() > before + 1) exits_.push_back(i);
    }
  }

  /// Says whether it is correct, and whether it shows the goal.
  void judge(const Expr& goal, const Budget& budget) {
    scenario_.shows_goal = scenario_.correct && goal && tracker_.always(goal);
    if ((!generalised_ && tracker_.is_sure()) || !scenario_.correct) return;
    const auto is_correct = [&](const Scenario& scenario) {
      return judge_test(*contract_, scenario.test("scenario"), budget).verdict == Verdict::Correct;
    };
    if (scenario_.shows_goal) {
      Scenario expecting = scenario_;
      expecting.steps.push_back(core::make(core::Expect{goal}));
      scenario_.shows_goal = is_correct(expecting);
    }
    scenario_.correct = scenario_.shows_goal || is_correct(scenario_);
  }

  const Scenario& scenario() const { return scenario_; }
  bool is_generalised() const { return generalised_; }
  /// The steps of the run after which it may give up.
  const std::vector<std::size_t>& exits() const { return exits_; }

 private:
  void add(const core::Run::Step& step, Hold hold) {
    const core::Exchange& exchange = step.exchange;
    const core::Routine& action = *contract_->actions[exchange.call.action];
    core::Invoke call = scenario_.invocation(*contract_, exchange.call);
    if (std::ranges::any_of(call.arguments, is_unwritable)) scenario_.correct = false;
    // What the search has replayed need not be worked out again.
    const bool is_known = step.forced_by == &action && contract_->internals.empty() && tracker_.is_listed() &&
                          tracker_.states().size() == 1;
    if (!is_known && !tracker_.enabled(exchange.call)) {
      scenario_.correct = false;
      scenario_.steps.push_back(core::make(std::move(call)));
      return tracker_.resume({step.state});
    }
    std::vector<Expr> spelled;
    for (const core::Var& result : action.results)
      spelled.push_back(scenario_.spell(exchange.results[spelled.size()], result->type));
    const std::vector<Values> answers = is_known || spelled.empty() ? std::vector<Values>{exchange.results}
                                                                    : tracker_.answers(exchange.call, few_answers + 1);
    const bool is_listed = spelled.empty() || (answers.size() <= few_answers && (trusting_ || !generalised_) &&
                                               std::ranges::none_of(spelled, is_unwritable));
    if (is_listed && (answers.size() == 1 || hold == Hold::Nothing)) {
      if (answers.size() == 1) call.expected = std::move(spelled);
      scenario_.steps.push_back(core::make(std::move(call)));
      if (is_known) return tracker_.resume({step.state});
      tracker_.observe({exchange.call, {}});
      return;
    }
    const std::vector<core::Var> names = call.results = search::name_results(action);
    scenario_.steps.push_back(core::make(std::move(call)));
    if (is_listed && !generalised_) expect_one_of(names, answers);
    std::vector<Expr> conditions;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const Expr name = core::reference(names[i]);
      if (!is_listed) {
        take_apart(name, exchange.results[i], names[i]->type, hold, conditions);
      } else if (std::ranges::any_of(answers, [&](const Values& answer) { return answer[i] != exchange.results[i]; })) {
        conditions.push_back(equals(name, spelled[i]));
      }
    }
    if (hold != Hold::Nothing && !conditions.empty()) give_up_unless(core::conjunction(conditions));
    generalised_ = generalised_ || (!is_listed && hold != Hold::All);
    tracker_.observe(exchange);
  }

  static Expr equals(const Expr& name, const Expr& value) {
    if (name->type.is(Sort::Bool)) return core::is_true(value) ? name : core::negation(name);
    return core::relation(Op::Equal, name, value);
  }

  void expect_one_of(std::span<const core::Var> names, std::span<const Values> answers) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      Values values;
      for (const Values& answer : answers) values.push_back(answer[i]);
      const Value allowed = Value::set(std::move(values));
      if (core::cardinality(names[i]->type) == Number{allowed.size()}) continue;
      const Expr name = core::reference(names[i]);
      const Expr condition = allowed.size() == 1
                                 ? equals(name, core::literal(allowed[0], name->type))
                                 : core::relation(Op::In, name, core::literal(allowed, Type::set(name->type)));
      if (!is_unwritable(condition)) scenario_.steps.push_back(core::make(core::Expect{condition}));
    }
  }

  void give_up_unless(const Expr& condition) {
    scenario_.steps.push_back(
        core::make(core::If{core::negation(condition), core::make(core::Inconclusive{}), core::skip()}));
    scenario_.gives_up = true;
  }

  /// Names the large parts of an answer, and adds what must hold of the rest for those names to make sense.
  void take_apart(const Expr& part, const Value& value, const Type& type, Hold hold, std::vector<Expr>& conditions) {
    const Expr literal = core::literal(value, part->type);
    const bool has_cases = type.is(Sort::Enum) || type.is(Sort::Option);
    if (search::is_small(type) || (has_cases && value.size() == 0) || (hold == Hold::All && !is_unwritable(literal))) {
      return conditions.push_back(equals(part, literal));
    }
    generalised_ = true;
    scenario_.invented.push_back({value, part});
    if (has_cases && type.cases().size() > 1) conditions.push_back(core::is_case(part, value.case_index()));
    if (type.is(Sort::Seq))
      conditions.push_back(equals(core::make(Op::Len, Type::integer(), {part}), core::integer(value.size())));
    for (std::size_t i = 0; i < value.size(); ++i) {
      const Type inner = part_type(type, value, i);
      if (has_cases) {
        take_apart(core::case_field(part, value.case_index(), i), value[i], inner, hold, conditions);
      } else if (type.is(Sort::Record) || type.is(Sort::Tuple)) {
        take_apart(core::field(part, i), value[i], inner, hold, conditions);
      } else if (type.is(Sort::Seq)) {
        take_apart(core::make(Op::Index, inner.erased(), {part, core::integer(i)}), value[i], inner, hold, conditions);
      }
    }
  }

  const core::Contract* contract_;
  track::Tracker tracker_;
  bool trusting_;
  bool generalised_ = false;  // the steps stand for more runs than the tracker has followed
  Scenario scenario_;
  std::vector<std::size_t> exits_;
};

class Author {
 public:
  Author(const core::Contract& contract, const core::Run& run, const Expr& goal, const Budget& budget)
      : contract_{&contract},
        run_{&run},
        goal_{goal},
        budget_{budget},
        start_{track::Tracker::guessing(contract, budget)} {}

  Scenario scenario() {
    const std::size_t length = run_->steps.size();
    if (goal_) {
      const Draft bold = draft(std::vector(length, Hold::Nothing));
      if (serves(bold)) return bold.scenario();
    }
    std::vector holds(length, Hold::Shape);
    Draft best = draft(holds);
    if (!serves(best) && best.is_generalised()) {
      holds.assign(length, Hold::All);
      Draft exact = draft(holds);
      if (exact.scenario().correct || !best.scenario().correct) best = std::move(exact);
    }
    if (!goal_ || !serves(best) || best.exits().size() > few_exits) return best.scenario();
    for (const std::size_t exit : std::vector{best.exits()}) {
      const Hold held = std::exchange(holds[exit], Hold::Nothing);
      if (Draft bolder = draft(holds); serves(bolder)) {
        best = std::move(bolder);
      } else {
        holds[exit] = held;
      }
    }
    return best.scenario();
  }

 private:
  bool serves(const Draft& draft) const { return draft.scenario().correct && (!goal_ || draft.scenario().shows_goal); }

  Draft draft(std::span<const Hold> holds, bool trusting = true) const {
    Draft attempt{*contract_, start_, trusting};
    attempt.follow(*run_, holds);
    attempt.judge(goal_, budget_);
    return trusting && !attempt.scenario().correct && attempt.is_generalised() ? draft(holds, false) : attempt;
  }

  const core::Contract* contract_;
  const core::Run* run_;
  Expr goal_;
  Budget budget_;
  track::Tracker start_;
};

}  // namespace

Expr Scenario::spell(const Value& value, const Type& type) const {
  const Type erased = type.erased();
  const auto latest = std::find_if(invented.rbegin(), invented.rend(), [&](const Invented& known) {
    return known.value == value && known.name->type == erased;
  });
  if (latest != invented.rend() && !search::is_small(type)) return latest->name;
  std::vector<Expr> parts;
  for (std::size_t i = 0; i < value.size() && !invented.empty(); ++i)
    parts.push_back(spell(value[i], part_type(type, value, i)));
  if (std::ranges::all_of(parts, [](const Expr& part) { return part->op == Op::Literal; }))
    return core::literal(value, erased);
  const bool is_case = value.kind() == Value::Kind::Case;
  return core::make(core::Expression{.op = is_case ? Op::Construct : Op::Display,
                                     .type = erased,
                                     .operands = std::move(parts),
                                     .index = is_case ? value.case_index() : 0});
}

core::Invoke Scenario::invocation(const core::Contract& contract, const core::Call& call) const {
  core::Invoke invoke = core::invocation(contract, call);
  for (std::size_t i = 0; i < call.inputs.size(); ++i)
    invoke.arguments[i] = spell(call.inputs[i], invoke.routine->inputs[i]->type);
  return invoke;
}

core::Test Scenario::test(std::string name) const { return {.name = std::move(name), .body = core::sequence(steps)}; }

Scenario scenario_of(const core::Contract& contract, const core::Run& run, const Budget& budget, const Expr& goal) {
  return Author{contract, run, goal, budget}.scenario();
}

}  // namespace troth::verify
