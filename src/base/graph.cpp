#include "base/graph.hpp"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

namespace troth {

std::vector<std::size_t> components_of(std::size_t nodes, const std::vector<Arc>& arcs) {
  const boost::compressed_sparse_row_graph<> graph{boost::edges_are_unsorted_multi_pass, arcs.begin(), arcs.end(),
                                                   nodes};
  std::vector<std::size_t> component(nodes);
  boost::strong_components(graph,
                           boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, graph)));
  return component;
}

}  // namespace troth
