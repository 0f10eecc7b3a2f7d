#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>

#include "command_line/table_flags.hpp"
#include "dwarfs/sparse_inputs.hpp"
#include "formats/graphs/graph.hpp"
#include "formats/text.hpp"
#include "plans/sparse_plans.hpp"
#include "references/boost_search.hpp"
#include "references/sparse_checks.hpp"

namespace clfft::client::dwarfs {
namespace {

using Vertices = std::vector<std::int32_t>;

GraphOptions graph_options(const Job& job) {
  const Flags& flags = job.flags();
  GraphOptions options;
  if (job.has("source")) options.source = text_of(flags, "source");
  if (job.has("undirected") && job.has("directed")) throw Error("--directed does not go with --undirected");
  if (job.has("undirected") || job.has("directed")) options.undirected = job.has("undirected");
  if (job.has("sides"))
    options.two_sides = choice_of<bool>("sides", text_of(flags, "sides"), {{"1", false}, {"2", true}});
  if (job.has("read-as")) {
    options.format = choice_of<GraphFormat>(
        "read-as", text_of(flags, "read-as"),
        {{"edges", GraphFormat::edges}, {"adjacency", GraphFormat::adjacency}, {"metis", GraphFormat::metis}});
  }
  return options;
}

Json id_of(const GraphFile& graph, std::size_t vertex) {
  return graph.has_negative_ids ? Json(static_cast<std::int64_t>(graph.id(vertex))) : Json(graph.id(vertex));
}

GraphFile generated_graph(const Job& job, const GraphOptions& options) {
  GraphFile grid{grid_graph(grid_side(job))};
  grid.source = static_cast<std::uint32_t>(source_between(0, grid.vertices - 1, options.source.value_or("0")));
  return grid;
}

GraphFile input_of(Job& job) {
  const std::vector<std::string> paths = job.files({"GRAPH"});
  GraphOptions options = graph_options(job);
  if (!paths.empty()) options.table = table_options(job.flags(), paths[0]);
  GraphFile input = paths.empty() ? generated_graph(job, options)
                                  : read_with_notes(job, [&] { return read_graph(paths[0], options); });
  if (input.content.row(input.source).empty()) {
    job.report().warn(fmt::format("no arc leaves the source, vertex {}; see --source and --undirected",
                                  id_of(input, input.source).dump()));
  }
  return input;
}

void require_outputs(const Job& job, const GraphFile& input) {
  for (const char* flag : {"output", "parents"}) {
    if (!job.has(flag)) continue;
    if (!input.index_length) {
      throw Error("--{} writes an array that is indexed by id, which needs ids from 0 to {}; use --by-id FILE", flag,
                  most_sparse_side - 1);
    }
    require_storable(text_of(job.flags(), flag), {'i', sizeof(std::int32_t)}, {*input.index_length});
  }
  if (!job.has("by-id")) return;
  const std::string path = text_of(job.flags(), "by-id");
  require_writable_as(path, {".csv", ".tsv", ".txt", ".mtx", ".npy"});
  require_storable(path, {'i', sizeof(std::int64_t)}, {1, 3});
}

// With -1 for the ids of no vertex. All its bits are ones.
Matrix indexed_by_id(const GraphFile& graph, const Vertices& values) {
  const std::size_t length = *graph.index_length, size = sizeof(std::int32_t);
  Matrix result{{{'i', size}, {length}, std::vector<std::byte>(length * size, std::byte{0xff})}};
  for (std::size_t vertex = 0; vertex < values.size(); ++vertex)
    std::memcpy(&result.array.data[graph.id(vertex) * size], &values[vertex], size);
  return result;
}

// The id, the level and the parent's id of each vertex that was reached.
Matrix rows_by_id(const GraphFile& graph, const Vertices& levels, const Vertices& parents) {
  std::vector<std::uint64_t> rows;
  for (std::size_t vertex = 0; vertex < levels.size(); ++vertex) {
    if (levels[vertex] < 0) continue;
    rows.insert(rows.end(), {graph.id(vertex), static_cast<std::uint64_t>(levels[vertex]),
                             graph.id(static_cast<std::size_t>(parents[vertex]))});
  }
  Matrix result{NpyArray::of({rows.size() / 3, 3}, rows)};
  if (graph.has_negative_ids || graph.id(levels.size() - 1) <= INT64_MAX) result.array.type.kind = 'i';
  return result;
}

void save_results(Job& job, const GraphFile& graph, const Vertices& levels, Vertices parents) {
  if (job.has("by-id")) job.save(rows_by_id(graph, levels, parents), "by-id");
  if (job.has("output") || !job.has("by-id")) job.save(job.has("output") ? indexed_by_id(graph, levels) : Matrix{});
  if (!job.has("parents")) return;
  for (std::int32_t& parent : parents)
    if (parent >= 0) parent = static_cast<std::int32_t>(graph.id(static_cast<std::size_t>(parent)));
  job.save(indexed_by_id(graph, parents), "parents");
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
  job.require_distinct("output", "by-id");
  job.require_distinct("parents", "by-id");
  const GraphFile input = input_of(job);
  const Sparse& graph = input.content;
  require_outputs(job, input);
  const Json start = id_of(input, input.source);
  job.report().say(
      fmt::format("Search of {} vertices and {} arcs, from vertex {}", input.vertices, graph.entries(), start.dump()),
      {{"shape", Json::array({input.index_length.value_or(input.vertices)})},
       {"type", "i4"},
       {"arcs", graph.entries()},
       {"source", start}});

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
  save_results(job, input, levels, parents);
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
          add("source", text_value("V"), "the id to start from (default: as the file says, or the first vertex)");
          add("undirected", "follow each arc both ways");
          add("directed", "follow each arc as it is listed, though the file declares its graph undirected");
          add("sides", text_value("1|2"), "2 if the graph is bipartite, and each side has a numbering of its own");
          add("read-as", text_value("FORMAT"), "edges, adjacency or metis, if the file leaves that in doubt");
          add("by-id", text_value("FILE"), "write a row of id, level and parent for each vertex reached");
          add("parents", text_value("FILE"), "also write the vertex from which each was reached");
        },
    .run = run_bfs,
    .file = "the graph: an edge list, Matrix Market, METIS, DIMACS or the classic format",
    .output = "write the levels: .npy, .mtx, .csv, .tsv or .txt",
    .size = "generate a grid of N x N in place of the file",
    .is_exact = true,
    .reads_tables = true,
    .place = 80,
});

}  // namespace
}  // namespace clfft::client::dwarfs
