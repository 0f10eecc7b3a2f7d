#include "references/boost_search.hpp"

#include <algorithm>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/version.hpp>
#include <utility>

namespace clfft::client {

struct BoostSearch::Graph {
  boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property, boost::no_property,
                                     std::uint32_t, std::size_t>
      rows;
};

BoostSearch::BoostSearch(const Sparse& graph) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> arcs;
  arcs.reserve(graph.entries());
  for (std::uint32_t from = 0; from < graph.rows(); ++from) {
    for (const std::uint32_t to : graph.row(from)) arcs.emplace_back(from, to);
  }
  graph_ = std::make_shared<Graph>(Graph{
      {boost::edges_are_sorted, arcs.begin(), arcs.end(), static_cast<std::uint32_t>(graph.rows()), arcs.size()}});
}

std::string BoostSearch::description() {
  return "Boost.Graph " + std::to_string(BOOST_VERSION / 100000) + '.' + std::to_string(BOOST_VERSION / 100 % 1000) +
         " on one thread";
}

void BoostSearch::run(std::uint32_t source, std::int32_t* levels, std::int32_t* parents) const {
  std::fill_n(levels, num_vertices(graph_->rows), -1);
  std::fill_n(parents, num_vertices(graph_->rows), -1);
  levels[source] = 0;
  parents[source] = static_cast<std::int32_t>(source);
  const auto recorders = std::pair(boost::record_distances(levels, boost::on_tree_edge{}),
                                   boost::record_predecessors(parents, boost::on_tree_edge{}));
  boost::breadth_first_search(graph_->rows, source, boost::visitor(boost::make_bfs_visitor(recorders)));
}

}  // namespace clfft::client
