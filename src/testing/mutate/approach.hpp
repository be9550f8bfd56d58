#pragma once

#include <optional>

#include "testing/mutate/exposure.hpp"

namespace troth::mutation {

/// For a mutant that goes wrong only among very many states: finds the nearest call on which it can stray, by a search
/// of the promise alone, which can be packed. That call is an exposure if the fault shows at once. Throws `Exhausted`.
std::optional<Exposure> approach(const Pairing& pairing, const Confirm& confirm, const Budget& budget);

}  // namespace troth::mutation
