#include "testing/conform/referee.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "base/text.hpp"
#include "language/model/print.hpp"
#include "testing/conform/inputs/parts.hpp"

namespace troth::conform {
namespace {

using track::Conformance;

constexpr Seconds time_to_confirm{1};
// Strain is the work of tracking, in states visited. A few states cost nothing, and a formula as much as many.
constexpr std::size_t few_states = 48, formula_strain = 400, max_strain = 8'000;

/// What is wrong with results that come straight from a `System`, where no decoder has checked them.
std::optional<Failure> malformed(const core::Routine& action, const Values& results) {
  if (results.size() != action.results.size()) {
    return Failure{Failure::Kind::Malformed, fmt::format("{} has {}, but the system gave {}", action.name,
                                                         count_of(action.results.size(), "result"), results.size())};
  }
  for (std::size_t i = 0; i < results.size(); ++i) {
    const core::Variable& result = *action.results[i];
    if (derive::belongs(results[i], result.type)) continue;
    const bool is_number = results[i].kind() == Value::Kind::Number;
    return Failure{Failure::Kind::Malformed,
                   fmt::format("the result {} must be in {}, but is {}", result.name, core::print(result.type),
                               is_number ? results[i].as_number().str() : "not")};
  }
  return std::nullopt;
}

}  // namespace

Failure thrown() {
  try {
    throw;
  } catch (const InputError&) {
    throw;
  } catch (const InternalError&) {
    throw;
  } catch (const Exhausted&) {
    throw;
  } catch (const std::exception& error) {
    return Failure{Failure::Kind::Error, error.what()};
  } catch (...) {
    return Failure{Failure::Kind::Error, "it threw something that is no std::exception"};
  }
}

Referee::Referee(const core::Contract& contract, System& system, const Budget& budget)
    : contract_{contract},
      system_{system},
      budget_{budget},
      tracker_{track::Tracker::guessing(contract, budget)},
      gate_{contract, budget},
      calls_by_action_(contract.actions.size()) {}

bool Referee::reset() {
  budget_.check();
  defect_.reset();
  std::optional<Failure> failure;
  try {
    failure = system_.reset();
  } catch (...) {
    failure = thrown();
  }
  if (failure) defect_ = {Defect::Occasion::Reset, history_, {}, std::move(failure)};
  history_.clear();
  tracker_.reset();
  strain_ = 0;
  return live_ = !defect_;
}

bool Referee::accepts(const core::Call& call) const {
  const auto fits = [](const core::Var& input, const Value& value) { return input->type.admits(value); };
  return std::ranges::equal(contract_.actions[call.action]->inputs, call.inputs, fits) &&
         system_.accepts(call.action, call.inputs);
}

bool Referee::admits(const core::Call& call) {
  try {
    return accepts(call) && gate_.admits(tracker_, call);
  } catch (const Exhausted&) {
    budget_.check();
    strain_ += max_strain / 2;
    return false;
  }
}

bool Referee::play(core::Call call) {
  Reply reply = ask(call);
  if (!reply.failure) reply.failure = malformed(*contract_.actions[call.action], reply.results);
  core::Exchange exchange{std::move(call), reply.failure ? Values{} : std::move(reply.results)};
  try {
    const bool broken = reply.failure || gate_.rules_out(tracker_, exchange);
    const Conformance conformance = broken ? Conformance::Forbidden : tracker_.observe(exchange);
    if (conformance != Conformance::Allowed) {
      if (conformance == Conformance::Forbidden && is_owed(exchange.call)) {
        defect_ = {Defect::Occasion::Call, history_, std::move(exchange), std::move(reply.failure)};
      } else {
        unsound_ = std::move(exchange.call);
      }
      return live_ = false;
    }
  } catch (const Exhausted& exhausted) {
    budget_.check();
    undecided_ = fmt::format("the answer to {} could not be judged: {}", core::print(contract_, exchange.call),
                             exhausted.what());
    return live_ = false;
  }
  history_.push_back(std::move(exchange));
  const std::size_t states = tracker_.is_listed() ? tracker_.states().size() : formula_strain;
  if (states > few_states) strain_ += states;
  return true;
}

void Referee::misuse(core::Call call) {
  std::optional<Failure> failure = accepts(call) ? ask(call).failure : std::nullopt;
  if (failure && (failure->kind == Failure::Kind::Crash || failure->kind == Failure::Kind::Hang)) {
    defect_ = {Defect::Occasion::Misuse, history_, {std::move(call)}, std::move(failure)};
  }
  live_ = false;
}

bool Referee::is_strained() const { return strain_ >= max_strain; }

Reply Referee::ask(const core::Call& call) {
  if (++calls_ % 256 == 0) budget_.check();
  ++calls_by_action_[call.action];
  try {
    return system_.call(call.action, call.inputs);
  } catch (...) {
    return {{}, thrown()};
  }
}

// The gate looked only at the `require`s and the tracker may have guessed, so the system may yet be blameless.
bool Referee::is_owed(const core::Call& call) {
  if (!tracker_.is_sure()) {
    track::Tracker strict{contract_, budget_};
    const auto is_allowed = [&](const core::Exchange& made) { return strict.observe(made) == Conformance::Allowed; };
    return std::ranges::all_of(history_, is_allowed) && strict.enabled(call);
  }
  if (!tracker_.is_listed() || too_hard_) return true;
  try {
    track::Tracker quick{contract_, budget_.at_most(time_to_confirm)};
    quick.resume(tracker_.states());
    return quick.enabled(call);
  } catch (const Exhausted&) {
    // No `require` is broken, and whether or not some answer is allowed, the system gave none that is.
    return too_hard_ = true;
  }
}

}  // namespace troth::conform
