#include "testing/mutate/product.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <queue>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/random.hpp"
#include "testing/derive/inputs/parts.hpp"
#include "testing/mutate/outline.hpp"

namespace troth::mutation {
namespace {

using core::Sort;
using Order = Effort::Order;
using Symptom = Exposure::Symptom;

constexpr std::size_t most_visited = 512;
constexpr std::size_t most_alike = 8;
constexpr std::size_t most_false_alarms = 16;
constexpr std::size_t most_nearby = 12;
constexpr std::size_t most_repeated = 8;
constexpr std::size_t short_repeat = 64;
constexpr std::size_t most_tries = 8;
constexpr std::size_t walk_length = 96;

struct Node {
  Beliefs beliefs;
  Values tokens{};  // the opaque values that the tester has been given, ascending
  const Node* parent = nullptr;
  core::Exchange exchange{};
  std::size_t moves = 0;
};

struct HashNode {
  std::size_t operator()(const Node* node) const {
    return hash_of(node->beliefs.promise) * 1'000'003 + hash_of(node->beliefs.system);
  }
};
struct SameNode {
  bool operator()(const Node* a, const Node* b) const { return a->beliefs == b->beliefs && a->tokens == b->tokens; }
};

class Search {
 public:
  Search(const Pairing& pairing, const Samples& samples, const States& known, const Effort& effort,
         const Confirm& confirm, const Budget& budget)
      : pairing_{pairing},
        samples_{samples},
        effort_{effort},
        confirm_{confirm},
        budget_{budget},
        promise_{pairing.promise, budget, std::max<std::size_t>(effort.listed, 1024), &samples},
        system_{pairing.system, budget, std::max<std::size_t>(effort.listed, 1024), &samples},
        sampled_(pairing.promise.actions.size()),
        fair_{std::ranges::any_of(pairing.promise.internals, &core::Routine::fair)},
        keeps_fair_steps_{pairing.keeps_fair_steps()} {
    if (effort.order == Order::Roaming || effort.order == Order::Repeating) outline_.emplace(pairing.promise, known);
  }

  Product run() {
    try {
      const Node start{{promise_.start(), system_.start()}};
      effort_.order == Order::Wandering ? wander(start) : sweep(start);
    } catch (const eval::Unlisted&) {
      product_.exact = false;
    }
    product_.exact = product_.exact && promise_.exact() && system_.exact();
    if (product_.exposure) product_.exposure->shortest = product_.exact && effort_.order == Order::Nearest;
    return std::move(product_);
  }

 private:
  bool done() const {
    return product_.exposure || false_alarms_ > most_false_alarms || promise_.work() + system_.work() > effort_.work;
  }

  static bool diverged(const Node& node) { return node.beliefs.promise != node.beliefs.system; }

  /// How many earlier nodes look like this one, both in the promise's state and in how the system's differs from it.
  std::size_t familiarity(const Node& node) {
    if (!outline_ || node.beliefs.promise.empty() || node.beliefs.system.empty()) return 0;
    const core::State& promise = node.beliefs.promise.back();
    const core::State& system = node.beliefs.system.back();
    std::size_t seed = outline_->of(promise, promise_.evaluator());
    for (std::size_t slot = 0; slot < std::min(promise.size(), system.size()); ++slot) {
      const bool numbers = promise[slot].is_small() && system[slot].is_small();
      const std::int64_t gap =
          numbers ? system[slot].small() - promise[slot].small() : (promise[slot] == system[slot] ? 0 : 1);
      seed = seed * 31 + static_cast<std::size_t>(std::clamp<std::int64_t>(gap, -2, 2));
    }
    return alike_[seed]++;
  }

  bool enqueue(const Node& node) {
    if (!seen_.insert(&node).second) return false;
    const std::size_t rank = familiarity(node);
    queue_.push({rank, node.moves, order_.size()});
    order_.push_back(&node);
    if (product_.visited.size() < most_visited && rank < most_alike) product_.visited.push_back(node.beliefs);
    return true;
  }

