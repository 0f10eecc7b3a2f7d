#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "formats/sparse_files.hpp"
#include "references/sparse_checks.hpp"
#include "support/temporary_folder.hpp"
#include "system/error.hpp"
#include "system/files.hpp"

namespace clfft::client {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

using Refusals = std::vector<std::pair<std::string, std::string>>;

const std::string market = "%%MatrixMarket matrix coordinate ";
const std::string classic_matrix = "2\n3\n3\n500000\n50.0\n1.5\n0.5\n0 2 3\n0 2 1\n1.5 -2 3\n";

class SparseFiles : public testing::Test {
 protected:
  static std::string saved(const std::string& content) {
    write_atomically("a", {content});
    return "a";
  }

 private:
  test::TemporaryFolder folder_;
};

TEST_F(SparseFiles, AMatrixReadsTheSameInEveryFormat) {
  for (const std::string& content :
       {market + "real general\n2 3 3\n2 2 3\n1 1 1.5\n1 3 -2\n", "1\n\n" + classic_matrix,
        std::string("%%MatrixMarket matrix array real general\n2 3\n1.5\n0\n0\n3\n-2\n0\n"),
        std::string("\ufeff1.5,0,-2\r\n0,3,0\r\n")}) {
    SCOPED_TRACE(content);
    const Sparse matrix = read_sparse_matrix(saved(content)).content;
    EXPECT_EQ(matrix.columns, 3U);
    EXPECT_THAT(matrix.offsets, ElementsAre(0, 2, 3));
    EXPECT_THAT(matrix.indices, ElementsAre(0, 2, 1));
    EXPECT_THAT(matrix.values, ElementsAre(1.5, -2, 3));
  }
}

TEST_F(SparseFiles, ASymmetryIsFilledIn) {
  const Sparse matrix = read_sparse_matrix(saved(market + "real skew-symmetric\n99999 99999 1\n3 1 5\n")).content;
  EXPECT_EQ(matrix.rows(), 99999U);
  EXPECT_THAT(matrix.row(0), ElementsAre(2));
  EXPECT_THAT(matrix.values, ElementsAre(-5, 5));
}

TEST_F(SparseFiles, OneOfSeveralClassicMatricesIsChosen) {
  const std::string path = saved("2\n" + classic_matrix + "1 1 1 0 0 0 0 0 1 0 7");
  EXPECT_THAT(read_sparse_matrix(path, 1).content.values, ElementsAre(7));
  EXPECT_THAT([&] { (void)read_sparse_matrix(path); }, ThrowsMessage<Error>(HasSubstr("--matrix")));
  EXPECT_THAT([&] { (void)read_sparse_matrix(path, 2); }, ThrowsMessage<Error>(HasSubstr("none of number 2")));
}

TEST_F(SparseFiles, ABadMatrixIsRefusedWithItsLine) {
  const std::string head = "1\n3\n3 2 0 0 0 0\n";
  for (const auto& refusal : Refusals{{head + "0 2 1 2\n", "line 4: an offset is 1, outside 2 to 2"},
                                      {head + "0 1 1 1\n", "line 4: the last offset is 1"},
                                      {head + "0 1 1 2\n0 3\n", "line 5: a column is 3, outside 0 to 2"},
                                      {head + "0 1 1 2\n0 1\n1\n", "ends where a value should be"},
                                      {head + "0 1 1 2\n0 1\n1 2 3\n", "\"3\" follows the last value"},
                                      {"1\n3\n3 99999999999\n", "announces 99999999999 entries"},
                                      {market + "real general\n999999999 1 0\n", "past the limit"}}) {
    EXPECT_THAT([&] { (void)read_sparse_matrix(saved(refusal.first)); },
                ThrowsMessage<Error>(HasSubstr(refusal.second)));
  }
}

TEST(SparseStructures, AreWhatTheyAreCalled) {
  const Sparse cube = laplacian(3, 3);
  EXPECT_THAT(cube.row(13), ElementsAre(4, 10, 12, 13, 14, 16, 22));
  EXPECT_THAT(std::span(cube.values).first(4), ElementsAre(6, -1, -1, -1));
  EXPECT_THAT(grid_graph(2).indices, ElementsAre(1, 2, 0, 3, 0, 3, 1, 2));

  const Sparse both_ways = undirected({3, {0, 3, 3, 4}, {2, 1, 2, 2}});
  EXPECT_THAT(both_ways.offsets, ElementsAre(0, 2, 3, 5));
  EXPECT_THAT(both_ways.indices, ElementsAre(1, 2, 0, 0, 2));

  const Sparse rmat = rmat_graph(10);
  std::size_t most_arcs = 0;
  for (std::size_t vertex = 0; vertex < 1024; ++vertex) most_arcs = std::max(most_arcs, rmat.row(vertex).size());
  EXPECT_GT(rmat.entries(), 16 * 1024U);
  EXPECT_GT(most_arcs, 10 * rmat.entries() / 1024);
}

TEST(SparseChecks, FindAWrongProduct) {
  const Sparse matrix{2, {0, 2}, {0, 1}};
  const std::vector<float> values{1, -1};
  const std::vector<float> x{3, 1};
  const SparseProduct<float> product{&matrix, values, x};
  EXPECT_EQ(product.error_of(std::vector<float>{2}, false), 0);
  EXPECT_EQ(product.error_of(std::vector<float>{3}, false), 0.25);
  EXPECT_EQ(product.error_of(std::vector<float>{NAN}, true), INFINITY);
}

TEST(SparseChecks, FindAWrongSearch) {
  using Vertices = std::vector<std::int32_t>;
  const Sparse graph{4, {0, 2, 3, 3, 4}, {1, 2, 2, 0}};
  const auto faults = [&](const Vertices& levels, const Vertices& parents) {
    return search_faults(graph, 0, levels, parents);
  };
  EXPECT_EQ(faults({0, 1, 1, -1}, {0, 0, 0, -1}), 0U);
  EXPECT_EQ(faults({0, 1, 2, -1}, {0, 0, 1, -1}), 1U);
  EXPECT_EQ(faults({0, 1, 1, -1}, {0, 0, 1, -1}), 1U);
  EXPECT_EQ(faults({0, 1, -1, -1}, {0, 0, -1, -1}), 1U);
  EXPECT_EQ(faults({0, 1, 1, 1}, {0, 0, 0, 0}), 1U);
  EXPECT_EQ(faults({-1, -1, -1, -1}, {-1, -1, -1, -1}), 1U);
}

}  // namespace
}  // namespace clfft::client
