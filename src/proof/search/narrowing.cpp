#include "proof/search/narrowing.hpp"

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "engine/solver/satisfy.hpp"
#include "language/model/build.hpp"
#include "language/model/rewrite.hpp"
#include "proof/search/listing.hpp"
#include "proof/search/unrolling.hpp"

namespace troth::search {
namespace {

using core::Expr;
using core::Op;
using core::Routine;
using core::Stmt;
using core::Type;
using core::Var;
using Rows = std::set<Values>;

constexpr std::size_t few_values = 1 << 10;

constexpr int inventions = 4;

constexpr std::size_t most_solved_calls = 12;

Expr is(const Var& variable, const Value& value) {
  return core::relation(Op::Equal, core::reference(variable), core::literal(value, variable->type.erased()));
}

Stmt assignment(const Var& variable, Expr value) {
  return core::make(core::Assign{{core::reference(variable)}, {std::move(value)}});
}

std::shared_ptr<const Routine> with_prelude(Routine routine, std::vector<Stmt> steps) {
  const auto* body = routine.body->as<core::Sequence>();
  std::ranges::copy(body ? body->steps : std::vector{routine.body}, std::back_inserter(steps));
  routine.body = core::sequence(std::move(steps));
  return std::make_shared<const Routine>(std::move(routine));
}

Stmt require_one_of(const Routine& routine, const Rows& rows) {
  std::vector<Expr> choices;
  for (const Values& row : rows) {
    std::vector<Expr> equations;
    for (std::size_t i = 0; i < row.size(); ++i) {
      // An input with few values stays free.
      if (!has_few_values({&routine.inputs[i], 1}, 16)) equations.push_back(is(routine.inputs[i], row[i]));
    }
    choices.push_back(core::conjunction(equations));
  }
  return core::make(core::Require{core::disjunction(choices)});
}

/// The conditions of the `require`s that the routine opens with.
std::vector<Expr> guards_of(const Routine& routine) {
  const auto* body = routine.body->as<core::Sequence>();
  std::vector<Expr> guards;
  for (const Stmt& step : body ? body->steps : std::vector{routine.body}) {
    const auto* require = step->as<core::Require>();
    if (!require) break;
    std::ranges::copy(core::conjuncts(require->condition), std::back_inserter(guards));
  }
  return guards;
}

/// Whether it has many inputs, and no guard such as `id in open` that lists them.
bool needs_solver(const Routine& routine) {
  const std::vector<Expr> guards = guards_of(routine);
  std::vector<Var> loose = routine.inputs;
  std::erase_if(loose, [&](const Var& input) {
    return std::ranges::any_of(guards, [&](const Expr& guard) {
      const bool lists = guard->op == Op::Equal || (guard->op == Op::In && guard->operands[1]->op != Op::Range);
      return lists && guard->operands[0]->op == Op::Variable && guard->operands[0]->variable == input;
    });
  });
  return !has_few_values(loose, few_values);
}

/// Conditions on the state and the inputs, for each of which one row is worth having.
std::vector<Expr> occasions_of(const Routine& routine, std::span<const Number> landmarks) {
  std::vector<Expr> occasions{core::truth(true)};
  const auto add = [&](const Expr& expr) {
    if (!expr->type.is(core::Sort::Bool) || expr->op == Op::Old) return;
    const std::vector<Var> read = core::free_variables(expr);
    const auto is_input = [&](const Var& variable) { return std::ranges::count(routine.inputs, variable) > 0; };
    const auto is_known = [&](const Var& variable) {
      return is_input(variable) || variable->role == core::Role::State;
    };
    if (std::ranges::any_of(read, is_input) && std::ranges::all_of(read, is_known)) {
      occasions.insert(occasions.end(), {expr, core::negation(expr)});
    }
  };
  core::walk(routine.body, [&](const Stmt& stmt) {
    if (stmt->as<core::If>() || stmt->as<core::Assign>()) std::ranges::for_each(core::expressions_of(stmt), add);
  });
  std::vector<Number> numbers{1, 2};
  numbers.insert(numbers.end(), landmarks.rbegin(), landmarks.rend());
  for (const Number& number : numbers) {
    for (const Var& input : routine.inputs) {
      const bool fits = input->type.is(core::Sort::Real) || (input->type.is(core::Sort::Int) && number.is_integer());
      if (fits) occasions.push_back(is(input, Value::number(number)));
    }
  }
  return occasions;
}

Rows telling_rows(const core::Contract& contract, const Routine& routine, std::span<const Number> landmarks,
                  std::size_t most_rows, const Budget& budget) {
  std::vector<Var> variables = routine.inputs;
  std::ranges::copy(contract.state, std::back_inserter(variables));
  const Expr guard = core::conjunction(guards_of(routine));
  Rows rows;
  for (const Expr& occasion : occasions_of(routine, landmarks)) {
    if (rows.size() == most_rows) break;
    budget.check();
    solver::Satisfaction found = solver::satisfy(core::conjunction(guard, occasion), variables, budget);
    if (found.status != solver::Status::Sat) continue;
    found.values.resize(routine.inputs.size());
    rows.insert(std::move(found.values));
  }
  return rows;
}

Stmt with_few_inventions(const Stmt& stmt) {
  const auto* update = stmt->as<core::Update>();
  if (!update)
    return core::map_parts(
        stmt, [](const Expr& expr) { return expr; }, with_few_inventions);
  core::Update narrow = *update;
  for (const Var& target : update->targets) {
    if (!target->type.is(core::Sort::Int) || has_few_values({&target, 1}, few_values)) continue;
    const Number first = core::plainest(target->type).as_number();
    const Expr range =
        core::make(Op::Range, Type::set(Type::integer()), {core::integer(first), core::integer(first + inventions)});
    narrow.relation = core::conjunction(core::relation(Op::In, core::reference(target), range), narrow.relation);
  }
  return core::make(std::move(narrow), stmt->span);
}

/// The state variables that actions with many inputs assign.
std::vector<Var> data_of(const core::Contract& contract) {
  std::vector<Var> data;
  for (const auto& action : contract.actions) {
    if (needs_solver(*action)) std::ranges::copy(core::assigned_variables(action->body), std::back_inserter(data));
  }
  std::erase_if(data, [](const Var& variable) { return variable->role != core::Role::State; });
  return data;
}

bool overlap(std::span<const Var> some, std::span<const Var> others) {
  return std::ranges::find_first_of(some, others) != some.end();
}

/// The actions that assign `data`, each with more inputs that first set the rest of the state to anything.
core::Contract relaxed(core::Contract contract, std::span<const Var> data) {
  contract.internals.clear();
  for (auto& action : contract.actions) {
    Routine free = *action;
    std::vector<Stmt> prelude;
    if (!overlap(core::assigned_variables(action->body), data))
      free.body = core::make(core::Require{core::truth(false)});
    for (const Var& variable : contract.state) {
      if (free.body != action->body || std::ranges::count(data, variable) > 0) continue;
      free.inputs.push_back(std::make_shared<const core::Variable>(
          core::Variable{variable->name, variable->type, core::Role::Input, free.inputs.size()}));
      prelude.push_back(assignment(variable, core::reference(free.inputs.back())));
    }
    action = with_prelude(std::move(free), std::move(prelude));
  }
  return contract;
}

/// The contract in which the actions that assign `data` make the calls of `plan`, in its order, and no others.
core::Contract scripted(core::Contract contract, std::span<const Var> data, const core::Run& plan) {
  const Var made = std::make_shared<const core::Variable>(
      core::Variable{"made", Type::integer(0, plan.steps.size()), core::Role::State, contract.state.size()});
  contract.state.push_back(made);
  contract.initial = core::sequence({assignment(made, core::integer(0)), contract.initial});
  const Stmt count = assignment(made, core::make(Op::Add, Type::integer(), {core::reference(made), core::integer(1)}));
  for (auto& action : contract.actions) {
    if (!overlap(core::assigned_variables(action->body), data)) continue;
    Rows rows;
    std::vector<Expr> turns;
    for (std::size_t i = 0; i < plan.steps.size(); ++i) {
      core::Call call = plan.steps[i].exchange.call;
      if (call.action != action->index) continue;
      call.inputs.resize(action->inputs.size());
      rows.insert(std::move(call.inputs));
      turns.push_back(is(made, Value::number(i)));
    }
    Routine restricted = *action;
    restricted.body = core::sequence({action->body, count});
    const Stmt in_turn = core::make(core::Require{core::disjunction(turns)});
    action = with_prelude(std::move(restricted), {require_one_of(*action, rows), in_turn});
  }
  return contract;
}

}  // namespace

core::Contract narrowed(const core::Contract& contract, std::span<const Number> landmarks, std::size_t most_rows,
                        const Budget& budget) {
  core::Contract narrow = contract;
  narrow.initial = with_few_inventions(contract.initial);
  for (auto* routines : {&narrow.actions, &narrow.internals}) {
    for (auto& routine : *routines) {
      if (!changes_state(*routine)) continue;
      Routine restricted = *routine;
      restricted.body = with_few_inventions(routine->body);
      std::vector<Stmt> prelude;
      if (needs_solver(*routine))
        prelude = {require_one_of(*routine, telling_rows(contract, *routine, landmarks, most_rows, budget))};
      routine = with_prelude(std::move(restricted), std::move(prelude));
    }
  }
  return narrow;
}

void search_narrowed(const core::Contract& contract, const core::Contract& narrow, const Questions& questions,
                     std::size_t most_states, const Budget& budget) {
  std::vector<Question> copies;
  for (const Question* question : questions) copies.emplace_back(question->objective());
  Questions asked;
  for (Question& copy : copies) asked.push_back(&copy);
  Listing{narrow}.search(asked, most_states, budget);
  try {
    eval::Interpreter interpreter{contract, budget};
    for (std::size_t i = 0; i < copies.size(); ++i) {
      if (!copies[i].sighted()) continue;
      Sighting sighting = copies[i].sighting();
      sighting.run.start.resize(contract.state.size());
      for (core::Run::Step& step : sighting.run.steps) step.state.resize(contract.state.size());
      const Objective& objective = copies[i].objective();
      if (objective.kind == Objective::Kind::Callable || confirms(interpreter, objective, sighting).value_or(false)) {
        questions[i]->sight(std::move(sighting));
      }
    }
  } catch (const Exhausted&) {
    // A run that there was no time to confirm is not reported.
  }
}

void search_in_two_parts(const core::Contract& contract, Question& question, const Budget& budget) {
  const Objective& objective = question.objective();
  if (objective.routine) return;
  const bool satisfy = objective.kind == Objective::Kind::Satisfy;
  const std::vector<Var> data = data_of(contract);
  std::vector<Expr> parts = core::conjuncts(satisfy ? objective.condition : core::negation(objective.condition));
  std::erase_if(parts, [&](const Expr& part) { return !overlap(core::free_variables(part), data); });
  if (parts.empty() || std::ranges::all_of(contract.state, [&](const Var& v) { return overlap({&v, 1}, data); }))
    return;

  const core::Contract loose = relaxed(contract, data);
  Question solved{{.condition = core::conjunction(parts)}};
  Unrolling{loose, budget}.search({&solved}, most_solved_calls, budget);
  if (!solved.sighted()) return;
  search_narrowed(contract, scripted(contract, data, solved.sighting().run), {&question}, SpaceOptions{}.most_states,
                  budget);
}

}  // namespace troth::search
