#pragma once

#include <span>
#include <vector>

#include "testing/derive/borders.hpp"
#include "testing/derive/templates/probes.hpp"

/// The strategies that pick points. Each gives the conditions of children, which may overlap or be empty.
namespace troth::derive {

/// The state variables that an action reads or writes, by slot.
std::vector<core::Var> state_used(const core::Routine& action);

std::vector<Border> borders_of(const core::Routine& action, const Summary& summary);

/// On each border, and one step from it on either side.
std::vector<Case> adjacent_points(std::span<const Border> borders);
/// On each border, and as near to it as `within` allows on either side.
std::vector<Case> nearest_points(std::span<const Border> borders, const Conditions& within, Space& space);
/// Each open-ended integer input at each of these values.
std::vector<Case> edge_points(const core::Routine& action, std::span<const Number> edges);
/// Each case of each input that is a `bool`, an enum or an option, and the empty string for each that is a string.
std::vector<Case> value_points(const core::Routine& action);
/// For each border, ON points as far apart as they can be and an OFF point between them, as White and Cohen place them.
std::vector<Case> domain_points(std::span<const Border> borders, const Conditions& within, Space& space);
/// Where a mutant, summarised in `other`, can abort, have no answer, or end in a way that the action cannot.
core::Expr strays(const Summary& summary, const Summary& other, const core::Contract& contract);
/// For each mutant, where it strays.
std::vector<Case> mutation_points(const core::Routine& action, const Summary& summary, Space& space);

}  // namespace troth::derive
