#include "codegen/snippets.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <random>

#include "base/error.hpp"
#include "runtime/opencl/program_cache.hpp"
#include "support/device.hpp"

namespace clfft::test {
namespace {

using testing::HasSubstr;

std::string join(const std::string& pre, const std::string& post) {
  return codegen::joined(std::array{codegen::Snippet{"pre", pre}, codegen::Snippet{"post", post}});
}

std::string without_blanks(std::string text) {
  std::erase_if(text, [](char c) { return c == ' ' || c == '\n'; });
  return text;
}

// What is left of the second snippet.
std::string kept(const std::string& pre, const std::string& post) {
  constexpr std::string_view label = "#line 1 \"post\"\n";
  const std::string whole = join(pre, post);
  return without_blanks(whole.substr(whole.find(label) + label.size()));
}

TEST(Snippets, KeepTheirTextUnderTheirLabels) {
  EXPECT_EQ(join("int a;\n", "int b; // no final newline"),
            "#line 1 \"pre\"\nint a;\n\n#line 1 \"post\"\nint b; // no final newline\n\n");
  EXPECT_EQ(codegen::joined({}), "");
}

// Each of these would take minutes if the work grew with the square of its length.
TEST(Snippets, MayBeLong) {
  std::string chain, quotes;
  for (int i = 0; i < 20000; ++i) chain += fmt::format("#define M{} M{}\n", i + 1, i);
  for (int i = 0; i < 300000; ++i) quotes += "\\'";
  for (const std::string& text : {chain, "#error " + quotes + "\n", std::string(300000, ' ')})
    EXPECT_EQ(kept("int a;", text + "int a; int b;"), without_blanks(text) + "intb;");
}

TEST(Snippets, ShareEveryKindOfDefinition) {
  for (const std::string helper : {
           "float twice(float x) { if (x > 0) { return 2 * x; } return 0; }",
           "float twice(float x);",
           "__attribute__((always_inline)) float twice(float x) { return 2 * x; }",
           "float twice(float x) __attribute__((overloadable)) { return 2 * x; }",
           "struct pair make(void) { struct pair p = {1, 2}; return p; }",
           "typedef struct { char a; char b; } sample;",
           "typedef struct __attribute__((packed)) { char a; int b; } sample;",
           "struct sample { char a; } __attribute__((aligned(4)));",
           "enum { low = 1, high = 2 };",
           "__constant float taps[] = {1, 2, 3};",
           "__constant sample zero = (sample){0, 0};",
           R"(void note(void) { printf("} \" ; /* #if"); char c = '}', d = '\''; })",
       }) {
    EXPECT_EQ(kept("int a;\n" + helper + "\nint b;", "int c;\n" + helper + "\nint d;"), "intc;intd;") << helper;
  }
  const std::string continued = "int f(void) { return \\\n 1; }";
  EXPECT_EQ(kept(continued, continued), "\\");
}

TEST(Snippets, KeepADefinitionThatDiffers) {
  for (const auto& [pre, post] : std::initializer_list<std::pair<std::string, std::string>>{
           {"int f(void) { return 1; }", "int f(void) { return 2; }"},
           {"int f(void) { int x; return 1; }", "int g(void) { int x; return 1; }"},
           {"typedef struct { int x; } a;", "typedef struct { int x; } b;"},
           {"typedef struct __attribute__((packed)) { int x; } a;",
            "typedef struct __attribute__((packed)) { int x; } b;"},
           {"__constant char s[] = \"a b\";", "__constant char s[] = \"a  b\";"},
           {"// int a;\n/* int b; */", "int a; int b;"},
           {"// continued \\\nint a;", "int a;"},
           {"#define LATER \\ \nint a;", "int a;"},
           {"#if 0\nint a;\n#endif", "int a;"},
           {"", "int a; int a;"},
       }) {
    EXPECT_EQ(kept(pre, post), without_blanks(post)) << pre;
  }
}

