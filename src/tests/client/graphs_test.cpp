#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "formats/graphs/graph.hpp"
#include "support/temporary_folder.hpp"
#include "system/error.hpp"
#include "system/files.hpp"

namespace clfft::client {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

class Graphs : public testing::Test {
 protected:
  using Cases = std::vector<std::pair<std::string, std::string>>;

  static GraphFile read(const std::string& content, const GraphOptions& options = {}, const std::string& name = "a") {
    std::ofstream(name, std::ios::binary) << content;
    return read_graph(name, options);
  }

  // Such as "1>2 1>3", by id and in the order of their starts.
  static std::string arcs_of(const GraphFile& file) {
    const auto id = [&](std::size_t vertex) {
      return file.has_negative_ids ? std::to_string(static_cast<std::int64_t>(file.id(vertex)))
                                   : std::to_string(file.id(vertex));
    };
    std::vector<std::string> arcs;
    for (std::size_t from = 0; from < file.content.rows(); ++from) {
      for (const std::size_t to : std::multiset(file.content.row(from).begin(), file.content.row(from).end()))
        arcs.push_back(id(from) + '>' + id(to));
    }
    return fmt::format("{}", fmt::join(arcs, " "));
  }

  static void expect(const std::vector<std::string>& contents, const std::string& arcs,
                     const GraphOptions& options = {}) {
    for (const std::string& content : contents)
      EXPECT_NO_THROW(EXPECT_EQ(arcs_of(read(content, options)), arcs) << content) << content;
  }

  static void expect_refusals(const Cases& cases) {
    for (const auto& each : cases)
      EXPECT_THAT([&] { (void)read(each.first); }, ThrowsMessage<Error>(HasSubstr(each.second))) << each.first;
  }

  static constexpr const char* pattern = "%%MatrixMarket matrix coordinate pattern general\n";

