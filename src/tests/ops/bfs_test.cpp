#include <gmock/gmock.h>

#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <clFFT.hpp>
#include <utility>

#include "ops/bfs/reversal.hpp"
#include "ops/drawn.hpp"
#include "ops/patterns.hpp"
#include "support/full.hpp"

namespace clfft::test {
namespace {

using testing::ElementsAre;
using Vertices = std::vector<cl_int>;

struct Graph {
  std::string name;
  Count vertices;
  std::vector<std::pair<Count, Count>> arcs{};

  void join(Count a, Count b) { arcs.insert(arcs.end(), {{a, b}, {b, a}}); }

  void add_random_arcs(Dice& dice, Count first, Count end, Count count) {
    for (Count i = 0; i < count; ++i) arcs.emplace_back(dice.between(first, end - 1), dice.between(first, end - 1));
  }
};

// Deeper than one launch walks.
Graph path() {
  Graph graph{"path", 9001};
  for (Count vertex = 1; vertex < graph.vertices; ++vertex) graph.arcs.emplace_back(vertex - 1, vertex);
  return graph;
}

// More levels than one batch has turns, each too broad for one group to walk and too narrow for a pull.
Graph layers() {
  constexpr Count width = 600, fan = 120;
  Graph graph{"layers", width * 40};
  for (Count vertex = 0; vertex < graph.vertices - width; ++vertex)
    for (Count i = 0; i < fan; ++i)
      graph.arcs.emplace_back(vertex, (vertex / width + 1) * width + (vertex + 7 * i) % width);
  return graph;
}

// Pushes and pulls take turns: two dense parts with a path between them, and vertices that nothing reaches.
Graph dumbbell(Dice& dice) {
  Graph graph{"dumbbell", 20077};
  graph.add_random_arcs(dice, 0, 10000, 100000);
  for (Count vertex = 9999; vertex < 10050; ++vertex) graph.join(vertex, vertex + 1);
  graph.add_random_arcs(dice, 10050, 20000, 100000);
  return graph;
}

// Vertex 0 finds more than a stage holds. A pull finds the last only in the last piece of its arcs, since the sources
// of all the others have more arcs and are never reached.
Graph hubs() {
  constexpr Count leaves = 20000, idle = 9000;
  Graph graph{"hubs", 2 + leaves + idle};
  const Count last = graph.vertices - 1;
  for (Count leaf = 1; leaf <= leaves; ++leaf) graph.join(0, leaf);
  graph.arcs.emplace_back(leaves, last);
  for (Count vertex = leaves + 1; vertex < last; ++vertex)
    graph.arcs.insert(graph.arcs.end(), {{vertex, last}, {vertex, 0}, {vertex, vertex}});
  return graph;
}

Graph skewed(Dice& dice, Count bits) {
  Graph graph{"skewed", dice.between(1, Count{1} << bits)};
  const auto vertex = [&] { return (dice.size(bits) - 1) % graph.vertices; };
  for (Count i = dice.between(1, 12) * graph.vertices; i > 0; --i) graph.arcs.emplace_back(vertex(), vertex());
  return graph;
}

void check(const Graph& graph, Pose pose, std::initializer_list<Count> sources) {
  const boost::compressed_sparse_row_graph<> reference(boost::edges_are_unsorted_multi_pass, graph.arcs.begin(),
                                                       graph.arcs.end(), graph.vertices);
  SparseRows rows;
  for (std::size_t vertex = 0; vertex < num_vertices(reference); ++vertex, rows.end_row())
    for (auto [target, end] = adjacent_vertices(vertex, reference); target != end; ++target)
      rows.add(static_cast<Count>(*target));
  const OwnedPlan plan(clfftCreateBfsPlan, {sizeof(clfftBfs), rows.rows(), rows.offsets.data(), rows.indices.data()},
                       pose);

  for (const Count source : sources) {
    SCOPED_TRACE(testing::Message() << graph.name << " from " << source << " on " << name_of(pose));
    Vertices expected(graph.vertices, -1);
    expected[source] = 0;
    boost::breadth_first_search(
        reference, source,
        boost::visitor(boost::make_bfs_visitor(boost::record_distances(expected.data(), boost::on_tree_edge{}))));

    // One buffer holds the source, the levels, the parents, and a word to be left alone.
    const cl::Buffer buffer = upload(Vertices(2 * graph.vertices + 2, static_cast<cl_int>(source)));
    require(run_operator(plan, {{buffer(), 0}, {buffer(), 4}, {buffer(), 4 + 4 * rows.rows()}}));
    const Vertices all = download<cl_int>(buffer);
    const auto levels = all.begin() + 1, parents = levels + graph.vertices;
    ASSERT_EQ(Vertices(levels, parents), expected);
    EXPECT_EQ(all.back(), source);

    Vertices proven(graph.vertices, -1);
    proven[source] = static_cast<cl_int>(source);
    for (const auto& [from, to] : graph.arcs)
      if (parents[to] == from && expected[from] >= 0 && expected[to] == expected[from] + 1) proven[to] = parents[to];
    ASSERT_EQ(Vertices(parents, parents + graph.vertices), proven);
    for (Count vertex = 0; vertex < graph.vertices; ++vertex)
      ASSERT_EQ(proven[vertex] < 0, expected[vertex] < 0) << vertex;
  }
}

// All graphs share their kernels, so a test for each device costs one compile.
void check_every_kind(Pose pose) {
  Dice dice(1);
  check({"no arcs", 1}, pose, {0});
  check(path(), pose, {0, 9000});
  check(layers(), pose, {0});
  check(dumbbell(dice), pose, {0, 10020, 20076});
  check(hubs(), pose, {0, 1, 25000});
  check(skewed(dice, 14), pose, {0});
}

// The largest is shared among threads, and its last bucket is not full.
TEST(Bfs, ListsIncomingArcsFromTheLargestSourcesFirst) {
  Dice dice(1);
  for (const auto& [vertices, most_arcs] : {std::pair<Count, Count>{1, 0}, {5, 3}, {700, 2}, {70001, 62}}) {
    ops::Pattern graph{{0}, {}};
    std::vector<std::uint32_t> order;
    for (std::uint32_t vertex = 0; vertex < vertices; ++vertex) {
      for (Count arcs = dice.between(0, most_arcs); arcs > 0; --arcs)
        graph.indices.push_back(static_cast<std::uint32_t>(dice.between(0, vertices - 1)));
      graph.offsets.push_back(graph.indices.size());
      order.push_back(vertex);
    }
    std::ranges::sort(order, std::greater(), [&](std::uint32_t v) { return std::pair(graph.length(v), v); });
    std::vector<std::vector<std::uint32_t>> sources(vertices);
    for (const std::uint32_t source : order)
      for (const std::uint32_t target : graph.row(source)) sources[target].push_back(source);

    const ops::Pattern found = ops::reversed(graph);
    ASSERT_EQ(found.rows(), vertices);
    for (Count vertex = 0; vertex < vertices; ++vertex)
      ASSERT_TRUE(std::ranges::equal(found.row(vertex), sources[vertex])) << vertex << " of " << vertices;
  }
}

TEST(Bfs, AgreesWithBoost) { check_every_kind(Pose::real); }
TEST(Bfs, AgreesWithBoostOnAGpu) { check_every_kind(Pose::gpu); }

class SmallBfs : public testing::Test {
 protected:
  SparseRows graph{{0, 1, 2, 2, 3}, {1, 2, 0}};
  Bfs plan{machine().context(), 4, graph.offsets.data(), graph.indices.data()};
  cl::Buffer source = upload(Vertices{1}), levels = upload(Vertices(4, 7));
};

TEST_F(SmallBfs, DoesWithoutParents) {
  plan.run(machine().queue(), source(), levels());
  EXPECT_THAT(download<cl_int>(levels), ElementsAre(-1, 0, 1, -1));
}

TEST_F(SmallBfs, ReadsItsSourceAfterTheWaitList) {
  const cl::CommandQueue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  cl::Event written, done;
  queue.enqueueFillBuffer(source, cl_uint{3}, 0, sizeof(cl_uint), nullptr, &written);
  plan.enqueue(queue(), {{source(), levels()}}, {written()}, &done());
  done.wait();
  EXPECT_THAT(download<cl_int>(levels), ElementsAre(1, 2, 3, 0));
}

TEST_F(SmallBfs, RefusesASourceOutOfRangeAndWritesNothing) {
  source = upload(Vertices{4});
  EXPECT_TRUE(refused(run_operator(plan.handle(), {{source(), 0}, {levels(), 0}}), CLFFT_INVALID_ARG_VALUE,
                      {"source is 4", "less than 4"}));
  EXPECT_THAT(download<cl_int>(levels), testing::Each(7));
}

TEST_F(SmallBfs, RefusesATargetOutOfRange) {
  graph.indices[2] = 4;
  const clfftBfs bfs{sizeof bfs, 4, graph.offsets.data(), graph.indices.data()};
  clfftPlanHandle handle = 0;
  EXPECT_TRUE(refused(clfftCreateBfsPlan(&handle, machine().context(), &bfs), CLFFT_INVALID_ARG_VALUE,
                      {"targets[2], of vertex 3, is 4"}));
}

TEST_P(DrawnDevice, SearchesAGraph) {
  const Graph graph = dice.between(0, 2) == 0 ? hubs() : skewed(dice, 14);
  expect_right_or_refused([&] { check(graph, pose, {0, dice.between(0, graph.vertices - 1)}); });
}

class RandomBfs : public FullTest<unsigned> {};

TEST_P(RandomBfs, AgreesWithBoost) {
  const Pose pose = capable_poses.at(GetParam() % capable_poses.size());
  if (GetParam() < capable_poses.size()) check_every_kind(pose);
  Dice dice(GetParam());
  const Graph graph = skewed(dice, dice.between(1, 17));
  check(graph, pose, {0, dice.between(0, graph.vertices - 1)});
}

INSTANTIATE_TEST_SUITE_P(Full, RandomBfs, testing::Range(0U, 60U));

}  // namespace
}  // namespace clfft::test
