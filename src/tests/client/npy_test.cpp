#include "formats/npy.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <string>

#include "support/temporary_folder.hpp"
#include "system/files.hpp"

namespace clfft::client {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string file_of(const std::string& header, const std::string& data, char version = 1) {
  std::string text = "\x93NUMPY"s + version + '\0';
  for (unsigned byte = 0; byte < (version == 1 ? 2U : 4U); ++byte) text += static_cast<char>(header.size() >> 8 * byte);
  return text + header + data;
}

std::string header_of(const std::string& descr, const std::string& shape, const std::string& order = "False") {
  return "{'descr': '" + descr + "', 'fortran_order': " + order + ", 'shape': " + shape + ", }\n";
}

class Npy : public testing::Test {
 protected:
  static NpyArray read(const std::string& content) {
    write_atomically("a.npy", {content});
    return read_npy("a.npy");
  }

  static void expect_refusal(const std::string& content, const std::string& cause) {
    EXPECT_THAT([&] { (void)read(content); },
                ThrowsMessage<std::runtime_error>(AllOf(HasSubstr("a.npy: "), HasSubstr(cause))));
  }

 private:
  test::TemporaryFolder folder_;
};

TEST_F(Npy, ReadsEverySpellingOfATypeThatNumPyLoads) {
  for (const auto& [descr, type] : std::vector<std::pair<std::string, NpyType>>{{"float64", {'f', 8}},
                                                                                {"<d", {'f', 8}},
                                                                                {"f", {'f', 4}},
                                                                                {"?", {'b', 1}},
                                                                                {"b", {'i', 1}},
                                                                                {"|B", {'u', 1}},
                                                                                {"int16", {'i', 2}},
                                                                                {"complex", {'c', 16}}}) {
    EXPECT_EQ(read(file_of(header_of(descr, "(1,)"), std::string(16, '\0'))).type, type) << descr;
  }
  EXPECT_EQ(read(file_of(header_of(">h", "(1,)"), "\1\2")).scalars<int>().at(0), 258);
}

TEST_F(Npy, DecodesEveryTypeInBothByteOrders) {
  struct Case {
    std::string code;
    std::string big_endian;
    double value;
  };
  for (const auto& [code, bytes, value] : {Case{"b1", "\1", 1},
                                           {"i1", "\xfe", -2},
                                           {"u1", "\xfe", 254},
                                           {"i2", "\xfe\xff", -257},
                                           {"u2", "\xfe\xff", 65279},
                                           {"i4", "\xff\xff\xff\xfd", -3},
                                           {"u4", "\xff\xff\xff\xfd", 4294967293},
                                           {"i8", "\xff\0\0\0\0\0\0\0"s, -0x1p56},
                                           {"u8", "\x80\0\0\0\0\0\0\0"s, 0x1p63},
                                           {"f2", "\xc1\0"s, -2.5},
                                           {"f4", "\x3f\xc0\0\0"s, 1.5},
                                           {"f8", "\x40\x04\0\0\0\0\0\0"s, 2.5}}) {
    SCOPED_TRACE(code);
    EXPECT_THAT(read(file_of(header_of(">" + code, "(1,)"), bytes)).scalars<double>(), ElementsAre(value));
    EXPECT_THAT(read(file_of(header_of("<" + code, "(1,)"), {bytes.rbegin(), bytes.rend()})).scalars<double>(),
                ElementsAre(value));
  }
}

TEST_F(Npy, SwapsEachPartOfAComplexNumberByItself) {
  EXPECT_THAT(read(file_of(header_of(">c8", "(1,)"), "\x3f\xc0\0\0\xc0\0\0\0"s)).scalars<float>(),
              ElementsAre(1.5, -2));
}

TEST_F(Npy, TurnsFortranOrderIntoCOrder) {
  const NpyArray array = read(file_of(header_of("|u1", "(2, 3, 2)", "True"), "\0\1\2\3\4\5\6\7\10\11\12\13"s));
  EXPECT_THAT(array.shape, ElementsAre(2, 3, 2));
  EXPECT_THAT(array.scalars<int>(), ElementsAre(0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11));
}

TEST_F(Npy, ReadsEveryVersionAndOtherWritersHeaders) {
  for (const char version : {'\1', '\2', '\3'}) {
    for (const std::string& header :
         {header_of("|u1", "(1, 2)"), header_of("u1", "(1L, 2L)"),
          R"({"shape":(1,2,),"fortran_order":False,"descr":"=u1"})"s + std::string(300, ' ')}) {
      EXPECT_THAT(read(file_of(header, "\5\6 and a second array", version)).scalars<int>(), ElementsAre(5, 6));
    }
  }
}

TEST_F(Npy, ReadsScalarsAndEmptyArrays) {
  EXPECT_THAT(read(file_of(header_of("|u1", "()", "True"), "\7")).scalars<int>(), ElementsAre(7));
  EXPECT_THAT(read(file_of(header_of("<f4", "(3, 0)", "True"), "")).shape, ElementsAre(3, 0));
}

TEST_F(Npy, RefusesAFileCutAnywhere) {
  const std::string whole = file_of(header_of("<i2", "(3,)"), "aabbcc", 2);
  expect_refusal("", "empty");
  for (std::size_t size = 1; size < whole.size(); ++size) expect_refusal(whole.substr(0, size), "truncated");
}

TEST_F(Npy, NamesWhatItCannotRead) {
  expect_refusal("1,2,3\n4,5,6\n", "not a .npy file");
  expect_refusal("PK\3\4....", ".npz");
  expect_refusal(file_of(header_of("<f4", "()"), "", 4), "version 4");
  for (const char* type : {"<U3", "|O", "<f16", "<c32", "<M8[ns]", "|S4", ""}) {
    expect_refusal(file_of(header_of(type, "(1,)"), ""), "the type \""s + type);
  }
  expect_refusal(file_of("{'descr': [('a', '<f4')]", ""), "structured");
  expect_refusal(file_of("{'descr': '<f4', 'shape': (1,)}", ""), "no 'fortran_order'");
  expect_refusal(file_of(header_of("<f4", "(-1,)"), ""), "expected a length");
}

TEST_F(Npy, RefusesWhatIsPastItsLimitsWithoutAllocating) {
  expect_refusal(file_of(header_of("<f8", "(1000000, 1000000, 1000)"), "1234"), "4 of 8000000000000000 bytes");
  expect_refusal(file_of(header_of("<f8", "(4294967296, 4294967296)"), ""), "too large");
  expect_refusal("\x93NUMPY\2\0\xff\xff\xff\xff"s, "the limit is 65535");
  std::string shape = "(";
  for (std::size_t axis = 0; axis <= npy_most_axes; ++axis) shape += "1,";
  expect_refusal(file_of(header_of("|u1", shape + ")"), "1"), "65 axes");
}

TEST_F(Npy, DamageGivesAnErrorOrAWholeArray) {
  const std::string whole = file_of(header_of(">i2", "(2, 3)", "True"), "aabbccddeeff");
  std::mt19937 random(1);
  for (int trial = 0; trial < 1000; ++trial) {
    std::string damaged = whole;
    damaged[random() % whole.size()] = whole[random() % whole.size()];
    try {
      const NpyArray array = read(damaged);
      std::size_t bytes = array.type.bytes;
      for (const std::size_t length : array.shape) bytes *= length;
      EXPECT_EQ(array.data.size(), bytes) << damaged;
    } catch (const std::runtime_error& error) {
      EXPECT_THAT(error.what(), HasSubstr("a.npy: "));
    }
  }
}

TEST_F(Npy, WritesAlignedDataThatReadsBack) {
  const std::vector<float> values{1, 2, 3, 4};
  for (std::vector<std::size_t> shape{2}; shape.size() <= npy_most_axes; shape.push_back(1)) {
    write_npy("b.npy", {'c', 8}, shape, std::as_bytes(std::span(values)));
    EXPECT_EQ(std::filesystem::file_size("b.npy") % 64, sizeof(float) * values.size());
    const NpyArray array = read_npy("b.npy");
    EXPECT_EQ(array.type, (NpyType{'c', 8}));
    EXPECT_EQ(array.shape, shape);
    EXPECT_EQ(array.scalars<float>(), values);
  }
}

TEST_F(Npy, ReplacesAFileThroughItsLinkAndKeepsItsPermissions) {
  namespace fs = std::filesystem;
  write_atomically("target", {"old"});
  fs::permissions("target", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("target", "link");
  write_atomically("link", {"n", "ew"});
  EXPECT_EQ(read_file("target"), "new");
  EXPECT_EQ(fs::status("target").permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(std::distance(fs::directory_iterator("."), {}), 2);
}

}  // namespace
}  // namespace clfft::client
