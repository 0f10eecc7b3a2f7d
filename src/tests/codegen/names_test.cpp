// Users may give their callbacks, helpers, types and macros any name that occurs in our kernels.

#include <fmt/format.h>

#include <regex>
#include <set>

#include "ops/harness.hpp"
#include "runtime/opencl/program_cache.hpp"
#include "support/samples.hpp"
#include "support/spy.hpp"

namespace clfft::test {
namespace {

// Ours by their prefix, and those of OpenCL C that our kernels use.
bool is_reserved(const std::string& word) {
  static const std::regex reserved(
      R"(clfft_.*|CLFFT_.*|_[_A-Z].*|cl_khr_.*|CLK_.*|get_.*|as_.*|convert_.*|v(load|store).*|)"
      R"((u?(char|short|int|long)|half|float|double)\d*|bool|true|false|void|size_t|uintptr_t|sizeof|const|restrict|)"
      R"(volatile|static|inline|typedef|struct|if|else|for|while|do|break|continue|return|defined|asm|)"
      R"(barrier|min|max|clamp|fma|mad|select|shuffle2?|upsample|step|length|round|mul24|mad24|mul_hi)");
  return std::regex_match(word, reserved);
}

std::set<std::string> words_of(const std::string& source) {
  const std::string code = std::regex_replace(source, std::regex(R"(//.*|".*")"), "");
  const std::regex word(R"(\b[A-Za-z_]\w*)");
  std::set<std::string> words(std::sregex_token_iterator(code.begin(), code.end(), word), {});
  // NAMED pastes a suffix to the name that it was defined with.
  for (const std::string& suffix : std::set(words))
    if (suffix.starts_with('_') && words.contains("NAMED")) words.insert({"multiply", "multiply" + suffix});
  std::erase_if(words, is_reserved);
  return words;
}

// `parameters` are the post-callback's after its userdata.
void expect_every_name_free(clfftPlanHandle plan, const std::string& type, const std::string& parameters,
                            bool takes_pre = true) {
  const auto bake_with = [&](const std::string& before, const std::string& after) {
    const std::string head = "(__global void* _p, uint _i, __global void* _u";
    const std::string pre = fmt::format("{}{} element{}) {{ return 0; }}", before, type, head);
    const std::string post =
        fmt::format("{}\nvoid finish{}, {}) {{}}\n{}", takes_pre ? "" : pre, head, parameters, after);
    if (takes_pre) require(clfftSetPlanCallback(plan, "element", pre.c_str(), 0, PRECALLBACK, nullptr, 0));
    require(clfftSetPlanCallback(plan, "finish", post.c_str(), 0, POSTCALLBACK, nullptr, 0));
    EXPECT_EQ(bake(plan), CLFFT_SUCCESS) << clfftGetLastMessage();
  };
  runtime::forget_programs();
  bake_with("", "");
  std::set<std::string> words = words_of(usage().last_source);
  ASSERT_EQ(words.erase("element") + words.erase("finish"), 2U);
  ASSERT_GT(words.size(), 20U);

  // A constant clashes with any function, type or enumerator of its name.
  std::string declarations, macros;
  for (const std::string& word : words) {
    declarations +=
        fmt::format("#ifdef {0}\n#error {0}\n#endif\nstruct {0} {{ int _m; }};\n__constant int {0} = 0;\n", word);
    macros += fmt::format("#define {} ]\n", word);
  }
  bake_with(declarations, macros);
}

class Names : public testing::TestWithParam<Pose> {};

TEST_P(Names, OfAnFftAreFree) {
  expect_every_name_free(TestPlan(c2c({67}).times({3}).on(GetParam())), "float2", "float2 _v");
  expect_every_name_free(TestPlan(c2r({12}).on(GetParam())), "float2", "float _v");
}

TEST_P(Names, OfAProductAreFree) {
  auto gemm = sized<clfftGemm>();
  gemm.m = gemm.n = 3;
  gemm.k = 2000;  // in slices
  expect_every_name_free(OwnedPlan(clfftCreateGemmPlan, gemm, GetParam()), "float", "float _v");
}

TEST_P(Names, OfASparseProductAreFree) {
  const std::array<cl_ulong, 2> offsets{};
  const clfftSpmv spmv{sizeof spmv, CLFFT_SINGLE, 1, 1, offsets.data(), nullptr};
  expect_every_name_free(OwnedPlan(clfftCreateSpmvPlan, spmv, GetParam()), "float", "float _v", false);
}

TEST_P(Names, OfATransposeAreFree) {
  auto transpose = sized<clfftTranspose>();
  transpose.rows = transpose.columns = 5;
  transpose.elementBytes = 4;
  transpose.callbackType = "float";
  expect_every_name_free(OwnedPlan(clfftCreateTransposePlan, transpose, GetParam()), "float", "float _v");
}

TEST_P(Names, OfAStencilAreFree) {
  for (const cl_ulong radius : {1, 50}) {  // direct sums, and a box with all its kernels
    auto stencil = sized<clfftStencil>();
    stencil.kind = CLFFT_BOX_SUM;
    stencil.rows = stencil.columns = 40;
    stencil.radiusY = radius;
    expect_every_name_free(OwnedPlan(clfftCreateStencilPlan, stencil, GetParam()), "float", "float _v");
  }
}

INSTANTIATE_TEST_SUITE_P(Mappings, Names, testing::Values(Pose::gpu, Pose::narrow_cpu));

}  // namespace
}  // namespace clfft::test