TEST(Snippets, AreComparedWithoutTheirCommentsAndLayout) {
  EXPECT_EQ(kept("// it's {\nint f(void) { return 1; /* } */ }", "int f(void)\n{\n  return 1;\n}\nint b;"), "intb;");
}

TEST(Snippets, TreatAConditionalBlockAsOneUnit) {
  const std::string block = "#ifdef A\nint f(int x) {\n#else\nint f(long x) {\n#endif\nreturn x; }\n";
  EXPECT_EQ(kept(block + "int a;", block + "int b;"), "#ifdefA#else#endifintb;");
  const std::string nested = "# if A\n#  if B\nint a;\n#  endif\nint b;\n# endif\n";
  EXPECT_EQ(kept(nested, nested + "int b;"), "#ifA#ifB#endif#endifintb;");
}

TEST(Snippets, RepeatTheirDirectives) {
  const std::string helper = "#define N 4\nint f(void) { return N; }\n";
  EXPECT_EQ(kept(helper + "#undef N", helper + "int b[N];"), "#defineN4intb[N];");
}

TEST(Snippets, KeepTheSameWordsWhereMacrosChangeTheirMeaning) {
  const std::string helper = "#define SCALED(x) (GAIN * x)\nint f(int x) { return SCALED(x); }";
  EXPECT_THAT(kept("#define GAIN 2\n" + helper, "#define GAIN 3\n" + helper), HasSubstr("intf"));
  EXPECT_THAT(kept("#define GAIN 2\n" + helper, "#define GAIN 2\n" + helper), testing::Not(HasSubstr("intf")));
}

TEST(Snippets, AreTheSameHoweverTheyWereSaved) {
  const std::string clean = "#define ONE \\\n 1\n// a note\nint f(void) { return ONE; }\n";
  for (const std::string saved : {"\xEF\xBB\xBF#define ONE \\\n 1\n// a note\nint f(void) { return ONE; }\n",
                                  "#define ONE \\\r\n 1\r\n// a note\r\nint f(void) { return ONE; }\r\n",
                                  "#define ONE \\\r 1\r// a note\rint f(void) { return ONE; }\r",
                                  "#define ONE \\\n 1\n// a note\nint f(void) { return ONE; }"}) {
    EXPECT_EQ(join(saved, saved), join(clean, clean));
    EXPECT_EQ(join(clean, saved), join(clean, clean));
  }
}

TEST(Snippets, OfAnyTextKeepTheirLinesAndColumns) {
  constexpr std::array pieces{"{", "}", "(",  ")",  ";",  "=",  "a",     " ",       "\n",       "\"",
                              "'", "#", "\\", "/*", "*/", "//", "\n#if", "\n#else", "\n#endif", "\n#define a "};
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string text;
    while (random() % 16 != 0) text += pieces.at(random() % pieces.size());
    text += '\n';
    const std::string plain = fmt::format("#line 1 \"pre\"\n{0}\n#line 1 \"post\"\n{0}\n", text);
    const auto kept_or_blanked = [](char now, char was) { return now == was || (now == ' ' && was != '\n'); };
    ASSERT_TRUE(std::ranges::equal(join(text, text), plain, kept_or_blanked)) << text;
  }
}

TEST(Snippets, CompileTogetherAndTheLogNamesTheirOwnLines) {
  const runtime::Device device = runtime::device_of(machine().queue);
  const std::string helper = "typedef struct { float x; } box;\nfloat unbox(box b) {\n  return b.x;\n}\n";
  EXPECT_NO_THROW(
      (void)runtime::built_program(device, join(helper + "// continued \\", helper + "kernel void k() {}")));
  EXPECT_THAT([&] { (void)runtime::built_program(device, join(helper, helper + "kernel void k() { oops; }")); },
              testing::ThrowsMessage<base::Error>(HasSubstr("post:5:")));
}

}  // namespace
}  // namespace clfft::test
