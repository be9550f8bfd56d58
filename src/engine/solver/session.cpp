#include "engine/solver/session.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "engine/solver/encoder.hpp"
#include "engine/solver/game.hpp"
#include "engine/solver/shapes.hpp"
#include "language/model/build.hpp"

namespace troth::solver {

namespace {

// A run that ends early leaves variables without a value, which callers should not have to think of.
void fill_gaps(Session::Context& context, Symbolics& values, std::span<const core::Var> variables) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = Operations{context}.or_plainest(values[i], variables[i]->type);
  }
}

}  // namespace

Session::Session(const Budget& budget, Precision precision) : context_{std::make_unique<Context>(budget, precision)} {}
Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;
Session::~Session() = default;

const Budget& Session::budget() const { return context_->terms.budget(); }
void Session::set_budget(const Budget& budget) { context_->terms.set_budget(budget); }
const Precision& Session::precision() const { return context_->precision; }

std::optional<std::string> Session::bound() const {
  if (!context_->bounded) return std::nullopt;
  return "collections of up to " + count_of(precision().size, "item");
}

Term Session::integer(const Number& n) { return context_->terms.integer(n); }

Symbolic Session::constant(const Value& value, const core::Type& type) {
  return solver::constant(context_->terms, value, type);
}

Symbolics Session::constants(std::span<const Value> values, std::span<const core::Var> variables) {
  Symbolics all;
  for (const Value& value : values) all.push_back(constant(value, variables[all.size()]->type));
  return all;
}

Environment Session::constants(const core::Environment<Value>& environment, std::span<const core::Var> state) {
  Environment converted{constants(environment.state, state)};
  for (const auto& [variable, value] : environment.locals) converted.push(*variable, constant(value, variable->type));
  return converted;
}

Fresh Session::fresh(const core::Type& type) { return solver::fresh(*context_, type); }

Chosen Session::fresh(std::span<const core::Var> variables) {
  Chosen all{.allowed = Term::truth(true)};
  for (const core::Var& variable : variables) {
    const Fresh one = fresh(variable->type);
    all.values.push_back(one.value);
    all.atoms.insert(all.atoms.end(), one.atoms.begin(), one.atoms.end());
    all.exhaustive = all.exhaustive && one.exhaustive;
  }
  return all;
}

Chosen Session::choose(std::span<const core::Var> variables, const core::Expr& condition, Environment& environment) {
  return solver::choose(*context_, variables, condition, environment);
}

Chosen Session::choose(const core::Any& choice, Environment& environment) {
  std::vector<core::Expr> clauses;
  for (const core::Var& variable : choice.variables) {
    solver::bind(environment, *variable, {});
    clauses.push_back(core::relation(core::Op::In, core::reference(variable), choice.domains[clauses.size()]));
  }
  if (choice.condition) clauses.push_back(choice.condition);
  return solver::choose(*context_, choice.variables, core::conjunction(clauses), environment);
}

Chosen Session::any_state(const core::Contract& contract, const core::Expr& given) {
  Environment environment{Symbolics(contract.state.size())};
  const core::Expr invariants = core::invariants_of(contract);
  return suppose(*this, contract.state, given ? core::conjunction(invariants, given) : invariants, environment);
}

Evaluation Session::evaluate(const core::Expr& expr, const Environment& environment, const Environment* before) {
  Environment scratch = environment;
  return Encoder{*context_, scratch, before}.evaluate(expr);
}

Listing Session::items(const core::Expr& domain, const Environment& environment) {
  Environment scratch = environment;
  Encoder encoder{*context_, scratch};
  std::vector<Item> visited = encoder.visit(domain);
  return {std::move(visited), encoder.trouble.fault && !encoder.trouble.cut, encoder.trouble.cut};
}

Execution Session::execute(const core::Stmt& stmt, Environment environment) {
  return play(*this, stmt, std::move(environment)).runs;
}

Execution Session::execute(const core::Routine& routine, Symbolics state, std::span<const Symbolic> inputs) {
  Environment environment{std::move(state)};
  Term typed = Term::truth(true);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    typed &= fits(inputs[i], routine.inputs[i]->type);
    solver::bind(environment, *routine.inputs[i], inputs[i]);
  }
  for (const core::Var& result : routine.results) environment.push(*result, {});
  Execution run = execute(routine.body, std::move(environment));
  for (const core::Var& result : routine.results) run.results.push_back(run.environment[*result]);
  fill_gaps(*context_, run.results, routine.results);
  run.environment.locals.clear();
  if (typed.is_true()) return run;
  for (Term* end : {&run.allowed, &run.fault, &run.cut, &run.blocked}) *end &= typed;
  for (Execution::Breach& breach : run.breaches) breach.when &= typed;
  run.refusal |= !typed;
  run.breaches.push_back({!typed, routine.span});
  return run;
}

Execution Session::start(const core::Contract& contract) {
  Execution run = execute(contract.initial, {Symbolics(contract.state.size())});
  fill_gaps(*context_, run.environment.state, contract.state);
  return run;
}

Answer Session::check(std::span<const Term> conditions, Prefer prefer) {
  if (!precision().proving) return context_->solver.check(conditions, prefer);
  std::vector<Term> all{conditions.begin(), conditions.end()};
  const Terms& terms = context_->terms;
  // These can only serve to instantiate a quantifier, and elsewhere would keep the query from the quickest methods.
  if (std::ranges::any_of(conditions, [](Term condition) { return features_of(condition).quantifiers; })) {
    all.insert(all.end(), terms.finiteness_facts.begin(), terms.finiteness_facts.end());
  }
  if (terms.sizes_read) all.insert(all.end(), terms.size_facts.begin(), terms.size_facts.end());
  std::ranges::copy(context_->witnesses.facts(), std::back_inserter(all));
  return context_->solver.refute(all);
}

std::optional<Model> Session::find(std::span<const Term> conditions, Prefer prefer) {
  Answer answer = check(conditions, prefer);
  if (answer.unknown()) throw Exhausted{answer.reason};
  return answer.sat() ? std::optional{std::move(answer.model)} : std::nullopt;
}

Answer Session::reaches(const TransitionSystem& system) { return context_->solver.reaches(system); }

}  // namespace troth::solver