  std::vector<Values> inputs(const Node& node, std::size_t index) {
    const core::Routine& action = *pairing_.promise.actions[index];
    const core::State& state = node.beliefs.promise.front();
    if (!sampled_[index]) {
      try {
        return eval::candidate_inputs(promise_.evaluator(), action, state, effort_.listed);
      } catch (const eval::Unlisted&) {
        sampled_[index] = true;
        product_.exact = false;
      }
    }
    Samples::Context context{node.tokens, {}, !pairing_.shares(index) || diverged(node)};
    derive::each_piece(pairing_.promise.state, state, [&](const derive::Piece& piece) {
      const bool plain = piece.type->is_number() || piece.type->is(Sort::Text);
      if (plain && context.nearby.size() < most_nearby && std::ranges::count(context.nearby, *piece.value) == 0) {
        context.nearby.push_back(*piece.value);
      }
    });
    return samples_.inputs(action, context);
  }

  void sweep(const Node& start) {
    enqueue(nodes_.emplace_back(start));
    while (!queue_.empty() && !done()) {
      budget_.check();
      const Node& node = *order_[queue_.top().back()];
      queue_.pop();
      expand(node);
    }
    product_.complete = !done() && !may_stall_;
  }

  void expand(const Node& node) {
    if (node.beliefs.promise.empty()) return;
    may_stall_ = may_stall_ || (!keeps_fair_steps_ && system_.can_circle(node.beliefs.system));
    for (std::size_t action = 0; action < sampled_.size(); ++action) {
      if (!pairing_.may_call(action)) continue;
      std::size_t tried = 0;
      for (Values& row : inputs(node, action)) {
        const core::Call call{action, std::move(row)};
        std::vector<Node> children = step(node, call);
        if (done()) return;
        if (effort_.order == Order::Repeating && !children.empty() && tried++ < most_repeated) {
          repeat(children.front(), !sampled_[action] || node.moves == 0);
        }
        for (Node& child : children) {
          if (!enqueue(nodes_.emplace_back(std::move(child)))) nodes_.pop_back();
        }
      }
    }
  }

  /// Makes the call that led to `first` again and again, and keeps the nodes at which a counter may be at a limit.
  void repeat(const Node& first, bool far) {
    const std::vector<std::size_t>& stops = samples_.repeats();
    const Node* last = &nodes_.emplace_back(first);
    for (std::size_t count = 2; !stops.empty() && count <= stops.back() && (far || count <= short_repeat); ++count) {
      std::vector<Node> children = step(*last, first.exchange.call);
      if (done() || children.empty() || children.front().beliefs == last->beliefs) {
        enqueue(*last->parent);
        enqueue(*last);
        return;
      }
      children.front().moves = first.moves;
      last = &nodes_.emplace_back(std::move(children.front()));
      if (std::ranges::binary_search(stops, count)) enqueue(*last);
    }
  }

  /// Swarm testing: to leave some actions out of a walk lets the others pile up their effects.
  void wander(const Node& start) {
    product_.exact = false;
    Random random{0};
    for (std::size_t walks = 0; !done() && walks < effort_.work / walk_length; ++walks) {
      budget_.check();
      std::vector<std::size_t> actions;
      for (std::size_t action = 0; action < sampled_.size(); ++action) {
        const bool wanted = !pairing_.shares(action) || !random.one_in(3);
        if (wanted && pairing_.may_call(action)) actions.push_back(action);
      }
      std::deque<Node> walk{start};
      for (std::size_t i = 0; i < walk_length && !done() && !actions.empty(); ++i) {
        const Node& node = walk.back();
        if (node.beliefs.promise.empty()) break;
        const std::size_t action = random.pick(actions);
        const std::vector<Values> rows = inputs(node, action);
        std::vector<Node> children;
        for (std::size_t tries = 0; tries < std::min(rows.size(), most_tries) && children.empty(); ++tries) {
          children = step(node, {action, random.pick(rows)});
        }
        if (!children.empty()) walk.push_back(std::move(children[random.below(children.size())]));
      }
    }
  }

