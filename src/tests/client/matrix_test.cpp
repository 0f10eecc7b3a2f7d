#include "formats/matrix.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <limits>
#include <random>

#include "formats/text.hpp"
#include "problems/noise.hpp"
#include "support/temporary_folder.hpp"
#include "system/files.hpp"

namespace clfft::client {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

using Shape = std::vector<std::size_t>;

const std::string coordinates = "%%MatrixMarket matrix coordinate real general\n";

class MatrixFile : public testing::Test {
 protected:
  static Matrix read(const std::string& content, Purpose purpose = Purpose::any, const std::string& name = "a") {
    write_atomically(name, {content});
    return read_matrix(name, purpose);
  }

  static void expect(const std::string& content, const Shape& shape, const std::vector<double>& values,
                     Purpose purpose = Purpose::any) {
    SCOPED_TRACE(content);
    const Matrix matrix = read(content, purpose);
    EXPECT_EQ(matrix.array.shape, shape);
    EXPECT_EQ(matrix.array.scalars<double>(), values);
  }

  static void expect_refusals(const std::vector<std::pair<std::string, std::string>>& cases) {
    for (const auto& refusal : cases) {
      EXPECT_THAT([&] { (void)read(refusal.first); }, ThrowsMessage<Error>(HasSubstr(refusal.second))) << refusal.first;
    }
  }

