#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "testing/mutate/exposure.hpp"
#include "testing/mutate/stepper.hpp"

namespace troth::mutation {

/// What each side may be in after the same calls and answers.
struct Beliefs {
  States promise{};
  States system{};

  bool operator==(const Beliefs&) const = default;
};

struct Effort {
  enum class Order {
    Nearest,    ///< breadth first
    Roaming,    ///< go on first from states unlike those so far
    Repeating,  ///< the same, and a move may repeat its call until a counter meets a constant
    Wandering,  ///< random walks, each with some of the actions
  };

  std::size_t work;    ///< as `Stepper` counts it
  std::size_t listed;  ///< the most inputs or choices to list; any more are sampled
  Order order = Order::Nearest;
};

struct Product {
  std::optional<Exposure> exposure{};
  bool exact = true;               ///< nothing was sampled
  bool complete = false;           ///< it ran out of things to try; if also exact, there is no exposure
  std::vector<Beliefs> visited{};  ///< the first few hundred
};

/// Searches both sides together without the solver. `known` are reachable states of the promise, for roaming to go by.
/// Throws `Exhausted`.
Product search_product(const Pairing& pairing, const Samples& samples, const States& known, const Effort& effort,
                       const Confirm& confirm, const Budget& budget);

}  // namespace troth::mutation
