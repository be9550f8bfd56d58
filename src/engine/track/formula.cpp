#include "engine/track/formula.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace troth::track {
namespace {

using namespace solver;

constexpr std::size_t first_size = 4;
constexpr std::size_t max_size = 64;
constexpr std::size_t max_deferred = 4096;
constexpr std::size_t short_past = 4;
constexpr Seconds time_for_a_step{10};
constexpr Seconds time_for_a_proof{2};

Precision sized(std::size_t size) { return {.size = size, .unroll = 4 * size}; }

}  // namespace

Formula::Formula(const core::Contract& contract, const Budget& budget, Rigour rigour, std::vector<core::State> states,
                 core::Expr given)
    : contract_{&contract}, budget_{budget}, rigour_{rigour}, origin_{std::move(states)}, given_{std::move(given)} {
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

std::optional<Model> Formula::look_for(const Question& question) {
  for (bool first = true;; first = false) {
    catch_up();
    const auto [real, cut] = question.of(*this);
    if (auto model = find(real, question.prefer)) return model;
    if (covers(cut) || (first && rules_out(question))) return {};
    widen(question);
  }
}

std::optional<Model> Formula::suspect(const Question& question) {
  if (rigour_ == Rigour::Proves) return look_for(question);
  catch_up();
  const auto [real, cut] = question.of(*this);
  auto model = find(real, question.prefer);
  guessed_ = guessed_ || (!model && !covers(cut));
  return model;
}

bool Formula::rules_out(const Question& question) const {
  const auto proves = [&](Formula wider) {
    try {
      wider.budget_ = budget_.by_default(time_for_a_proof).at_most(budget_.remaining() / 3);
      wider.rebuild({.proving = true});
      wider.catch_up();
      const auto [real, cut] = question.of(wider);
      return wider.complete_ && !wider.find(real || cut);
    } catch (const Exhausted&) {
      return false;
    }
  };
  // Much is ruled out in any state at all, and that costs the same however long the past is.
  const auto anywhere = [&] {
    Formula pastless{*this};
    pastless.history_.clear();
    pastless.forgetful_ = true;
    return pastless;
  };
  return (history_.size() > short_past && proves(anywhere())) || proves(*this);
}

void Formula::widen(const Question& question) {
  const std::size_t size = session_->precision().size;
  if (forgetful_) {
    throw Exhausted{fmt::format("{}, but the unknown start allows too many states to keep", question.if_open)};
  }
  if (size >= max_size) {
    throw Exhausted{fmt::format("{}, but only {} were tried", question.if_open,
                                session_->bound().value_or("runs of a bounded length"))};
  }
  rebuild(sized(4 * size));
}

Evaluation Formula::evaluate(const core::Expr& condition, Locals locals) {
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
  const bool proving = session_->precision().proving;
  Drift drifted = proving && restless_ ? Drift{.complete = false} : drift(*session_, *contract_, state_, facts_);
  restless_ = restless_ || !drifted.complete;
  if (proving && !drifted.complete) {
    if (trends_.empty()) trends_ = trends_of(*contract_, budget_);
    drifted = drift_along(trends_, *session_, state_);
  }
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

Formula::Question Formula::aborts(const core::Call& call, Prefer prefer) {
  const auto of = [&call](Formula& formula) {
    const Execution execution = formula.execute(call);
    return Possibility{execution.refusal || execution.fault, execution.cut};
  };
  return {"no state makes the call illegal", of, prefer};
}

Formula::Question Formula::answers_with(const core::Exchange& exchange) {
  const auto of = [&exchange](Formula& formula) {
    const Execution execution = formula.execute(exchange.call);
    return Possibility{formula.answered(execution, exchange), execution.cut};
  };
  return {"no state explains the answer", of};
}

Conformance Formula::observe(const core::Exchange& exchange, Doubt doubt) {
  if (doubt == Doubt::BlamesCaller && suspect(aborts(exchange.call))) return Conformance::Illegal;
  if (look_for(answers_with(exchange))) {
    history_.push_back(exchange);
    return Conformance::Allowed;
  }
  const bool refused = doubt == Doubt::ExcusesCaller && !find(!may_abort(execute(exchange.call)));
  return refused ? Conformance::Illegal : Conformance::Forbidden;
}

std::optional<core::State> Formula::refusing_state(const core::Call& call) {
  const auto model = suspect(aborts(call, Prefer::Small));
  return model ? std::optional{model->values(state_)} : std::nullopt;
}

bool Formula::enabled(const core::Call& call) {
  if (suspect(aborts(call))) return false;
  const Execution execution = execute(call);
  if (rigour_ == Rigour::Guesses && find(execution.cut)) return false;
  if (!find(has_no_answer(execution))) return true;
  if (execution.exhaustive || rigour_ == Rigour::Guesses) return false;
  // The answer may be a larger collection than was written down.
  if (!look_for(answers_with({call}))) return false;
  if (!find(has_no_answer(execute(call)))) return true;
  throw Exhausted{
      fmt::format("the call may have no answer, but only {} were tried", session_->bound().value_or("some"))};
}

void Formula::enumerate(Term condition, const Symbolics& wanted, std::span<const core::Var> variables, std::size_t most,
                        std::vector<Values>& found) {
  while (found.size() < most) {
    const auto model = find(condition);
    if (!model) break;
    condition &= !equal(wanted, session_->constants(found.emplace_back(model->values(wanted)), variables));
  }
}

std::vector<Values> Formula::answers(const core::Call& call, std::size_t most) {
  const std::vector<core::Var>& results = contract_->actions[call.action]->results;
  std::vector<Values> found;
  const auto is_new = [&](Formula& formula, const Execution& execution) {
    Term other = execution.allowed;
    for (const Values& known : found) other &= !equal(execution.results, formula.session_->constants(known, results));
    return other;
  };
  const auto another = [&](Formula& formula) {
    const Execution execution = formula.execute(call);
    return Possibility{is_new(formula, execution), execution.cut};
  };
  catch_up();
  for (bool open = true; open;) {
    const Execution execution = execute(call);
    enumerate(is_new(*this, execution), execution.results, results, most, found);
    open = found.size() < most && !covers(execution.cut) && suspect({"no other answer is allowed", another});
  }
  std::ranges::sort(found);
  return found;
}

bool Formula::always(const core::Expr& condition, Locals locals) {
  const auto fails = [&](Formula& formula) {
    const Evaluation verdict = formula.evaluate(condition, locals);
    return Possibility{!verdict.cut && !verdict.holds(), verdict.cut};
  };
  return !suspect({"no state breaks the condition", fails});
}

bool Formula::possibly(const core::Expr& condition, Locals locals) {
  const auto holds = [&](Formula& formula) {
    const Evaluation verdict = formula.evaluate(condition, locals);
    return Possibility{verdict.holds(), verdict.cut};
  };
  return look_for({"no state meets the condition", holds}).has_value();
}

std::pair<std::vector<core::State>, bool> Formula::list(std::size_t most) {
  catch_up();
  std::vector<core::State> states;
  enumerate(Term::truth(true), state_, contract_->state, most, states);
  std::ranges::sort(states);
  const bool all = states.size() < most && is_exact();
  return {std::move(states), all};
}

}  // namespace troth::track
