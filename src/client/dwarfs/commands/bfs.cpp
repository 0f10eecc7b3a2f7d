#include <algorithm>
#include <functional>
#include <numeric>

#include "dwarfs/sparse_inputs.hpp"
#include "plans/sparse_plans.hpp"
#include "references/boost_search.hpp"
#include "references/sparse_checks.hpp"

namespace clfft::client::dwarfs {
namespace {

using Vertices = std::vector<std::int32_t>;

SparseFile input_of(Job& job) {
  const std::vector<std::string> paths = job.files({"GRAPH"});
  SparseFile input = paths.empty() ? SparseFile{grid_graph(grid_side(job))}
                                   : read_with_notes(job, [&] { return read_graph(paths[0]); });
  if (job.has("undirected")) input.content = undirected(input.content);
  if (job.has("source")) {
    const std::size_t source = count_of(job.flags(), "source");
    if (source >= input.content.rows()) {
      throw Error("--source is {}, and the vertices are 0 to {}", source, input.content.rows() - 1);
    }
    input.source = static_cast<std::uint32_t>(source);
  }
  if (input.content.row(input.source).empty()) {
    job.report().warn(fmt::format("no arc leaves the source, vertex {}; see --source and --undirected", input.source));
  }
  return input;
}

// Returns the number of arcs that leave the vertices reached.
std::size_t summarise(Job& job, const Sparse& graph, const Vertices& levels) {
  std::size_t reached = 0;
  std::size_t arcs = 0;
  for (std::size_t vertex = 0; vertex < levels.size(); ++vertex) {
    if (levels[vertex] < 0) continue;
    ++reached;
    arcs += graph.row(vertex).size();
  }
  const std::int32_t deepest = std::ranges::max(levels);
  job.report().say(fmt::format("Reached {} vertices, with {} arcs; the deepest level is {}", reached, arcs, deepest),
                   {{"reached", reached}, {"reached_arcs", arcs}, {"deepest_level", deepest}});
  return arcs;
}

void run_bfs(Job& job) {
  job.require_distinct("output", "parents");
  const SparseFile input = input_of(job);
  const Sparse& graph = input.content;
  const std::vector<std::size_t> shape{graph.rows()};
  for (const char* flag : {"output", "parents"}) {
    if (job.has(flag)) require_storable(text_of(job.flags(), flag), {'i', sizeof(std::int32_t)}, shape);
  }
  job.report().say(
      fmt::format("Search of {} vertices and {} arcs, from vertex {}", graph.rows(), graph.entries(), input.source),
      {{"shape", shape}, {"type", "i4"}, {"arcs", graph.entries()}, {"source", input.source}});

  const std::vector<std::uint32_t> source{input.source};
  Vertices levels;
  Vertices parents;
  Pipeline pipeline(job.session());
  pipeline.add(clfftCreateBfsPlan, bfs_of(graph),
               {pipeline.input(source), pipeline.output(levels, graph.rows()), pipeline.output(parents, graph.rows())});
  job.explain(pipeline);
  pipeline.run();
  const std::size_t arcs = summarise(job, graph, levels);

  std::optional<BoostSearch> reference;
  if (job.has("verify") || job.has("profile")) reference.emplace(graph);
  Vertices its_levels(reference ? graph.rows() : 0);
  Vertices its_parents = its_levels;
  const auto by_boost = [&] { reference->run(input.source, its_levels.data(), its_parents.data()); };
  if (job.has("verify")) {
    by_boost();
    const double wrong =
        std::inner_product(levels.begin(), levels.end(), its_levels.begin(), 0.0, std::plus{}, std::not_equal_to{});
    job.report().judge("levels", "those that differ from Boost.Graph's", wrong, 0);
    job.report().judge("parents", "vertices without one a level up",
                       static_cast<double>(search_faults(graph, input.source, levels, parents)), 0);
  }
  job.save({NpyArray::of(shape, levels)});
  job.save({NpyArray::of(shape, parents)}, "parents");
  job.profile(pipeline, {.work = static_cast<double>(arcs * sizeof(std::uint32_t)),
                         .unit = gigabytes_per_second,
                         .reference = BoostSearch::description(),
                         .run_reference = by_boost});
}

const Registered<Command> bfs_command({
    .name = "bfs",
    .arguments = "GRAPH [--source V] [--undirected] -o LEVELS.npy",
    .summary = "Searches a graph breadth first",
    .add_options =
        [](po::options_description_easy_init& add) {
          add("source", count_value(), "where to start (default: as a classic file says, or the first vertex)");
          add("undirected", "follow each arc both ways");
          add("parents", text_value("FILE"), "also write the vertex from which each was reached");
        },
    .run = run_bfs,
    .file = "the graph: an edge list, Matrix Market or the classic format",
    .output = "write the levels: .npy, .mtx, .csv, .tsv or .txt",
    .size = "generate a grid of N x N in place of the file",
    .is_exact = true,
    .place = 80,
});

}  // namespace
}  // namespace clfft::client::dwarfs
