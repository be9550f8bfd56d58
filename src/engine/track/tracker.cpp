#include "engine/track/tracker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <set>

#include "engine/track/blame.hpp"
#include "engine/track/formula.hpp"
#include "language/model/print.hpp"

namespace troth::track {
namespace {

using core::State;

/// A formula that leaves fewer states than this becomes a list again.
constexpr std::size_t few_states = 4;
/// Copying a state with a collection longer than this costs more than keeping a journal.
constexpr std::size_t large_collection = 32;

std::size_t largest_collection(const State& state) {
  std::size_t largest = 0;
  for (const Value& value : state) largest = std::max(largest, value.size());
  return largest;
}

std::vector<State> states_of(eval::Response response) {
  std::vector<State> states;
  for (eval::Outcome& outcome : response.outcomes) states.push_back(std::move(outcome.state));
  return states;
}

bool holds(eval::Evaluator& evaluator, const core::Expr& condition, const State& state, Locals locals) {
  eval::Environment environment{state, {locals.begin(), locals.end()}};
  return evaluator.holds(condition, environment);
}

}  // namespace

struct Tracker::Engines {
  const core::Contract& contract;
  Budget budget;
  Rigour rigour;
  eval::Interpreter interpreter;
  std::vector<State> start{};
  std::shared_ptr<Formula> start_formula{};

