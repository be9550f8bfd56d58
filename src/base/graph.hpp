#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace troth {

/// From one numbered node to another.
using Arc = std::pair<std::size_t, std::size_t>;

/// For each node, the number of its strongly connected component.
std::vector<std::size_t> components_of(std::size_t nodes, const std::vector<Arc>& arcs);

}  // namespace troth
