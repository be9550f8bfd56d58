#include "engine/track/formula.hpp"

#include <algorithm>

#include "engine/track/drift.hpp"

namespace troth::track {
namespace {

using namespace solver;

constexpr std::size_t first_size = 4;
constexpr std::size_t max_size = 64;
constexpr std::size_t max_deferred = 4096;
constexpr Seconds time_for_a_step{10};
constexpr Seconds time_for_a_proof{2};

Precision sized(std::size_t size) { return {.size = size, .unroll = 4 * size}; }

}  // namespace

Formula::Formula(const core::Contract& contract, const Budget& budget, std::vector<core::State> states,
                 core::Expr given)
    : contract_{&contract}, budget_{budget}, origin_{std::move(states)}, given_{std::move(given)} {
  rebuild(sized(first_size));
}

void Formula::rebuild(Precision precision) {
  session_ = std::make_shared<Session>(budget_.by_default(time_for_a_step), precision);
  written_ = 0;
  complete_ = true;
  facts_.clear();
  if (forgetful_ && precision.proving) {
    state_ = session_->fresh(contract_->state).values;
  } else if (!origin_.empty()) {
    const Term which = session_->fresh(core::Type::integer(0, origin_.size() - 1)).value.term();
    state_ = session_->constants(origin_.front(), contract_->state);
    for (std::size_t i = 1; i < origin_.size(); ++i) {
      state_ = ite(equal(which, session_->integer(i)), session_->constants(origin_[i], contract_->state), state_);
    }
  } else if (given_) {
    Chosen start = session_->any_state(*contract_, given_);
    complete_ = !find(start.cut);
    facts_.push_back(start.allowed);
    state_ = std::move(start.values);
    settle();
  } else {
    advance(session_->start(*contract_), {});
  }
}

void Formula::catch_up() {
  session_->set_budget(budget_.by_default(time_for_a_step));
  for (; written_ < history_.size(); ++written_) advance(execute(history_[written_].call), history_[written_]);
}

void Formula::defer(const core::Exchange& exchange, const std::vector<core::State>& some) {
  history_.push_back(exchange);
  if (history_.size() - written_ < max_deferred) return;
  origin_ = some;
  forgetful_ = true;
  history_.clear();
  rebuild(sized(first_size));
}

bool Formula::rules_out(const std::function<Term(Formula&)>& build) const {
  try {
    Formula wider = *this;
    wider.budget_ = budget_.at_most(time_for_a_proof);
    wider.rebuild({.proving = true});
    wider.catch_up();
    return wider.complete_ && !wider.find(build(wider));
  } catch (const Exhausted&) {
    return false;
  }
}

void Formula::widen() {
  const std::size_t size = session_->precision().size;
  if (forgetful_)
    throw Exhausted{"no state that was kept explains the answer, but the unknown start allows too many to keep"};
  if (size >= max_size) {
    throw Exhausted{"no state explains the answer, but only " + session_->bound().value_or("runs of a bounded length") +
                    " were tried"};
  }
  rebuild(sized(4 * size));
}

Evaluation Formula::evaluate(const core::Expr& condition, Locals locals) {
  catch_up();
  Environment environment{state_};
  for (const auto& [variable, value] : locals) environment.push(*variable, session_->constant(value, variable->type));
  return session_->evaluate(condition, environment);
}

Execution Formula::execute(const core::Call& call) {
  const core::Routine& action = *contract_->actions[call.action];
  return session_->execute(action, state_, session_->constants(call.inputs, action.inputs));
}

Term Formula::answered(const Execution& execution, const core::Exchange& exchange) {
  Term matches = execution.allowed;
  for (std::size_t i = 0; i < exchange.results.size(); ++i) {
    const core::Type& type = contract_->actions[exchange.call.action]->results[i]->type;
    if (exchange.results[i].defined())
      matches &= equal(execution.results[i], session_->constant(exchange.results[i], type));
  }
  return matches;
}

void Formula::advance(const Execution& execution, const core::Exchange& exchange) {
  complete_ = complete_ && !find(execution.cut);
  facts_.push_back(answered(execution, exchange));
  state_ = execution.state();
  settle();
}

void Formula::settle() {
  Drift drifted = drift(*session_, *contract_, state_, facts_);
  complete_ = complete_ && drifted.complete;
  if (!drifted.allowed.is_true()) facts_.push_back(drifted.allowed);
  state_ = std::move(drifted.state);
}

std::optional<Model> Formula::find(Term condition, Prefer prefer) {
  if (condition.is_false()) return {};
  std::vector<Term> query = facts_;
  query.push_back(condition);
  return session_->find(query, prefer);
}

Conformance Formula::observe(const core::Exchange& exchange, Doubt doubt) {
  const auto may_answer = [&](Formula& wider) {
    const Execution execution = wider.execute(exchange.call);
    return wider.answered(execution, exchange) || execution.cut;
  };
  for (bool first = true;; first = false) {
    catch_up();
    const Execution execution = execute(exchange.call);
    const Term illegal = execution.refusal || execution.fault;
    if (doubt == Doubt::BlamesCaller && find(illegal)) return Conformance::Illegal;
    if (find(answered(execution, exchange))) {
      history_.push_back(exchange);
      return Conformance::Allowed;
    }
    if ((is_exact() && !find(execution.cut)) || (first && rules_out(may_answer))) {
      const bool refused = doubt == Doubt::ExcusesCaller && !find(!may_abort(execution));
      return refused ? Conformance::Illegal : Conformance::Forbidden;
    }
    widen();
  }
}

std::optional<core::State> Formula::refusing_state(const core::Call& call) {
  catch_up();
  const Execution execution = execute(call);
  const auto model = find(execution.refusal || execution.fault, Prefer::Small);
  return model ? std::optional{model->values(state_)} : std::nullopt;
}

bool Formula::enabled(const core::Call& call) {
  catch_up();
  const Execution execution = execute(call);
  const auto trouble = find(execution.refusal || execution.fault || execution.cut);
  stopped_short_ = stopped_short_ || (trouble && trouble->holds(execution.cut));
  return !trouble && !find(has_no_answer(execution));
}

std::vector<Values> Formula::enumerate(Term condition, const Symbolics& wanted, std::span<const core::Var> variables,
                                       std::size_t most) {
  std::vector<Values> found;
  while (found.size() < most) {
    const auto model = find(condition);
    if (!model) break;
    condition &= !equal(wanted, session_->constants(found.emplace_back(model->values(wanted)), variables));
  }
  std::ranges::sort(found);
  return found;
}

std::vector<Values> Formula::answers(const core::Call& call, std::size_t most) {
  catch_up();
  const Execution execution = execute(call);
  stopped_short_ = stopped_short_ || find(execution.cut);
  return enumerate(execution.allowed, execution.results, contract_->actions[call.action]->results, most);
}

bool Formula::always(const core::Expr& condition, Locals locals) {
  const Evaluation verdict = evaluate(condition, locals);
  if (find(!verdict.cut && !verdict.holds())) return false;
  if (find(verdict.cut)) throw Exhausted{"a recursion went deeper than the solver follows it"};
  return true;
}

bool Formula::possibly(const core::Expr& condition, Locals locals) {
  const auto may_hold = [&](Formula& wider) {
    const Evaluation verdict = wider.evaluate(condition, locals);
    return verdict.holds() || verdict.cut;
  };
  for (bool first = true;; first = false) {
    const Evaluation verdict = evaluate(condition, locals);
    if (find(verdict.holds())) return true;
    if ((is_exact() && !find(verdict.cut)) || (first && rules_out(may_hold))) return false;
    widen();
  }
}

bool Formula::is_surely_legal(const core::Call& call) {
  const auto may_be_illegal = [&](Formula& formula) {
    const Execution execution = formula.execute(call);
    return execution.refusal || execution.fault || execution.cut;
  };
  catch_up();
  return (!find(may_be_illegal(*this)) && is_exact()) || rules_out(may_be_illegal);
}

std::pair<std::vector<core::State>, bool> Formula::list(std::size_t most) {
  catch_up();
  std::vector<core::State> states = enumerate(Term::truth(true), state_, contract_->state, most);
  const bool all = states.size() < most && is_exact();
  return {std::move(states), all};
}

}  // namespace troth::track
