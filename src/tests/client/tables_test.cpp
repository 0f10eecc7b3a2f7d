// Tables as spreadsheets, R, pandas and Fortran save them.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "formats/rows.hpp"

namespace clfft::client {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::ThrowsMessage;

using Rows = std::vector<std::vector<double>>;

Matrix table_in(const std::string& bytes, const TableOptions& options = {}) {
  const std::string text = decode_text(bytes, "a");
  return read_rows(Lines(text, "a"), Purpose::right_hand_side, options);
}

void expect_rows(const std::string& text, const Rows& expected, const TableOptions& options = {}) {
  SCOPED_TRACE(text);
  Matrix matrix;
  ASSERT_NO_THROW(matrix = table_in(text, options));
  Rows rows(matrix.rows());
  const std::vector<double> values = matrix.array.scalars<double>();
  for (std::size_t i = 0; i < values.size(); ++i) rows[i / matrix.columns()].push_back(values[i]);
  EXPECT_EQ(rows, expected);
}

void expect_table_refused(const std::string& text, const std::string& cause, const std::string& flag = "") {
  EXPECT_THAT([&] { (void)table_in(text); }, ThrowsMessage<Error>(AllOf(HasSubstr(cause), HasSubstr(flag)))) << text;
}

void expect_doubt(const std::string& text, const Rows& rows, const std::string& flag) {
  expect_rows(text, rows);
  EXPECT_THAT(table_in(text).notes, Contains(HasSubstr(flag))) << text;
}

constexpr TableOptions one_column{.separator = TableOptions::no_separator};

TEST(Tables, AnErrorCellOfAnyLanguageIsNoComment) {
  for (const std::string cell : {"#SPILL!", "#NV", "####", "#N/A", "#DIV/0!", "#¿NOMBRE?", "#Н/Д", "#ЗНАЧ!", "#YOK"}) {
    for (const char* form :
         {"1,2\n{},4\n5,6\n", "{};4,5\n5;6\n", "x\ty\n1\t2\n{}\t4\n", "1 2\n{} 4 # late\n", "1\n{}\n3\n", "{}\n2\n",
          "1\n{}\n", "1,2,{0}\n3,4,{0}\n", "1,2\n\"{0}\",\"{0}\"\n", "1 2 {}\n3 4 5\n"}) {
      expect_table_refused(fmt::format(fmt::runtime(form), cell), cell, "error cell");
    }
  }
  expect_table_refused("1;2\n#N/A Invalid Security;4\n", "#N/A Invalid", "error cell");
  expect_table_refused("x\nNA\n2\n", "\"NA\" is not a number");
  expect_table_refused("1,2\n#UNKNOWN,4\n", "#UNKNOWN");
  EXPECT_THROW((void)table_in("1,5\n#NV\n2,5\n", one_column), Error);
}

TEST(Tables, AnErrorCellNeedsNoRowLikeItsOwn) {
  for (const char* text :
       {"1,2,3\n#N/A,5,\n7,8,9\n", "1,2,3\n#DIV/0!,,\n7,8,9\n", "1\t2\t3\n#N/A\t5\t\n7\t8\t9\n",
        "1.5,2\n#N/A,4,check this\n", "1.5,2\n3,4,#REF!\n", "1.5,2\n3,4,#BUSY,5\n", "1,5;2\n#NOM\u00a0?;4\n",
        "1;2\n#ÉPARS !;4\n", "#ОШИБКА;2,5\n1,5;3\n", "1,2\n##,4\n5,6\n", "1.5\n##\n2.5\n"}) {
    expect_table_refused(text, "error cell");
  }
  expect_table_refused("a,b\nErr:502,Err:502\n1.5,3\n", "\"Err:502\" is not a number");
  expect_table_refused(",a,b\nx,n/a,NA\ny,1,2\n", "numbers are missing", "--skip-rows 2");
  expect_rows("NA,EU\nm,n/a\n1.5,2\n", {{1.5, 2}});
}

TEST(Tables, ACommentInTheShapeOfARowGetsAWarning) {
  for (const char* text : {",a,b\nx,1.5,2\n# of staff,7,8\ny,3,4\n", ",a,b\nx,1.5,2\n% growth,7,8\ny,3,4\n",
                           ",a,b\nx,1.5,2\n#1,7,8\ny,3,4\n", "1,5;2\n%12,5;%13\n3;4\n", "#错误,8\n1.5,2\n3,4\n",
                           "1.5,2\n#,8\n3,4\n", "1.5,2\n#BUSY,\n3,4\n", "a,b,c\n1.5,2,#NÉV\n3,4,#NÉV\n"}) {
    expect_doubt(text, {{1.5, 2}, {3, 4}}, "skipped as a comment");
  }
  for (const char* text : {"#BUSY\n1.5\n2\n", "1.5\n2\n#BUSY\n"}) expect_doubt(text, {{1.5}, {2}}, "#BUSY");
  for (const char* text : {"# x,y\n1.5,2\n#7,8\n# 7,8\n% 7,8\n3,4\n", "#\tx\ty\n1.5\t2\n#\t7\t8\n3\t4\t#CHECK\n"}) {
    expect_rows(text, {{1.5, 2}, {3, 4}});
  }
  for (const char* text : {"# x,y\n1.5,2\n#7,8\n# 7,8\n% 7,8\n", "# run 7\n1.5 2 3\n", "####\n# title\n####\n1.5\n"})
    EXPECT_THAT(table_in(text).notes, IsEmpty()) << text;
}

TEST(Tables, ALabelOrAHeadingMayHoldAHash) {
  for (const char* text :
       {"\"\",\"a\",\"b\"\n\"x\",1.5,2\n\"#2\",3,4\n", ",a,b\n\"# of staff\",1.5,2\n\"% more\",3,4\n",
        ",a,b\nC#,1.5,2\n\"a, b #2\",3,4\n", ",# a,b\n0,1.5,2\n1,3,4\n", "Sample #,x\n1.5,2\n3,4\n"}) {
    expect_rows(text, {{1.5, 2}, {3, 4}});
  }
  expect_rows("Sample #,count\n1,200\n2,300\n", {{1, 200}, {2, 300}});
  expect_doubt("#,x\n1,1.5\n2,3\n", {{1, 1.5}, {2, 3}}, "--skip-columns 1");
}

TEST(Tables, ACommentIsNoErrorCell) {
  for (const char* text :
       {"1,2\n#7,8\n3,4\n", "1,2\n####\n3,4\n", "1,2\n#TODO\n3,4\n", "#x,y\n1,2\n3,4\n", "#X,Y\n1,2\n3,4\n",
        "#N/A rows were removed\n1,2\n3,4\n", "#rate,100\n1,2\n3,4\n", "1 2 #CHECK!\n3 4\n", "1 2 #A1\n3 4 #B2\n",
        "1,2\n#WARNING!\n3,4\n", "\"# note\",\n1,2\n3,4\n", "#DT 0.1\n1 2\n3 4\n", "#M/Z,Intensity\n1,2\n3,4\n",
        "1\t2\t#CHECK!\n3\t4\n", "1,2#one\n3,4#two\n", "\"1 2 # one\"\n\"3 4\"\n", "1,2\n\"#7\",\"8\"\n3,4\n",
        "####,\n# title,\n1,2\n3,4\n"}) {
    expect_rows(text, {{1, 2}, {3, 4}});
  }
  for (const char* text : {"#####\n# title\n#####\n1\n2\n", "####\nx\n1\n2\n", "#TIME\n1\n2\n#END\n", "1\n#remark\n2\n",
                           "1\n#примечание\n2\n"})
    expect_rows(text, {{1}, {2}});
}

TEST(Tables, AnUnnamedIndexIsRecognised) {
  for (const char* text :
       {",a,b\n0,1.5,2\n1,3,4\n", ",0,1\n0,1.5,2\n1,3,4\n", "\t0\t1\nx\t1.5\t2\ny\t3\t4\n", ",a,b,\n0,1.5,2,\n1,3,4,\n",
        "Unnamed: 0,a,b\n7,1.5,2\n9,3,4\n", "\"\";\"a\";\"b\"\n\"1\";1,5;2\n\"2\";3;4\n",
        "\"V1\" \"V2\"\n\"1\" 1.5 2\n\"2\" 3 4\n", "\"a\" \"b\"\n\"St. Louis\" 1,5 2\n\"New York\" 3 4\n",
        "a\tb\nfirst row\t1.5\t2\nsecond\t3\t4\n", ",a,b\nRun #1,1.5,2\nRun #2,3,4\n",
        ",2019,2020\nRome,1.5,2\nOslo,3,4\n", ",a,b\nday,,\n0,1.5,2\n1,3,4\n", ",a,b\n\"Doe, J.\",1.5,2\nRoe,3,4\n",
        "\"a\" \"b\"\n\"2\" 1.5 2\n\"2.1\" 3 4\n", "\"a\" \"b\"\n\"d\" 1.5 2\n\"e\" 3 4\n",
        " a b\n0.5 1.5 2\n0.5 3 4\n"}) {
    expect_doubt(text, {{1.5, 2}, {3, 4}}, "taken for row labels");
  }
  expect_rows(",a\n0,5\n1,6\n", {{0, 5}, {1, 6}}, {.skip_columns = 0});
  expect_rows("\"a\",\"b\"\n\"0\",\"5\",\n\"1\",\"6\",\n", {{0, 5}, {1, 6}});
  expect_rows("a,b\n1,500.5,\n2,600.5,\n", {{1, 500.5}, {2, 600.5}});
  expect_rows("id,a\n0,5\n1,6\n", {{0, 5}, {1, 6}});
  expect_rows("Results\n\"1,5\",2\n\"3,5\",4\n", {{1.5, 2}, {3.5, 4}});
}

TEST(Tables, LabelsAndHeadingsInDoubtNameTheirFlag) {
  expect_table_refused("V1 V2\n1 1.5 2\n2 3 4\n", "row names", "--skip-columns 1");
  expect_table_refused("\"1\" 1.5 2\n\"2\" 3 4\n", "row names", "--skip-columns 1");
  expect_table_refused(",,a\n0,0,5\n0,1,6\n", "row labels", "--skip-columns 2");
  expect_table_refused("# years\n,2020,2021\n7,1,2\n", "heading", "--skip-rows 2 --skip-columns 1");
  expect_table_refused("\"10\",\"20\"\n1.5,2\n", "heading", "--skip-rows 1");
  expect_table_refused("name,a\nx,1\n", "\"x\" is not a number", "--skip-columns 1");
  expect_doubt("0,1\n1.5,2\n", {{0, 1}, {1.5, 2}}, "--skip-rows 1");
  expect_table_refused("   0  1\n0  1  2\n1  3  4\n", "heading over row labels", "--skip-rows 1 --skip-columns 1");
  expect_doubt("index,a\n0,5\n1,6\n", {{0, 5}, {1, 6}}, "--skip-columns 1");
  expect_doubt("0,7.5\n1,8\n", {{0, 7.5}, {1, 8}}, "--skip-columns 1");
  expect_table_refused("Unnamed: 0.1,Unnamed: 0,a\n0,0,1.5\n", "row labels", "--skip-columns 2");
  expect_doubt("V1 V2\n4 1.5 2\n4 3 4\n", {{4, 1.5, 2}, {4, 3, 4}}, "--skip-columns 1");
  expect_doubt("V1 V2\n4 1.5 2\n9 3 4\n", {{4, 1.5, 2}, {9, 3, 4}}, "--skip-columns 1");
}

TEST(Tables, FlagsPassOverLabelsAndHeadings) {
  const Rows rows{{1.5, 2}, {3, 4}};
  expect_rows("# years\nwhere,2020,2021\nNew York,1.5,2\nRome,3,4\n", rows, {.skip_rows = 2, .skip_columns = 1});
  expect_rows("0,1\n1.5,2\n3,4\n", rows, {.skip_rows = 1});
  for (const char* text :
       {"a;b c;1,5;2\nd;e;3;4\n", "a b 1,5 2\nd e 3 4\n", "a 1\tb\t1.5\t2\nd\te\t3\t4\n", "1,1,1.5,2\n1,2,3,4\n"})
    expect_rows(text, rows, {.skip_columns = 2});
  EXPECT_THAT([] { (void)table_in("1 2\n", {.skip_columns = 2}); },
              ThrowsMessage<Error>(HasSubstr("no number follows")));
}

TEST(Tables, EvidenceOfASplitNumberStopsTheReading) {
  for (const auto& [text, rows] :
       std::vector<std::pair<std::string, Rows>>{{"1,200.50\n3,000.25\n", {{1200.5}, {3000.25}}},
                                                 {"Wert\n1,5\n2,25\n", {{1.5}, {2.25}}},
                                                 {"Sum\n1,234,567\n7,654,321\n", {{1234567}, {7654321}}},
                                                 {"950.5\n1,200.5\n", {{950.5}, {1200.5}}},
                                                 {"1.234,5\n7\n", {{1234.5}, {7}}},
                                                 {"1 200,5\n3\u202f000,25\n", {{1200.5}, {3000.25}}}}) {
    expect_table_refused(text, "ambiguous", "--separator none");
    expect_rows(text, rows, one_column);
  }
  for (const char* text : {"a,b\n1,200.5,7\n3,400.5,8\n", "1,200.5,7\n3,000.5,8\n", "a,b\n1,5,2,25\n"})
    expect_table_refused(text, "ambiguous", "--separator comma");
  expect_rows("3,05\n", {{3, 5}}, {.separator = ','});
}

TEST(Tables, WithoutEvidenceTheCellsStandWithAWarning) {
  expect_doubt("1,200.50\n3,400.25\n", {{1, 200.5}, {3, 400.25}}, "--separator none");
  expect_doubt("3,5\n4,25\n", {{3, 5}, {4, 25}}, "--separator none");
  expect_doubt("1.200;3\n", {{1.2, 3}}, "--point comma");
  expect_rows("1.200;3\n", {{1200, 3}}, {.point = ','});
  expect_rows("1,200;3\n", {{1200, 3}}, {.point = '.'});
  for (const char* text : {"1.5,2\n", "3, 5\n", "\"3\",\"5\"\n", "1,2,3,4\n", "1 2\n3 4\n", "1.200;3.5\n"})
    EXPECT_THAT(table_in(text).notes, IsEmpty()) << text;
  EXPECT_THAT(table_in("h,min\n3,05\n").notes, Not(Contains(HasSubstr("ambiguous"))));
  expect_rows("\"1 234,5\",2\n", {{1234.5, 2}});
}

TEST(Tables, NumbersAsFortranAndTypographyWriteThem) {
  expect_rows("0.25-101 -.75+120 1.5D-3\n1e-330 -1D-999 0.1-400\n", {{0.25e-101, -0.75e120, 1.5e-3}, {0, 0, 0}});
  expect_rows("\u200e1.5\u2003\u20132\u30001e\u22123\n", {{1.5, -2, 1e-3}});
  for (const char* text : {"1-100", "15.5-100", "1.5-10", "1.5-010", "0.1+400", "1.5\u2013100"})
    expect_table_refused(text, "is not a number");
}

}  // namespace
}  // namespace clfft::client