 private:
  test::TemporaryFolder folder_;
};

TEST_F(MatrixFile, RowsReadTheSameHoweverTheyAreSaved) {
  std::string utf16 = "\xff\xfe";
  for (const char letter : "1.5\t-2\r\n3000\t0.25\r\n"s) utf16 += {letter, '\0'};
  for (const std::string& content : std::vector<std::string>{
           "1.5 -2\n3000 0.25\n", "1.5 -2\r3000 .25", "\ufeff1.5,-2\r\n3000,0.25\r\n\r\n",
           "# made by hand\n\n  +1.5 \t -2.  # first\n% second\n\t3D3\t\t2.5E-1\n", "1.5, -2,\n,,\n3000, 0.25,\n",
           ",1.5,-2\n,3000,0.25\n", "\"1.5\",\"-2\"\n\"3,000\",\"0.25\"\n", "\"1,5\",-2\n3000,\"0,25\"\n",
           "sep=;\n1,5;-2\n3.000;0,25\n", "1,5\t-2\n3000\t0,25\n", "1.5 \u22122\n3000\u00a00.25\n",
           "Results of run A\nleft,right\n1.5,-2\n3000,0.25\n", "P1\tP2\n1.5\t-2\n3000\t0.25\n",
           "2\n1.5 -2 3000\n0.25\n", utf16}) {
    expect(content, {2, 2}, {1.5, -2, 3000, 0.25});
  }
}

TEST_F(MatrixFile, DoesNotMistakeLabelsOrDecimalsForColumns) {
  expect_refusals({{"0,5\n-0,25\n", "line 2: \"-0,25\" is ambiguous"}, {"4\n3,05\n", "decimal comma"}});
  expect(",a,b\n,1,2\n", {1, 2}, {1, 2});
  expect("0,5\n-1,0\n", {2, 2}, {0, 5, -1, 0});
  EXPECT_THAT(read("1.5,2\n,\n3,4\n").notes, ElementsAre(HasSubstr("line 2: rows of empty cells")));
  for (const char* text : {",\n1.5,2\n", "1.5\n2\n\"\"\n", "1.5\t2\n\t\n"})
    EXPECT_THAT(read(text).notes, ElementsAre(HasSubstr("rows of empty cells"))) << text;
  EXPECT_THAT(read(",\nx,y\n1.5,2\n\t\n").notes, ElementsAre(HasSubstr("heading")));
}

TEST_F(MatrixFile, TellsOfHeadings) {
  EXPECT_THAT(read("x,y\n1,2\n").notes, ElementsAre(HasSubstr("a, line 1: \"x,y\"")));
  EXPECT_THAT(read("nan,inf\n1,2\n").notes, IsEmpty());
}

TEST_F(MatrixFile, PurposeDecidesBetweenAColumnAndTheClassicForm) {
  const std::string both = "2\n5\n6\n7\n8\n";
  expect(both, {2, 2}, {5, 6, 7, 8}, Purpose::square);
  expect(both, {5, 1}, {2, 5, 6, 7, 8}, Purpose::right_hand_side);
  expect_refusals({{both, "a, line 1: the file is ambiguous"}});
  expect("2 5 6 7 8", {2, 2}, {5, 6, 7, 8}, Purpose::square);
  expect("2 5 6 7 8", {1, 5}, {2, 5, 6, 7, 8});
  expect("2\n5\n6\n", {3, 1}, {2, 5, 6});
  expect("1\n", {1, 1}, {1}, Purpose::square);
}

TEST_F(MatrixFile, BadRowsAreRefusedWithLineAndCause) {
  expect_refusals({{"", "a: it holds no numbers"},
                   {"one two\n", "a, line 1: the file ends without a row"},
                   {"1 2\n\n3\n", "a, line 3: this row has 1 numbers, and that on line 1 has 2"},
                   {"1 2\r\n3 4x\r\n", "a, line 2: \"4x\" is not a number"},
                   {"x,2\n3,4\n", "line 1: \"x\" is not a number"},
                   {"1 1e999\n", "\"1e999\" is not a number, or is outside the range"},
                   {"1,2,3\n4,,6\n", "line 2: cell 2 is empty"},
                   {",0,2\n0,5,6\n", "line 1: cell 1 is empty"},
                   {"\t1\t2\n3\t\t4\n", "line 1: cell 1 is empty"},
                   {"1,2\n#N/A,4\n5,6\n", "line 2: \"#N/A\" is not a number"},
                   {"1 234\t5\n6\t7 890\n", "line 1: \"1 234\" is ambiguous"},
                   {"1 1.#INF\n", "\"1.#INF\" is not a number"},
                   {"1,234;5\n6;7\n", "line 1: \"1,234\" is ambiguous"},
                   {"1,5;2\n3;4.5\n", "line 2: \"4.5\" is not a number in a file whose decimal point is ','"},
                   {"3\n1 2 3\n4 5 6\n", "line 1: it announces a matrix of 3 x 3, and 6 numbers follow"},
                   {"4000000000\n1 2\n", "announces a matrix of 4000000000 x 4000000000"},
                   {"1 2\0003"s, "byte 3 is zero"},
                   {"PK\3\4", "zip archive"},
                   {"\x1f\x8b\x08", "gzip"}});
}

TEST_F(MatrixFile, ReadsEveryKindOfMatrixMarket) {
  const std::string banner = "%%MatrixMarket matrix ";
  expect(coordinates + "% note\n2 3 3\n2 1 -.5\n1 3 4\n1 3 1\n", {2, 3}, {0, 0, 5, -0.5, 0, 0});
  expect("\xef\xbb\xbf\r\n%%matrixmarket MATRIX Coordinate Pattern Symmetric\r\n\r\n2\t2\t2\r\n2,1\r\n2 2", {2, 2},
         {0, 1, 1, 1});
  expect(coordinates + "1 2 0\n", {1, 2}, {0, 0});
  expect(banner + "coordinate integer skew-symmetric\n2 2 1\n2 1 7\n", {2, 2}, {0, -7, 7, 0});
  expect(banner + "array real general\n2 3\n1\n2\n3\n4\n5\n6\n", {2, 3}, {1, 3, 5, 2, 4, 6});
  expect(banner + "array real symmetric\n2 2\n1\n2\n3\n", {2, 2}, {1, 2, 2, 3});
  expect(banner + "array real skew-symmetric\n3 3\n1\n2\n3\n", {3, 3}, {0, -1, -2, 1, 0, -3, 2, 3, 0});
}

TEST_F(MatrixFile, BadMatrixMarketIsRefusedWithLineAndCause) {
  const std::string symmetric = "%%MatrixMarket matrix coordinate real symmetric\n";
  expect_refusals({{coordinates + "2 2 1\n0 1 5\n", "a, line 3: the row is 0, outside 1 to 2"},
                   {coordinates + "2 2 1\n1 3 5\n", "line 3: the column is 3"},
                   {coordinates + "2 2 1\n1 1 1,5\n", "line 3: an entry must have 3 numbers, and has 4"},
                   {coordinates + "2 2 2\n1 1 5\n", "ends after 1 of the 2 entries"},
                   {coordinates + "2 2 1\n1 1 5\n2 2 5\n", "line 4: there are more than the 1 entries"},
                   {coordinates + "2 2 99999999999\n1 1 5\n", "line 2: it announces 99999999999 entries"},
                   {coordinates + "4294967296 4294967296 1\n1 1 5\n", "past the limit"},
                   {coordinates + "-2 2 1\n", "the number of rows"},
                   {coordinates + "0 2 0\n", "no elements"},
                   {"%%MatrixMarket matrix array real general\n30000 30000\n1\n", "only 2 bytes follow"},
                   {"%%MatrixMarket matrix coordinate complex general\n", "line 1: \"complex\" is not supported"},
                   {symmetric + "2 3 0\n", "must be square"},
                   {symmetric + "2 2 2\n1 2 5\n2 1 5\n", "line 4: a file with a symmetry stores one triangle"}});
  EXPECT_THAT([] { (void)read("2 2 1\n1 1 5\n", Purpose::any, "a.mtx"); },
              ThrowsMessage<Error>(HasSubstr("starts with %%MatrixMarket")));
}

TEST_F(MatrixFile, ReadsGreyImages) {
  expect("P2\r\n# note\r\n3 1 # size\r\n255\r\n0 10\r\n255\r\n", {1, 3}, {0, 10, 255});
  expect("\xef\xbb\xbfP2 1 2 9 3 4", {2, 1}, {3, 4});
  // Pixels that look like whitespace and comments.
  expect("P5\n# note\n3 1\n255\n\n#\0"s, {1, 3}, {10, 35, 0});
  expect("P5\r\n2 1\r\n255\r\n\r\n", {1, 2}, {13, 10});
  expect("P5 2 1 1000 \x03\xe8\0\1"s, {1, 2}, {1000, 1});
  expect_refusals({{"P4 1 1 a", "PBM image"},
                   {"P5\n30000 30000\n255\nab", "a, line 3: it announces 900000000 pixels"},
                   {"P5 2 1 256 abc", "4 bytes of pixels, and 3 follow"},
                   {"P5 1 1 255 abc", "only one image"},
                   {"P5 1 1 9 a", "the maxval is 9"},
                   {"P2 1 1 0 0", "outside 1 to 65535"},
                   {"P2\n2 1\n9\n1\n10\n", "line 5: the pixel 10 is above"},
                   {"P2 3 1 255 1 2", "ends before a pixel"}});
}

TEST_F(MatrixFile, EveryOutputReadsBackExactly) {
  std::vector<double> values = noise<double>(0, 9);
  values[1] = 1e300;
  values[2] = -std::numeric_limits<double>::infinity();
  values[3] = std::numeric_limits<double>::denorm_min();
  for (const std::string name : {"a.npy", "a.mtx", "a.CSV", "a.tsv", "a.txt", "a.dat"}) {
    EXPECT_EQ(write_matrix(name, {NpyArray::of({3, 3}, values)}), "");
    EXPECT_EQ(read_matrix(name).array.scalars<double>(), values) << name;
  }
  write_matrix("a.csv", {NpyArray::of<float>({2, 2}, {0.1F, 2, -3, 4})});
  EXPECT_EQ(read_file("a.csv"), "0.1,2\n-3,4\n");
  write_matrix("a.mtx", {NpyArray::of<int>({2, 3}, {1, 2, 3, 4, 5, -6})});
  EXPECT_EQ(read_file("a.mtx"), "%%MatrixMarket matrix array integer general\n2 3\n1\n4\n2\n5\n3\n-6\n");
}

TEST_F(MatrixFile, ImagesAreRoundedAndTellOfClipping) {
  const NpyArray pixels = NpyArray::of<float>({1, 3}, {1.6F, 300, 0});
  EXPECT_EQ(write_matrix("a.pgm", {pixels}), "");
  EXPECT_EQ(read_file("a.pgm"), "P5\n3 1\n65535\n\0\2\1\x2c\0\0"s);
  EXPECT_THAT(write_matrix("a.pgm", {.array = pixels, .white = 255}), HasSubstr("1 pixels"));
  EXPECT_EQ(read_file("a.pgm"), "P5\n3 1\n255\n\2\xff\0"s);
}

TEST_F(MatrixFile, APngKeepsItsDepthAndColours) {
  for (const NpyArray& pixels : {NpyArray::of<std::uint16_t>({2, 3}, {0, 1, 255, 256, 4095, 65535}),
                                 NpyArray::of<std::uint8_t>({3, 1, 2}, {1, 2, 3, 4, 5, 255})}) {
    EXPECT_EQ(write_matrix("a.png", {pixels}), "");
    const NpyArray found = read_matrix("a.png").array;
    EXPECT_EQ(found.shape, pixels.shape);
    EXPECT_EQ(found.data, pixels.data);
  }
}

TEST_F(MatrixFile, RefusesAnOutputThatCannotHoldTheResult) {
  const auto refusal = [](const std::string& path, NpyType type, const Shape& shape, const char* cause) {
    EXPECT_THAT([&] { require_storable(path, type, shape); }, ThrowsMessage<Error>(HasSubstr(cause)));
  };
  refusal("a.jpg", {'f', 4}, {2, 2}, "extension");
  refusal("a.png", {'f', 4}, {2, 2, 2}, "batch");
  refusal("a.csv", {'f', 4}, {2, 2, 2}, "batch");
  refusal("a.pgm", {'c', 8}, {2, 2}, "complex");
  refusal("a.dat", {'f', 4}, {2, 3}, "square");
  refusal("missing/a.npy", {'f', 4}, {2, 2}, "No such file");
}

TEST_F(MatrixFile, AnyDamageGivesAWholeMatrixOrAMessage) {
  std::mt19937 random(1);
  const std::string letters = "0129.,;-e \t\n\r#%\"P\0\xff"s;
  for (const std::string& sample : {"2\n1.5 2\n3 4\n"s, "1,5;2\n3;4\n"s, coordinates + "2 2 2\n1 1 5\n2 1 6\n",
                                    "P2 2 2 9 1 2 3 4\n"s, "P5 2 1 300\n\0\1\0\2"s}) {
    for (int trial = 0; trial < 100; ++trial) {
      std::string content = sample;
      content.replace(random() % content.size(), random() % 3, random() % 3, letters[random() % letters.size()]);
      std::ofstream("a", std::ios::binary) << content;
      try {
        const Matrix matrix = read_matrix("a");
        EXPECT_EQ(matrix.array.scalars<double>().size(), matrix.rows() * matrix.columns()) << content;
      } catch (const Error& error) {
        EXPECT_THAT(error.what(), testing::AnyOf(testing::StartsWith("a: "), testing::StartsWith("a, line ")));
      }
    }
  }
}

}  // namespace
}  // namespace clfft::client
