#include "testing/mutate/stepper.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/graph.hpp"

namespace troth::mutation {

std::size_t hash_of(const States& states) {
  std::size_t seed = states.size();
  for (const core::State& state : states) seed = seed * 31 + HashValues{}(state);
  return seed;
}

Stepper::Stepper(const core::Contract& contract, const Budget& budget, std::size_t most, const Samples* samples)
    : interpreter_{contract, budget, most},
      initial_{.kind = core::Routine::Kind::Contract, .body = contract.initial},
      samples_{samples} {}

eval::Response Stepper::respond(const core::Routine& routine, const core::State& state, const Values& inputs) {
  if (!confined_.contains(&routine)) {
    try {
      return interpreter_.respond(routine, state, inputs);
    } catch (const eval::Unlisted&) {
      if (samples_ == nullptr) throw;
      confined_[&routine] = {samples_->confined(routine, Samples::Numbers::Distinctive),
                             samples_->confined(routine, Samples::Numbers::Plain)};
    }
  }
  eval::Response response = interpreter_.respond(*confined_[&routine][0], state, inputs);
  return !response.legal() || !response.outcomes.empty() ? response
                                                         : interpreter_.respond(*confined_[&routine][1], state, inputs);
}

States Stepper::start() {
  States states;
  for (eval::Outcome& outcome : respond(initial_, core::State(interpreter_.contract().state.size()), {}).outcomes) {
    states.push_back(std::move(outcome.state));
  }
  return interpreter_.settle(std::move(states));
}

Replies Stepper::call(const States& states, const core::Call& call) {
  const core::Contract& contract = interpreter_.contract();
  Replies replies;
  for (const core::State& state : states) {
    eval::Response response = respond(*contract.actions[call.action], state, call.inputs);
    replies.crashes = replies.crashes || !response.enabled();
    work_ += std::max<std::size_t>(response.outcomes.size(), 1);
    for (eval::Outcome& outcome : response.outcomes) replies.next[outcome.results].push_back(std::move(outcome.state));
  }
  for (auto& [results, next] : replies.next) {
    if (contract.internals.empty()) {
      next = interpreter_.settle(std::move(next));
      continue;
    }
    const auto [known, is_new] = settled_.try_emplace(next);
    if (is_new) known->second = interpreter_.settle(std::move(next));
    next = known->second;
    work_ += next.size();
  }
  return replies;
}

States Stepper::after(const States& states, const core::Exchange& exchange) {
  States next;
  for (const core::State& state : states) {
    for (eval::Outcome& outcome : interpreter_.respond(exchange.call, state, exchange.results).outcomes) {
      next.push_back(std::move(outcome.state));
    }
  }
  return interpreter_.settle(std::move(next));
}

States Stepper::at_rest(States states) {
  std::erase_if(states, [&](const core::State& state) {
    return std::ranges::any_of(interpreter_.contract().internals, [&](const auto& internal) {
      return internal->fair && std::ranges::any_of(interpreter_.successors(*internal, state),
                                                   [&](const core::State& next) { return next != state; });
    });
  });
  return states;
}

bool Stepper::can_circle(const States& states) {
  std::vector<Arc> arcs;
  for (std::size_t from = 0; from < states.size(); ++from) {
    for (const auto& internal : interpreter_.contract().internals) {
      for (const core::State& next : interpreter_.successors(*internal, states[from])) {
        arcs.emplace_back(from, std::ranges::lower_bound(states, next) - states.begin());
      }
    }
  }
  const std::vector<std::size_t> component = components_of(states.size(), arcs);
  return std::ranges::any_of(
      arcs, [&](const Arc& arc) { return arc.first != arc.second && component[arc.first] == component[arc.second]; });
}

}  // namespace troth::mutation
