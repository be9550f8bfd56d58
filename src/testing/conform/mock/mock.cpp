#include "testing/conform/mock/mock.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "language/model/print.hpp"

namespace troth::conform {

Mock::Mock(const core::Contract& contract, std::uint64_t seed, const Budget& budget)
    : contract_{contract},
      random_{seed},
      tracker_{track::Tracker::guessing(contract, budget)},
      gate_{contract, budget},
      answerer_{contract, random_, budget} {}

std::optional<Failure> Mock::reset() {
  tracker_.reset();
  answerer_.begin();
  return std::nullopt;
}

Reply Mock::call(std::size_t action, std::span<const Value> inputs) {
  const auto belongs = [](const core::Var& input, const Value& value) {
    return derive::belongs(value, input->type.erased());
  };
  if (action >= contract_.actions.size() || !std::ranges::equal(contract_.actions[action]->inputs, inputs, belongs)) {
    throw InputError{"a mock was called with inputs that are not of its action's types"};
  }
  core::Exchange exchange{{action, {inputs.begin(), inputs.end()}}};
  try {
    std::optional<Values> answer = gate_.admits(tracker_, exchange.call) ? choose(exchange.call) : std::nullopt;
    if (answer) exchange.results = std::move(*answer);
    if (answer && tracker_.observe(exchange) == track::Conformance::Allowed) {
      answerer_.remember(exchange);
      answered(exchange);
      return {std::move(exchange.results)};
    }
    if (track::Tracker{tracker_}.observe(exchange) == track::Conformance::Illegal) {
      return object(exchange.call, {Mock::Objection::Kind::Illegal, tracker_.explain(exchange)});
    }
    const std::string message =
        fmt::format("the contract may allow no answer to {}", core::print(contract_, exchange.call));
    return object(exchange.call,
                  {Mock::Objection::Kind::Unanswerable, {message, {contract_.actions[action]->span.label()}}});
  } catch (const Exhausted& exhausted) {
    const std::string message =
        fmt::format("no answer to {} was found: {}", core::print(contract_, exchange.call), exhausted.what());
    return object(exchange.call, {Mock::Objection::Kind::Undecided, {message}});
  }
}

Reply Mock::object(const core::Call& call, const Objection& objection) {
  objected(call, objection);
  std::string message = objection.why.message;
  if (objection.kind == Mock::Objection::Kind::Illegal && !objection.why.labels.empty()) {
    const Location& place = objection.why.labels.front().location;
    const std::size_t indent = std::min(place.text.find_first_not_of(" \t"), place.text.size());
    message += fmt::format(": {}:{}: {}", place.file, place.line, place.text.substr(indent));
  }
  return {{},
          Failure{objection.kind == Mock::Objection::Kind::Illegal ? Failure::Kind::Illegal : Failure::Kind::Error,
                  std::move(message)}};
}

std::optional<Values> RandomMock::choose(const core::Call& call) {
  const Answers found = answers(call, 1);
  return found.allowed.empty() ? std::nullopt : std::optional{random().pick(found.allowed)};
}

// It stands for one system, so when keeping its options open gets costly it may just take one of them.
void RandomMock::answered(const core::Exchange& /*exchange*/) {
  constexpr std::size_t many_states = 32, patience = 4;
  unsettled_ = tracker().is_listed() && tracker().states().size() <= many_states ? 0 : unsettled_ + 1;
  if (unsettled_ < (tracker().is_listed() ? 1 : patience)) return;
  unsettled_ = 0;
  try {
    tracker().resume(interpreter_.settle({random().pick(tracker().states())}));
  } catch (const eval::Unlisted&) {
    // Even one state leads to too many, so the formula stays.
  }
}

}  // namespace troth::conform