 private:
  test::TemporaryFolder folder_;
};

TEST_F(Graphs, ReadTheSameHoweverTheyAreSaved) {
  expect({"1 3\n3 1\n1 2\n", "\ufeff# From To\r\n1\t3\r\n\r\n3\t1\r\n1\t2", "source,target\n1,3\n\"3\", \"1\"\n1,2,\n",
          "1;3;0,5\n3;1;2\n1;2;1\n", "1.0e+00 3.0\n3 1\n1 2\n", "\"1 3\"\n\"3 1\"\n\"1 2\"\n",
          pattern + std::string("4 4 3\n2 4\n4 2\n2 3\n"), "4\n0 0\n1 2\n0 0\n0 1\n\n1\n\n3\n1 9\n3 9\n2 9\n",
          "c roads\np sp 3 3\na 1 3 5\nc more\na 3 1 5\na 1 2 -1\n"},
         "1>2 1>3 3>1");
}

TEST_F(Graphs, FurtherColumnsMayHoldAnything) {
  expect({"1 3 {}\n3 1 {'weight': 3, 'kind': 'a;b'}\n1 2\n", "1,3,a\tb;c\n3,1,#N/A\n1,2,#ff0000\n",
          "1,3,\"two # lines\n7,8\"\n3,1,\"5\"\" nail\"\n1,2,,x\n", "1\t3\t5\" nail\n3\t1\t1,5\n1\t2\t1\t2\t3\n"},
         "1>2 1>3 3>1");
  EXPECT_THAT(read("0 1 2 3\n1 2\n").notes, Contains(HasSubstr("--read-as adjacency")));
  expect({"0 1 2\n1 2\n2\n"}, "0>1 0>2 1>2", {.format = GraphFormat::adjacency});
}

TEST_F(Graphs, AHeadingSaysWhereTheEndsAre) {
  expect({",source,target\n0,2,0\n1,0,3\n", ",0,1\n0,2,0\n1,0,3\n", "\"a\" \"b\"\n\"1\" 2 0\n\"2\" 0 3\n",
          "Id,Label,Target,Source\n7,big road,0,2\n8,\"a, b\",3,0\n"},
         "0>3 2>0");
  expect({"Source,Target,Type\n1,2,Undirected\n2,3,Directed\n"}, "1>2 2>1 2>3");
  expect({"9 9\nx 1 2\n"}, "1>2", {.table = {.skip_rows = 1, .skip_columns = 1}});
  expect_refusals({{"a b\n1 2 0\n2 0 3\n", "--skip-columns 1"}, {"3 3 1\n1 2\n", "--skip-rows 1"}});
  EXPECT_THAT(read("4 2\n0 1\n1 3\n").notes, Contains(HasSubstr("--skip-rows 1")));
}

TEST_F(Graphs, TabsMayHoldEmptyCells) {
  expect_refusals({{"source\ttarget\tweight\n1\t2\t7\n2\t\t9\n", "line 3: a vertex must be"},
                   {"\t2\t9\n1\t2\t7\n", "line 1: a vertex must be"}});
  expect({"Source\tTarget\tLabel\tType\n1\t2\told road\tUndirected\n",
          "Source\tTarget\tLabel\tType\n1\t2\t\tUndirected\n"},
         "1>2 2>1");
  expect({"1\t\t2\n1000\t3\n", "\t1\t2\n\t1000\t3\n", "1 2\t0.5\n1000 3\t1\n", "#\tfrom\tto\n1\t2\t7\n1000\t3\t7\n",
          "#,source,target\n7,1,2\n9,1000,3\n", "#\tsource\ttarget\n1\t1\t2\n2\t1000\t3\n"},
         "1>2 1000>3");
}

TEST_F(Graphs, DeclarationsAreFollowed) {
  expect({"% sym unweighted\n% 1 2 2\n2 1\n", "# Undirected graph: x.txt\n2\t1\n", "# directed: false\n2 1\n",
          "# directed=False, weighted=False\n2 1\n", "# is_directed: no\n2 1\n", "# Bipartite graph\n2 1\n",
          pattern + std::string("% kind: undirected graph\n3 3 1\n3 2\n")},
         "1>2 2>1");
  expect({"% asym unweighted\n2 1\n", "# undirected: false\n2 1\n", "# Directed graph\n2 1\n",
          "# Directed, no loops\n2 1\n", "# undirected=0, weighted=1\n2 1\n", "# Bipartite directed graph\n2 1\n"},
         "2>1");
  expect({"% sym unweighted\n2 1\n"}, "2>1", {.undirected = false});
  EXPECT_THAT(read("# made from an undirected graph\n2 1\n").notes, Contains(HasSubstr("--undirected")));
  EXPECT_THAT(read("% sym\n2 1\n1 2\n").notes, IsEmpty());

  expect({"% bip unweighted\n% 2 2 2\n1 1\n2 1\n"}, "1>3 2>3 3>1 3>2");
  expect({pattern + std::string("% kind: bipartite graph\n1 2 1\n1 2\n")}, "0>2 2>0");
  expect({"0 0\n1 0\n"}, "0>2 1>2", {.two_sides = true});
  EXPECT_THAT(read("# a bipartite graph\n1 1\n").notes, Contains(HasSubstr("--sides 2")));
  EXPECT_THAT(read("# a bipartite graph\n1 2\n").notes, Contains(HasSubstr("--undirected")));
}

TEST_F(Graphs, IdsAreAnyIntegersOf64Bits) {
  expect({"18446744073709551615 9007199254740993\n0 1e+09\n"}, "0>1000000000 18446744073709551615>9007199254740993");
  const GraphFile file = read("5 -9223372036854775808\n-1 5\n", {.source = "-1"});
  EXPECT_EQ(arcs_of(file), "-1>5 5>-9223372036854775808");
  EXPECT_EQ(file.source, 1U);
  EXPECT_FALSE(file.index_length);

  const GraphFile wide = read("7 268435455\n", {.source = "9"});
  EXPECT_EQ(wide.content.rows(), 3U);
  EXPECT_EQ(wide.id(wide.source), 9U);
  EXPECT_EQ(wide.index_length, 268435456U);
  EXPECT_FALSE(read("7 268435456\n").index_length);
  EXPECT_THAT([] { (void)read("7 268435456\n", {.source = "9"}); }, ThrowsMessage<Error>(HasSubstr("no such vertex")));
}

TEST_F(Graphs, MetisIsReadWithAnyWeights) {
  expect({"% a path\n4 2\n3\n\n1 4\n3\n", "4 2 1\n3 9\n\n1 9 4 8\n3 8\n", "4 2 010 2\n5 5 3\n5 5\n5 5 1 4\n5 5 3\n",
          "4 2 111\n1 5 3 9\n1 5\n1 5 1 9 4 8\n1 5 3 8\n", "p edge 4 2\ne 1 3\ne 4 3\n", "p tw 4 2\n1 3\n3 4\n"},
         "1>3 3>1 3>4 4>3");
  const std::string triangle = "3 3\n2 3\n1 3\n1 2\n";
  EXPECT_EQ(read(triangle, {}, "a.graph").content.entries(), 6U);
  EXPECT_EQ(read(triangle, {.format = GraphFormat::metis}).content.entries(), 6U);
  EXPECT_EQ(read(triangle, {.format = GraphFormat::edges}).content.entries(), 4U);
  EXPECT_EQ(arcs_of(read("1 2\n2 3\n", {}, "a.graph")), "1>2 2>3");
  EXPECT_THAT([] { (void)read("3 6\n2 3\n1 3\n1 2\n", {}, "a.graph"); },
              ThrowsMessage<Error>(HasSubstr("announces 6 edges")));
  EXPECT_EQ(read("p max 3 1\nn 2 s\nn 3 t\na 2 3 1\n").ids.at(0), 2U);
  expect_refusals({{triangle, "--read-as metis"},
                   {"3 2\n2 3\n1\n2\n", "METIS vertex 1 has the neighbour 3"},
                   {"3 3\n2 3\n1\n1\n", "announces 3 edges"},
                   {"2 1\n2\n3\n", "line 3: the METIS neighbour 3 is outside"},
                   {"p sp 2 2\na 1 2 1\n", "announces 2 arcs, and has 1"},
                   {"p sp 2 1\na 0 2 1\n", "line 2: the DIMACS vertex 0"},
                   {"p cnf 2 1\n1 -2 0\n", "DIMACS file of the kind \"cnf\""}});
}

TEST_F(Graphs, ABadOneIsRefusedWithItsLine) {
  expect_refusals({{"# nothing\n", "no edges"},
                   {"0 1\n2\n", "line 2: an edge has two vertices"},
                   {"0 1.5\n", "line 1: a vertex must be a whole number"},
                   {"1,234\t5\n", "is \"1,234\""},
                   {"1,234,567;5\n", "is \"1,234,567\""},
                   {"1\t2 345\n", "\"2 345\" is ambiguous"},
                   {"1.000 5\n", "is \"1.000\""},
                   {"0,,1\n", "is \"\""},
                   {"0,1,x\n#NV,2,y\n", "error cell"},
                   {"0,1,x\n#N/A,2\n", "error cell"},
                   {"0 1 2\n1 2\n2\n", "--read-as adjacency"},
                   {"0 18446744073709551616\n", "of 64 bits"},
                   {"-1 9223372036854775808\n", "no type of 64 bits"},
                   {"0 1.23457E+11\n", "may have been rounded"},
                   {"0,1,\"a\n1,2\n", "line 1: its quoted cell is never closed"},
                   {"99999\n0 1\n", "announces 99999 vertices"},
                   {"1\n0 1\n1\n", "line 3: the source is 1, outside 0 to 0"},
                   {"1\n0 1\n0\n1\n1 5\n", "line 5: an arc's target is 1"},
                   {"1\n1 1\n0\n1\n0 5\n", "line 2: vertex 0 has 1 arcs from number 1 on"},
                   {"2\n0 1\n0 1\n0\n1\n0 5\n", "line 3: vertex 1 brings the degrees past"},
                   {pattern + std::string("2 3 0\n"), "square"},
                   {"digraph G {\n1 -> 2\n}\n", "DOT"},
                   {"graph [\nnode [ id 1 ]\n]\n", "GML"},
                   {"*Vertices 2\n*Edges\n1 2\n", "Pajek"},
                   {"<?xml version=\"1.0\"?>\n<graphml>", "GraphML"}});
}

}  // namespace
}  // namespace clfft::client
