#include "testing/mutate/exposure.hpp"

#include <algorithm>
#include <span>

#include "engine/track/tracker.hpp"
#include "testing/mutate/fingerprint.hpp"

namespace troth::mutation {

using track::Conformance;

bool Pairing::may_call(std::size_t action) const { return std::ranges::count(barred, action) == 0; }

bool Pairing::keeps_fair_steps() const {
  return std::ranges::all_of(promise.internals, [&](const auto& step) {
    return !step->fair || std::ranges::any_of(system.internals, [&](const auto& twin) {
      return twin == step || fingerprint(*twin) == fingerprint(*step);
    });
  });
}

bool replays(const Pairing& pairing, const Exposure& exposure, const Budget& budget) {
  track::Tracker promise{pairing.promise, budget};
  track::Tracker system{pairing.system, budget};
  for (const core::Exchange& exchange : std::span{exposure.exchanges}.first(exposure.exchanges.size() - 1)) {
    if (!promise.enabled(exchange.call) || promise.observe(exchange) != Conformance::Allowed ||
        system.observe(exchange) != Conformance::Allowed) {
      return false;
    }
  }
  const core::Exchange& last = exposure.exchanges.back();
  if (!promise.enabled(last.call)) return false;
  if (exposure.symptom == Exposure::Symptom::Crash) return !system.enabled(last.call);
  return system.observe(last) == Conformance::Allowed && promise.observe(last) == Conformance::Forbidden;
}

Exposure shrunk(Exposure exposure, const Confirm& confirm) {
  const auto drop = [&](std::size_t from, std::size_t to) {
    Exposure shorter = exposure;
    shorter.exchanges.erase(shorter.exchanges.begin() + static_cast<std::ptrdiff_t>(from),
                            shorter.exchanges.begin() + static_cast<std::ptrdiff_t>(to));
    if (!confirm(shorter)) return false;
    exposure = std::move(shorter);
    return true;
  };
  for (std::size_t end = exposure.exchanges.size() - 1; end > 0;) {
    std::size_t begin = end - 1;
    while (begin > 0 && exposure.exchanges[begin - 1].call == exposure.exchanges[begin].call) --begin;
    for (std::size_t chunk = end - begin; chunk > 0; chunk = std::min(chunk, end - begin)) {
      drop(begin, begin + chunk) ? end -= chunk : chunk /= 2;
    }
    end = begin;
  }
  return exposure;
}

}  // namespace troth::mutation