  /// Whether the call is illegal in this state, also for answers other than the one that was seen.
  bool refuses(const core::Call& call, const State& state) {
    try {
      return !interpreter.respond(call, state).legal();
    } catch (const eval::Unlisted&) {
      return Formula{contract, budget, Rigour::Guesses, {state}}.refusing_state(call).has_value();
    }
  }
};

Tracker::Tracker(const core::Contract& contract, const Budget& budget, const core::Expr& given)
    : Tracker{contract, budget, given, Rigour::Proves} {}

Tracker Tracker::guessing(const core::Contract& contract, const Budget& budget) {
  return {contract, budget, {}, Rigour::Guesses};
}

Tracker::Tracker(const core::Contract& contract, const Budget& budget, const core::Expr& given, Rigour rigour)
    : engines_{new Engines{contract, budget, rigour, eval::Interpreter{contract, budget, max_listed}}} {
  eval::Interpreter& interpreter = engines_->interpreter;
  try {
    if (given) {
      states_ = interpreter.settle(eval::states_where(interpreter.evaluator(), contract, given, max_listed));
    } else if (eval::Response first = interpreter.start(); first.legal()) {
      states_ = interpreter.settle(states_of(std::move(first)));
    } else {
      const eval::Breach& breach = first.refusal ? *first.refusal : *first.fault;
      throw InputError{
          std::vector{Diagnostic{"the contract's initialisation aborts", {breach.span.label(breach.reason)}}}};
    }
  } catch (const eval::Unlisted&) {
    adopt(std::make_shared<Formula>(contract, budget, rigour, std::vector<State>{}, given));
  }
  if (states_.empty()) {
    throw InputError{given ? "no state satisfies this and the invariants" : "the contract allows no first state",
                     (given ? given->span : contract.initial->span).location()};
  }
  engines_->start = states_;
  engines_->start_formula = formula_;
}

void Tracker::reset() {
  resume(engines_->start);
  formula_ = engines_->start_formula;
  sure_ = true;
}

void Tracker::resume(std::vector<State> states) {
  states_ = std::move(states);
  formula_.reset();
  journal_.clear();
}

std::shared_ptr<Formula> Tracker::as_formula() const {
  if (!formula_) return std::make_shared<Formula>(engines_->contract, engines_->budget, engines_->rigour, states_);
  return formula_.use_count() == 1 ? formula_ : std::make_shared<Formula>(*formula_);
}

template <class Question>
auto Tracker::ask(const Question& question) {
  const std::shared_ptr<Formula> formula = as_formula();
  auto answer = question(*formula);
  sure_ = sure_ && !formula->has_guessed();
  return answer;
}

void Tracker::adopt(std::shared_ptr<Formula> formula) {
  // A formula that has stayed one for long is asked less and less often whether it has shrunk.
  const std::size_t age = formula->length();
  auto [states, all] = formula->list(age < 8 || std::has_single_bit(age) || age % 64 == 0 ? few_states : 1);
  resume(std::move(states));
  if (!all) formula_ = std::move(formula);
}

Conformance Tracker::observe(const core::Exchange& exchange, Doubt doubt) {
  if (is_listed()) {
    try {
      const bool in_place = states_.size() == 1 && engines_->contract.internals.empty() &&
                            largest_collection(states_.front()) > large_collection;
      return in_place && observe_in_place(exchange) ? Conformance::Allowed : observe_listed(exchange, doubt);
    } catch (const eval::Unlisted&) {
      // The formula takes over.
    }
  }
  std::shared_ptr<Formula> formula = as_formula();
  if (!is_listed() && doubt == Doubt::ExcusesCaller && explains_by_sample(exchange)) {
    formula->defer(exchange, states_);
    formula_ = std::move(formula);
    return Conformance::Allowed;
  }
  const Conformance conformance = formula->observe(exchange, doubt);
  sure_ = sure_ && !formula->has_guessed();
  if (conformance == Conformance::Allowed) adopt(std::move(formula));
  return conformance;
}

Conformance Tracker::observe_listed(const core::Exchange& exchange, Doubt doubt) {
  eval::Interpreter& interpreter = engines_->interpreter;
  journal_.clear();
  std::vector<State> next;
  for (const State& state : states_) {
    eval::Response response = interpreter.respond(exchange.call, state, exchange.results);
    if (!response.legal()) {
      if (doubt == Doubt::BlamesCaller) return Conformance::Illegal;
      continue;
    }
    for (eval::Outcome& outcome : response.outcomes) next.push_back(std::move(outcome.state));
    if (next.size() > 16 * max_listed) throw eval::Unlisted{"there are too many states to list"};
  }
  if (next.empty()) {
    const auto refuses = [&](const State& state) { return engines_->refuses(exchange.call, state); };
    const bool illegal =
        doubt == Doubt::BlamesCaller ? std::ranges::any_of(states_, refuses) : std::ranges::all_of(states_, refuses);
    return illegal ? Conformance::Illegal : Conformance::Forbidden;
  }
  next = interpreter.settle(std::move(next));
  if (next.size() > max_listed) throw eval::Unlisted{"there are too many states to list"};
  states_ = std::move(next);
  return Conformance::Allowed;
}

// One state that explains the answer is proof enough, and costs no query.
bool Tracker::explains_by_sample(const core::Exchange& exchange) {
  try {
    eval::Response response = engines_->interpreter.respond(exchange.call, states_.front(), exchange.results);
    if (!response.enabled()) return false;
    states_ = {std::move(response.outcomes.front().state)};
    return true;
  } catch (const eval::Unlisted&) {
    return false;
  }
}

bool Tracker::observe_in_place(const core::Exchange& exchange) {
  eval::Interpreter& interpreter = engines_->interpreter;
  State& state = states_.front();
  // A checkpoint costs one copy of the state, so the larger the state, the longer the journal may grow.
  if (journal_.empty() || journal_.size() > largest_collection(state)) {
    checkpoint_ = state;
    journal_.clear();
  }
  const auto restore = [&] {
    eval::Interpreter unhurried{engines_->contract, Budget{}, max_listed};
    state = checkpoint_;
    for (const auto& [call, results] : journal_)
      state = std::move(unhurried.respond(call, std::move(state), results).outcomes.front().state);
  };
  try {
    eval::Response response = interpreter.respond(exchange.call, std::move(state), exchange.results);
    if (response.legal() && response.outcomes.size() == 1) {
      state = std::move(response.outcomes.front().state);
      journal_.push_back(exchange);
      return true;
    }
  } catch (const Exhausted&) {
    // The slow way meets this again, with the state intact.
  }
  restore();
  return false;
}

bool Tracker::enabled(const core::Call& call) {
  if (is_listed()) {
    try {
      return std::ranges::all_of(
          states_, [&](const State& state) { return engines_->interpreter.respond(call, state).enabled(); });
    } catch (const eval::Unlisted&) {
      // The formula takes over.
    }
  }
  return ask([&](Formula& formula) { return formula.enabled(call); });
}

std::vector<Values> Tracker::answers(const core::Call& call, std::size_t most) {
  if (is_listed()) {
    try {
      std::set<Values> found;
      for (const State& state : states_) {
        for (eval::Outcome& outcome : engines_->interpreter.respond(call, state).outcomes)
          found.insert(std::move(outcome.results));
      }
      return {found.begin(), std::next(found.begin(), static_cast<std::ptrdiff_t>(std::min(most, found.size())))};
    } catch (const eval::Unlisted&) {
      // The formula takes over.
    }
  }
  return ask([&](Formula& formula) { return formula.answers(call, most); });
}

bool Tracker::always(const core::Expr& condition, Locals locals) {
  if (const auto broken = somewhere(condition, locals, false)) return !*broken;
  return ask([&](Formula& formula) { return formula.always(condition, locals); });
}

bool Tracker::possibly(const core::Expr& condition, Locals locals) {
  if (const auto met = somewhere(condition, locals, true)) return *met;
  return as_formula()->possibly(condition, locals);
}

std::optional<bool> Tracker::somewhere(const core::Expr& condition, Locals locals, bool wanted) {
  try {
    const auto fits = [&](const State& state) {
      return holds(engines_->interpreter.evaluator(), condition, state, locals) == wanted;
    };
    if (const bool found = std::ranges::any_of(states_, fits); found || is_listed()) return found;
  } catch (const eval::Unlisted&) {
    // The formula takes over.
  }
  return {};
}

Diagnostic Tracker::explain(const core::Exchange& exchange, Doubt doubt) {
  const core::Contract& contract = engines_->contract;
  const core::Routine& action = *contract.actions[exchange.call.action];
  const std::string call = core::print(contract, exchange.call);
  Diagnostic why;
  State state = states_.front();
  if (Tracker{*this}.observe(exchange, doubt) == Conformance::Illegal) {
    const auto refusing =
        std::ranges::find_if(states_, [&](const State& s) { return engines_->refuses(exchange.call, s); });
    state = refusing != states_.end() ? *refusing : as_formula()->refusing_state(exchange.call).value_or(state);
    why.message = fmt::format("{} is not a legal call here", call);
    why.labels.push_back(blame_call(engines_->interpreter, exchange, state));
  } else {
    why.message = fmt::format("{} answered {}, which the contract does not allow", call,
                              core::print_results(action, exchange.results));
    why.labels.push_back(blame_answer(engines_->interpreter, exchange, state));
    try {
      const std::string allowed = describe_answers(action, answers(exchange.call, answers_shown + 1));
      why.notes.push_back("the contract allows " + allowed);
      if (action.results.empty()) why.message = fmt::format("{} returned, but the contract allows it no answer", call);
    } catch (const Exhausted&) {
      // The clause and the state must do.
    }
  }
  if (!contract.state.empty()) {
    const bool certain = is_listed() && states_.size() == 1;
    why.notes.insert(why.notes.begin(), fmt::format("the state before it {} {}", certain ? "is" : "may be",
                                                    core::print_bindings(contract.state, state)));
  }
  return why;
}

}  // namespace troth::track