  std::vector<Node> step(const Node& node, const core::Call& call) {
    Replies allowed = promise_.call(node.beliefs.promise, call);
    if (allowed.crashes) return {};
    const bool alike = pairing_.shares(call.action) && pairing_.shares_internals() && !diverged(node);
    Replies given = alike ? allowed : system_.call(node.beliefs.system, call);
    if (given.crashes) suspect(node, {call}, Symptom::Crash);
    if (fair_ && !alike) look_for_stall(node, call);

    std::vector<Node> children;
    for (auto& [results, states] : given.next) {
      States& explained = allowed.next[results];
      if (explained.empty() && !promise_.exact()) explained = beyond_samples(node, {call, results});
      if (explained.empty()) {
        suspect(node, {call, results}, Symptom::Answer);
        continue;
      }
      children.push_back(
          {{std::move(explained), std::move(states)}, node.tokens, &node, {call, results}, node.moves + 1});
      if (!promise_.exact()) note_tokens(children.back());
    }
    return children;
  }

  States beyond_samples(const Node& node, const core::Exchange& exchange) {
    try {
      return promise_.after(node.beliefs.promise, exchange);
    } catch (const eval::Unlisted&) {
      return {};  // then a replay has to tell
    }
  }

  void note_tokens(Node& node) const {
    const core::Routine& action = *pairing_.promise.actions[node.exchange.call.action];
    derive::each_piece(action.results, node.exchange.results, [&](const derive::Piece& piece) {
      if (!piece.type->is(Sort::Opaque) || std::ranges::binary_search(node.tokens, *piece.value)) return;
      node.tokens.insert(std::ranges::lower_bound(node.tokens, *piece.value), *piece.value);
    });
  }

  /// An answer that the promise comes to rest on, and that the system can rest without.
  void look_for_stall(const Node& node, const core::Call& call) {
    const Replies due = promise_.call(promise_.at_rest(node.beliefs.promise), call);
    if (due.next.size() != 1 && keeps_fair_steps_) return;
    const Replies given = system_.call(system_.at_rest(node.beliefs.system), call);
    if (std::ranges::all_of(given.next, [&](const auto& answer) { return due.next.contains(answer.first); })) return;
    may_stall_ = may_stall_ || !keeps_fair_steps_;
    if (due.next.size() == 1) suspect(node, {call, due.next.begin()->first}, Symptom::Stall);
  }

  void suspect(const Node& node, core::Exchange last, Symptom symptom) {
    if (done() || !pairing_.blames(last.call.action)) return;
    Exposure exposure{{std::move(last)}, symptom};
    for (const Node* at = &node; at->parent != nullptr; at = at->parent) exposure.exchanges.push_back(at->exchange);
    std::ranges::reverse(exposure.exchanges);
    if (confirm_(exposure)) {
      product_.exposure = std::move(exposure);
    } else {
      ++false_alarms_;
      product_.exact = product_.exact && symptom == Symptom::Stall;
    }
  }

  const Pairing& pairing_;
  const Samples& samples_;
  const Effort& effort_;
  const Confirm& confirm_;
  const Budget& budget_;
  Stepper promise_;
  Stepper system_;
  std::vector<bool> sampled_;  // for each action: its inputs have been too many to list
  bool fair_;
  bool keeps_fair_steps_;
  bool may_stall_ = false;  // in a way that no one `eventually` was seen to catch
  std::optional<Outline> outline_;
  std::unordered_map<std::size_t, std::size_t> alike_;  // how many nodes have each outline

  using Ticket = std::array<std::size_t, 3>;  // its familiarity, its moves, and its position in `order_`
  std::deque<Node> nodes_;
  std::vector<const Node*> order_;
  std::unordered_set<const Node*, HashNode, SameNode> seen_;
  std::priority_queue<Ticket, std::vector<Ticket>, std::greater<>> queue_;
  std::size_t false_alarms_ = 0;
  Product product_;
};

}  // namespace

Product search_product(const Pairing& pairing, const Samples& samples, const States& known, const Effort& effort,
                       const Confirm& confirm, const Budget& budget) {
  return Search{pairing, samples, known, effort, confirm, budget}.run();
}

}  // namespace troth::mutation
