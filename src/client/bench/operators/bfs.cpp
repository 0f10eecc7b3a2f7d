#include "bench/operators/bfs.hpp"

#include "plans/sparse_plans.hpp"
#include "references/sparse_checks.hpp"

namespace clfft::client::bench {
namespace {

// R-MAT has 32 arcs for each vertex, less some repeats.
Operations searches(const Request& request) {
  Operations operations;
  for (const Structure& structure :
       structures_of(request, false, "grid", static_cast<double>(request.bytes) / sizeof(int) / 32))
    operations.push_back(std::make_shared<Bfs>(request, structure));
  return operations;
}

const Registered<Operator> bfs_operator(
    {.name = "bfs", .operations = searches, .example = "bfs:rmat:22", .place = 100});

}  // namespace

Bfs::Bfs(const Request& request, Structure structure) : Operation(request), structure_(std::move(structure)) {
  name = fmt::format("bfs:{}:{}", structure_.name, structure_.size);
  peers = {"Boost"};
  wrong_above = 0;
}

// From a grid's corner. In R-MAT, a vertex with two neighbours is all but sure to be in the large component.
void Bfs::set_up(Operands& operands) {
  graph = structure_.generate(structure_.size);
  while (source_vertex_ + 1 < graph.rows() && graph.row(source_vertex_).size() < 2) ++source_vertex_;
  source = operands.input(std::vector{source_vertex_});
  levels = operands.output(graph.rows() * sizeof(std::int32_t));
  parents = operands.output(graph.rows() * sizeof(std::int32_t));
}

OperatorPlan Bfs::plan(const Session& session) {
  return {session, clfftCreateBfsPlan, bfs_of(graph), buffers_of({source, levels, parents})};
}

// The share of the vertices that are wrong.
double Bfs::error() const {
  const std::size_t faults = search_faults(graph, source_vertex_, download<std::int32_t>(levels, graph.rows()),
                                           download<std::int32_t>(parents, graph.rows()));
  return static_cast<double>(faults) / static_cast<double>(graph.rows());
}

// The arcs of the vertices reached.
Json Bfs::facts() const {
  const std::vector<std::int32_t> found = download<std::int32_t>(levels, graph.rows());
  std::size_t arcs = 0;
  for (std::size_t vertex = 0; vertex < found.size(); ++vertex)
    arcs += found[vertex] < 0 ? 0 : graph.row(vertex).size();
  return {{"entries", arcs}};
}

}  // namespace clfft::client::bench
