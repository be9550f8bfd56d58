#include "testing/conform/steering/explorer.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <numeric>

namespace troth::conform {
namespace {

constexpr std::size_t aims = 4, setups = 3, draws_per_wish = 16;

}  // namespace

Number any_overflow(Random& random) {
  static constexpr std::array<std::size_t, 12> bits{8, 15, 16, 31, 31, 31, 32, 32, 32, 53, 63, 64};
  const Number edge = Number{1} << random.pick(bits);
  return random.one_in(8) ? -edge - 1 : edge;
}

void Explorer::explore() {
  const core::State& state = pilot_.state();
  std::vector<Trial> trials =
      pilot_.candidates(state, std::clamp<std::size_t>(2 * pilot_.contract().actions.size(), 8, 20));
  std::ranges::move(pilot_.echoes(), std::back_inserter(trials));
  if (auto trial = extreme()) trials.push_back(std::move(*trial));
  if (trials.empty()) return pilot_.stall();
  for (std::size_t i = 0; i < aims; ++i) {
    const std::optional<Wish> wanted = wish(trials, false);
    if (auto trial = wanted ? grant(*wanted, state) : std::nullopt) trials.push_back(std::move(*trial));
  }

  const auto worth = [&](const Trial& trial) {
    return pilot_.novelty().score(trial) * static_cast<double>(8 + pilot_.random().below(8));
  };
  std::vector<core::Exchange> plan;
  const Trial* single = nullptr;
  double best = -1;
  for (const Trial& trial : trials) {
    if (const double value = worth(trial); value > best) {
      best = value;
      single = &trial;
    }
  }
  for (std::size_t i = 0; i < setups; ++i) {
    const auto pair = set_up(trials);
    if (const double value = pair ? 0.4 * worth(pair->first) + 0.8 * worth(pair->second) : -1; value > best) {
      best = value;
      plan = {pair->first.exchange, pair->second.exchange};
    }
  }
  plan.empty() ? pilot_.step(*single) : pilot_.follow(plan);
}

void Explorer::revisit() {
  const Routes::Route* route = pilot_.routes().rarest();
  std::vector<core::Exchange> way =
      route != nullptr ? pilot_.routes().from(pilot_.state(), route->path) : std::vector<core::Exchange>{};
  if (way.empty() || way.size() > pilot_.room() / 8) return;
  // At times it stops one call short, to take the path with other inputs or another path from the same state.
  if (way.size() > 1 && pilot_.random().one_in(3)) way.pop_back();
  if (!pilot_.follow(way)) return;
  for (std::size_t i = 0; i < 3 + way.size() / 3 && pilot_.room() > 0; ++i) explore();
}

void Explorer::wander(std::size_t count) {
  Random& random = pilot_.random();
  std::vector<std::size_t> bounds;
  for (const auto& action : pilot_.contract().actions) {
    static constexpr std::array<std::size_t, 4> likelihoods{1, 4, 4, 16};
    bounds.push_back(random.pick(likelihoods) * pilot_.generator().weight(action->index));
  }
  std::partial_sum(bounds.begin(), bounds.end(), bounds.begin());
  for (std::size_t tries = 0; count > 0 && bounds.back() > 0 && tries < 12 && pilot_.room() > 0; ++tries) {
    const auto action =
        static_cast<std::size_t>(std::ranges::upper_bound(bounds, random.below(bounds.back())) - bounds.begin());
    std::optional<Trial> trial = pilot_.aim().legal(action, pilot_.state());
    if (!trial) continue;
    if (random.one_in(4)) {
      if (auto sharper = aimed(*trial, pilot_.state())) trial = std::move(sharper);
    }
    if (!pilot_.step(*trial)) continue;
    --count;
    tries = 0;
  }
}

std::optional<Trial> Explorer::aimed(const Trial& trial, const core::State& state) {
  const std::optional<Wish> wanted = wish({&trial, 1}, false);
  return wanted ? grant(*wanted, state) : std::nullopt;
}

/// A call with extreme inputs. Unless the episode is a wild one, they must leave no trace in the state.
std::optional<Trial> Explorer::extreme() {
  const auto call =
      pilot_.generator().wild_call(pilot_.random().below(pilot_.contract().actions.size()), pilot_.state());
  if (!call || call->inputs.empty()) return std::nullopt;
  std::optional<Trial> trial = pilot_.aim().mend(pilot_.model().attempt(*call, pilot_.state()), pilot_.state());
  return trial && (pilot_.generator().taste().wild > 0 || !trial->changes || trial->shrinks) ? trial : std::nullopt;
}

/// Of a few random wishes, the one that has been made least.
std::optional<Explorer::Wish> Explorer::wish(std::span<const Trial> trials, bool for_setup) {
  Random& random = pilot_.random();
  std::optional<Wish> best;
  std::size_t* least = nullptr;
  for (std::size_t i = 0; i < draws_per_wish; ++i) {
    const Trial& trial = random.pick(trials);
    if (trial.events.empty() || (!for_setup && trial.call().inputs.empty())) continue;
    const Event& event = random.pick(trial.events);
    const bool overflows = event.is_arithmetic();
    if (overflows ? random.below(30) >= pilot_.generator().taste().wild : for_setup && !event.is_border()) continue;
    // Drawn apart, since the order of two operands is the compiler's, and a seed must mean the same with each.
    const std::size_t short_by = overflows ? random.below(2) : 0;
    Number measure = overflows ? any_overflow(random) - short_by : random.between(-1, 1);
    if (event.node->operands[0]->type.is(core::Sort::Real)) measure = measure / 64;
    std::size_t& count =
        wished_[mix(event.site, trial.path, for_setup, pilot_.novelty().setting(), overflows ? 2 : measure.sign())];
    if (least != nullptr && *least <= count) continue;
    least = &count;
    best = {&trial, &event, measure};
  }
  if (least != nullptr) ++*least;
  return best;
}

std::optional<Trial> Explorer::grant(const Wish& wish, const core::State& state) {
  std::optional<Trial> trial;
  if (wish.event->is_border() || wish.event->is_arithmetic()) {
    trial = pilot_.aim().at({wish.event->site, wish.measure}, wish.trial->call(), state);
  } else if (const auto call = pilot_.aim().turn(wish.trial->call(), *wish.event, state)) {
    trial = pilot_.model().attempt(*call, state);
  }
  return trial ? pilot_.aim().mend(std::move(*trial), state) : std::nullopt;
}

std::optional<std::pair<Trial, Trial>> Explorer::set_up(std::span<const Trial> trials) {
  std::vector<const Trial*> setters;
  for (const Trial& trial : trials) {
    if (trial.changes && !trial.call().inputs.empty()) setters.push_back(&trial);
  }
  const std::optional<Wish> wanted = setters.empty() ? std::nullopt : wish(trials, true);
  if (!wanted) return std::nullopt;
  Model& model = pilot_.model();
  const core::Call& probe = wanted->trial->call();
  const auto gap = [&](const core::Call& setter) {
    const Trial first = model.attempt(setter, pilot_.state());
    return first.is_legal() ? model.attempt(probe, first.after).gap(wanted->event->site, wanted->measure)
                            : std::nullopt;
  };
  // Few setters move the gap at all, so those that do are sought first.
  const std::optional<Number> now = wanted->trial->gap(wanted->event->site, wanted->measure);
  const Trial* setter = nullptr;
  const std::size_t offset = pilot_.random().below(setters.size());
  for (std::size_t i = 0; i < setters.size() && setter == nullptr; ++i) {
    const Trial* each = setters[(offset + i) % setters.size()];
    if (model.attempt(probe, each->after).gap(wanted->event->site, wanted->measure) != now) setter = each;
  }
  if (setter == nullptr) return std::nullopt;
  Trial first = model.attempt(pilot_.aim().close(setter->call(), gap).value_or(setter->call()), pilot_.state());
  if (!first.is_legal()) return std::nullopt;
  Trial second = model.attempt(probe, first.after);
  if (!second.is_legal()) return std::nullopt;
  return std::pair{std::move(first), std::move(second)};
}

}  // namespace troth::conform
