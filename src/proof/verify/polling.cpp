#include "proof/verify/polling.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "base/graph.hpp"

namespace troth::verify {
namespace {

/// A fair internal step with given inputs.
using Duty = std::pair<std::size_t, Values>;

class Poller {
 public:
  Poller(eval::Interpreter& interpreter, std::size_t most) : interpreter_{interpreter}, most_{most} {}

  std::size_t visit(Polling::Node node) {
    const auto [known, added] = index_.emplace(node.state, polling.nodes.size());
    if (added) polling.nodes.push_back(std::move(node));
    if (polling.nodes.size() > most_) throw eval::Unlisted{"polling leads to too many states to list"};
    return known->second;
  }

  void call(std::size_t from, const core::Call& call, const std::function<bool(const Values&)>& matches) {
    eval::Response response = interpreter_.respond(call, polling.nodes[from].state);
    if (!response.legal() && !polling.illegal) polling.illegal = from;
    if (response.legal() && response.outcomes.empty() && !polling.unanswered) polling.unanswered = from;
    for (eval::Outcome& outcome : response.outcomes) {
      if (matches(outcome.results)) {
        polling.exits.push_back({from, std::move(outcome)});
      } else {
        edges_.emplace_back(from, visit({outcome.state, from, outcome.results}));
        misses_.emplace_back(edges_.back(), std::move(outcome));
      }
    }
  }

  void drift(std::size_t from, const core::Routine& internal) {
    const core::State state = polling.nodes[from].state;
    for (Values& inputs : eval::candidate_inputs(interpreter_.evaluator(), internal, state, most_)) {
      eval::Response response = interpreter_.respond(internal, state, inputs);
      if (!response.enabled()) continue;
      for (eval::Outcome& outcome : response.outcomes) {
        edges_.emplace_back(from, visit({std::move(outcome.state), from}));
        if (internal.fair) duties_[{internal.index, inputs}].push_back(edges_.back());
      }
    }
  }

  /// A run can stay in a strongly connected component for ever, visiting all of it. That is unfair just when some
  /// duty is legal throughout the component and no step of it stays inside.
  void find_endless() {
    const std::vector<std::size_t> component = components_of(polling.nodes.size(), edges_);
    std::vector<std::size_t> size(polling.nodes.size());
    for (const std::size_t c : component) ++size[c];
    std::vector<bool> unfair(polling.nodes.size());
    for (const auto& [duty, steps] : duties_) {
      std::map<std::size_t, std::set<std::size_t>> legal_in;
      for (const auto& [from, to] : steps) legal_in[component[from]].insert(from);
      for (const auto& [from, to] : steps) {
        if (component[from] == component[to]) legal_in.erase(component[from]);
      }
      for (const auto& [c, nodes] : legal_in) unfair[c] = unfair[c] || nodes.size() == size[c];
    }
    for (auto& [edge, outcome] : misses_) {
      if (component[edge.first] != component[edge.second] || unfair[component[edge.first]]) continue;
      polling.endless = {edge.first, std::move(outcome)};
      return;
    }
  }

  Polling polling;

 private:
  eval::Interpreter& interpreter_;
  std::size_t most_;
  std::unordered_map<core::State, std::size_t, HashValues> index_;
  std::vector<Arc> edges_;
  std::vector<std::pair<Arc, eval::Outcome>> misses_;
  std::map<Duty, std::vector<Arc>> duties_;
};

}  // namespace

Polling poll(eval::Interpreter& interpreter, const core::Call& call, std::vector<core::State> starts,
             const std::function<bool(const Values&)>& matches, std::size_t most) {
  Poller poller{interpreter, most};
  for (core::State& state : starts) poller.visit({std::move(state)});
  for (std::size_t i = 0; i < poller.polling.nodes.size(); ++i) {
    interpreter.evaluator().budget().check();
    poller.call(i, call, matches);
    for (const auto& internal : interpreter.contract().internals) poller.drift(i, *internal);
  }
  poller.find_endless();
  return std::move(poller.polling);
}

}  // namespace troth::verify
