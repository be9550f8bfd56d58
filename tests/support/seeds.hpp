#pragma once

#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <sstream>
#include <vector>

#include "base/budget.hpp"

namespace troth::testing {

inline bool is_long_run() { return std::getenv("TROTH_SEEDS") != nullptr; }

/// No limit for the quick seeds, all of which must be settled. A long run passes over the few hard contracts.
inline Limits patience(double seconds) { return is_long_run() ? Limits{.timeout = Seconds{seconds}} : Limits{}; }

/// The seeds of a property test: the first `quick`, or those that TROTH_SEEDS=FIRST..LAST names for a longer run.
inline std::vector<std::uint64_t> seeds(std::uint64_t quick) {
  std::uint64_t first = 1;
  std::uint64_t last = quick;
  if (const char* range = std::getenv("TROTH_SEEDS")) (std::istringstream{range} >> first).ignore(2) >> last;
  std::vector<std::uint64_t> all(last - first + 1);
  std::iota(all.begin(), all.end(), first);
  return all;
}

/// Runs a comparison, which in a long run may give up. Gives whether it ended.
template <class Comparison>
bool unless_too_hard(const Comparison& comparison) {
  try {
    comparison();
    return true;
  } catch (const Exhausted&) {
    if (!is_long_run()) throw;
    return false;
  }
}

}  // namespace troth::testing
