#pragma once

#include <cstddef>
#include <optional>

#include "engine/solver/session.hpp"
#include "engine/solver/solver.hpp"
#include "engine/solver/witnesses.hpp"

namespace troth::solver {

struct Session::Context {
  Context(const Budget& budget, Precision wanted) : precision{wanted}, terms{budget}, solver{terms}, witnesses{terms} {}

  Precision precision;
  Terms terms;
  Solver solver;
  Witnesses witnesses;
  bool bounded = false;  ///< some unknown collection has been cut down to `precision.size`
};

/// An unknown value of the type. If it is a collection, only those of at most `size` items are wanted.
Fresh fresh(Session::Context& context, const core::Type& type, std::optional<std::size_t> size = {});
/// The key of a rule: an unknown value that is made of nothing but atoms. Throws `Exhausted` if it holds a collection.
Symbolic any_key(Terms& terms, const core::Type& type);
bool holds_collection(const core::Type& type);

}  // namespace troth::solver
