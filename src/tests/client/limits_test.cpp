// Input past a stated limit is refused by name, with little memory to spare.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>
#include <zlib.h>

#include <functional>

#include "formats/checkpoint.hpp"
#include "formats/fasta.hpp"
#include "formats/graphs/graph.hpp"
#include "formats/matrix.hpp"
#include "formats/meshes.hpp"
#include "formats/sparse_files.hpp"
#include "formats/substitutions.hpp"
#include "support/temporary_folder.hpp"
#include "system/files.hpp"
#include "system/sizes.hpp"

namespace clfft::client {
namespace {

class Limits : public testing::Test {
 protected:
  using Reader = std::function<void(const std::string& path)>;

  static void matrix(const std::string& path) { (void)read_matrix(path, Purpose::any, 1024 * mebibyte); }
  static void sparse(const std::string& path) { (void)read_sparse_matrix(path); }
  static void graph(const std::string& path) { (void)read_graph(path); }
  static void mesh(const std::string& path) { (void)read_mesh(path, {}); }
  static void sequences(const std::string& path) { (void)read_sequences(path, "AX"); }
  static void scores(const std::string& path) { (void)read_substitutions(path); }

  // Zeros follow `start`, and take no room on the disk.
  static std::string huge(const std::string& path, const std::string& start = "") {
    write_atomically(path, {start});
    std::filesystem::resize_file(path, 2048 * mebibyte + 1);
    return path;
  }

  static void expect_refusal(const Reader& read, const std::string& path, const std::string& cause) {
    rlimit usual{};
    ASSERT_EQ(getrlimit(RLIMIT_AS, &usual), 0);
    const std::size_t in_use = std::stoul(read_file("/proc/self/statm")) * getpagesize();
    const rlimit cap{in_use + 256 * mebibyte, usual.rlim_max};
    ASSERT_EQ(setrlimit(RLIMIT_AS, &cap), 0);
    EXPECT_THAT([&] { read(path); }, testing::ThrowsMessage<Error>(testing::HasSubstr(cause)));
    setrlimit(RLIMIT_AS, &usual);
  }

 private:
  test::TemporaryFolder folder_;
};

TEST_F(Limits, OfAFile) {
  for (const auto read : {matrix, sparse, graph, mesh, sequences, scores})
    expect_refusal(read, huge("a"), "a: it is larger than the limit of 2048 MiB");
  write_atomically("b.loc", {std::string(4, '\0')});
  expect_refusal(sequences, huge("b.data"), "b.data: it is larger than the limit");
  expect_refusal(sequences, huge("b.loc"), "b.loc: it is larger than the limit");
}

TEST_F(Limits, OfAnArray) {
  const std::string header = "{'descr':'<f8','fortran_order':False,'shape':(65536,65536)}";
  huge("a.npy", fmt::format("\x93NUMPY\1{0}{1}{0}{2}", '\0', static_cast<char>(header.size()), header));
  expect_refusal(matrix, "a.npy", "34359738368 bytes of data, past the limit of 1073741824");
  expect_refusal(sparse, "a.npy", "past the limit of 8589934592");
}

TEST_F(Limits, OfACheckpoint) {
  expect_refusal([](const std::string& path) { (void)Checkpoint(path, {"task"}).load(100); },
                 huge("a", "clFFT checkpoint 1 "), "too large");
}

TEST_F(Limits, OfWhatAHeaderAnnounces) {
  const std::string banner = "%%MatrixMarket matrix ";
  for (const auto& [read, text, cause] : std::vector<std::tuple<Reader, std::string, std::string>>{
           {matrix, banner + "coordinate real general\n32769 32768 0\n", "past the limit of 1073741824 elements"},
           {matrix, banner + "array real general\n32768 32768\n1\n", "announces 1073741824 entries"},
           {matrix, "P5 32768 32768 255\n1", "announces 1073741824 pixels"},
           {matrix, "30000\n1 2\n", "announces a matrix of 30000 x 30000"},
           {sparse, banner + "coordinate real general\n268435457 1 0\n", "past the limit of 268435456"},
           {sparse, "1\n200000000\n1 1\n", "announces 200000000 rows"},
           {graph, "200000000\n0 0\n", "announces 200000000 vertices"},
           {mesh, "200000000\n1\n", "too short for 200000000 cells"},
           {mesh, "NPOIN= 200000000\n", "too short for 200000000 more lines"}}) {
    write_atomically("a", {text});
    expect_refusal(read, "a", cause);
  }
}

TEST_F(Limits, OfAnUnpackedText) {
  const std::string residues(4 * mebibyte, 'A');
  gzFile packed = gzopen("a.gz", "wb");
  gzputs(packed, residues.c_str());
  ASSERT_EQ(gzclose(packed), Z_OK);
  EXPECT_EQ(read_sequences("a.gz", "AX").sequences.residues.size(), residues.size());

  const std::string member = read_file("a.gz");
  write_atomically("a.gz", std::vector<std::string_view>(513, member));
  expect_refusal(matrix, "a.gz", "larger than the limit of 2048 MiB when unpacked");
}

}  // namespace
}  // namespace clfft::client
