#include <gmock/gmock.h>

#include "ops/dense.hpp"
#include "ops/drawn.hpp"
#include "support/full.hpp"

namespace clfft::test {
namespace {

struct Product {
  Setting setting;
  int m, n, k;
  int batch = 1;
  bool transpose_a = false, transpose_b = false, shared_b = false;
  double alpha = 1.5, beta = -0.5;
  bool callbacks = false;  // that negate A, and add the offset's parity to C
};

std::ostream& operator<<(std::ostream& out, const Product& p) {
  return out << p.m << 'x' << p.n << 'x' << p.k << " batch " << p.batch << ' ' << "NT"[p.transpose_a ? 1 : 0]
             << "NT"[p.transpose_b ? 1 : 0] << " on " << p.setting;
}

Batch transposed_if(bool condition, Batch batch) {
  if (condition)
    for (Dense& matrix : batch) matrix = matrix.transposed();
  return batch;
}

Dense absolute(Dense matrix) {
  for (double& value : matrix.values) value = std::abs(value);
  return matrix;
}

// The names are those of macros in the library's own kernels.
void set_callbacks(clfftPlanHandle plan, const Setting& setting) {
  const std::string type = setting.precision == CLFFT_SINGLE ? "typedef float real;\n" : "typedef double real;\n";
  const std::string pre =
      type + "real negated(__global void* p, uint BM, __global void* u) { return -((__global real*)p)[BM]; }";
  const std::string post =
      type + "void odd(__global void* p, uint AT, __global void* u, real x) { ((__global real*)p)[AT] = x + AT % 2; }";
  require(clfftSetPlanCallback(plan, "negated", pre.c_str(), 0, PRECALLBACK, nullptr, 0));
  require(clfftSetPlanCallback(plan, "odd", post.c_str(), 0, POSTCALLBACK, nullptr, 0));
}

void check(const Product& p) {
  SCOPED_TRACE(p);
  const Batch a = random_batch(p.m, p.k, p.batch, 1);
  const Batch b = random_batch(p.k, p.n, p.shared_b ? 1 : p.batch, 2);
  const Batch c = p.beta == 0 ? Batch(p.batch, {p.m, p.n, NAN}) : random_batch(p.m, p.n, p.batch, 3);
  const Stored stored_a(transposed_if(p.transpose_a, a), p.setting);
  const Stored stored_b(transposed_if(p.transpose_b, b), p.setting);
  const Stored stored_c(c, p.setting);
  const auto size = [](int count) { return static_cast<cl_ulong>(count); };
  const OwnedPlan plan(clfftCreateGemmPlan,
                       {sizeof(clfftGemm), p.setting.precision, p.setting.major, cl_bool{p.transpose_a},
                        cl_bool{p.transpose_b}, size(p.m), size(p.n), size(p.k), size(p.batch), stored_a.pitch,
                        stored_b.pitch, stored_c.pitch, CL_FALSE, cl_bool{p.shared_b}},
                       p.setting.pose);
  if (p.callbacks) set_callbacks(plan, p.setting);
  clfftArguments arguments{};
  arguments.alpha = p.callbacks ? -p.alpha : p.alpha;
  arguments.beta = p.beta;
  run(plan, {stored_a, stored_b, stored_c}, arguments);

  const Batch result = stored_c.read();
  for (int item = 0; item < p.batch; ++item) {
    const Dense& right = b[p.shared_b ? 0 : item];
    const Dense expected = product(p.alpha, a[item], right, p.beta, c[item]);
    const Dense scale =
        product(std::abs(p.alpha), absolute(a[item]), absolute(right), std::abs(p.beta), absolute(c[item]));
    for (int i = 0; i < p.m; ++i)
      for (int j = 0; j < p.n; ++j) {
        const cl_ulong leading = stored_c.pitch.leading;
        const cl_ulong offset =
            item * stored_c.pitch.distance + (p.setting.major == CLFFT_ROW_MAJOR ? i * leading + j : j * leading + i);
        const double added = p.callbacks ? static_cast<double>(offset % 2) : 0;
        // Half of the bound is for the reference's own rounding, in double.
        ASSERT_NEAR(result[item](i, j), expected(i, j) + added,
                    2 * (p.k + 2) * p.setting.epsilon() * (scale(i, j) + added))
            << "matrix " << item << " at " << i << ", " << j << '\n'
            << description(plan);
      }
  }
}

class Gemm : public testing::TestWithParam<Product> {};

TEST_P(Gemm, AgreesWithCblas) { check(GetParam()); }

constexpr Setting by_columns(Pose pose, int slack = 0) { return {pose, CLFFT_SINGLE, CLFFT_COLUMN_MAJOR, slack}; }

INSTANTIATE_TEST_SUITE_P(
    Table, Gemm,
    testing::Values(
        Product{{}, 1, 1, 1}, Product{.setting = {}, .m = 401, .n = 300, .k = 261, .beta = 0},
        Product{{Pose::real, CLFFT_DOUBLE, CLFFT_COLUMN_MAJOR, 3}, 37, 70, 19, 3, true, false, true},
        Product{by_columns(Pose::wide_cpu), 130, 77, 140, 1, false, true},
        Product{{Pose::cramped_gpu, CLFFT_DOUBLE}, 21, 22, 23, 2, true, true},
        Product{{Pose::gpu, CLFFT_SINGLE, CLFFT_ROW_MAJOR, 4}, 520, 516, 44},
        Product{.setting = by_columns(Pose::gpu_16k, 1), .m = 257, .n = 255, .k = 9, .transpose_a = true, .beta = 0},
        Product{{Pose::gpu, CLFFT_DOUBLE}, 32, 64, 16, 5, true, true, true},
        Product{.setting = by_columns(Pose::gpu, 1), .m = 5, .n = 3, .k = 5001, .batch = 2, .callbacks = true},
        Product{.setting = {}, .m = 50, .n = 41, .k = 133, .batch = 2, .callbacks = true}));

TEST(GemmPlan, DoesNotReadTheFactorsWhereAlphaIsZero) {
  const Stored factor(Batch{{1, 1, NAN}}, {});
  const Stored c(Batch{{1, 1, 3}}, {});
  auto gemm = sized<clfftGemm>();
  gemm.m = gemm.n = gemm.k = 1;
  clfftArguments arguments{};
  arguments.beta = 2;
  run(OwnedPlan(clfftCreateGemmPlan, gemm), {factor, factor, c}, arguments);
  EXPECT_EQ(c.read()[0](0, 0), 6);
}

TEST(GemmPlan, ChecksThatCCanBeReadDespiteAPostCallback) {
  const Stored one(Batch{{1, 1}}, {});
  const Stored many(Batch{{50, 133}}, {});
  auto gemm = sized<clfftGemm>();
  gemm.m = gemm.n = gemm.k = 40;
  const OwnedPlan plan(clfftCreateGemmPlan, gemm);
  set_callbacks(plan, {});
  const std::vector<clfftBuffer> buffers{many, many, one};
  clfftArguments arguments = arguments_for(buffers);
  arguments.beta = 1;
  EXPECT_TRUE(refused(clfftEnqueueOperator(plan, machine().queue(), &arguments, 0, nullptr, nullptr),
                      CLFFT_INVALID_BUFFER_SIZE, {"buffer of C"}));
}

TEST(GemmPlan, RefusesWhatCannotBeStored) {
  clfftPlanHandle plan = 0;
  auto gemm = sized<clfftGemm>();
  const auto create = [&] { return clfftCreateGemmPlan(&plan, machine().context(), &gemm); };
  gemm.m = gemm.n = 10;
  EXPECT_TRUE(refused(create(), CLFFT_INVALID_ARG_VALUE, {"k is 0"}));
  gemm.k = 7;
  gemm.a.leading = 6;
  EXPECT_TRUE(refused(create(), CLFFT_INVALID_ARG_VALUE, {"leading dimension of A", "7"}));
  gemm.a.leading = ~cl_ulong{0};
  EXPECT_TRUE(refused(create(), CLFFT_INVALID_BUFFER_SIZE, {"A is too large"}));
  gemm.a.leading = 0;
  gemm.batch = 2;
  gemm.c.distance = 99;
  EXPECT_TRUE(refused(create(), CLFFT_INVALID_ARG_VALUE, {"matrices of C", "99"}));
  EXPECT_EQ(plan, 0U);
}

TEST_P(DrawnDevice, Multiplies) {
  RandomCase r(dice.size(30));
  r.setting.pose = pose;
  r.setting.precision = drawn_precision();
  expect_right_or_refused([&] {
    check({r.setting, r.size(300), r.size(300), r.size(1500), r.size(3), r.flip(), r.flip(), r.flip(), 1.5, 0.25,
           r.flip()});
  });
}

class RandomGemm : public FullTest<unsigned> {};

TEST_P(RandomGemm, AgreesWithCblas) {
  RandomCase r(GetParam());
  check({r.setting, r.size(2000), r.size(2000), r.size(1500), r.size(3), r.flip(), r.flip(), r.flip(), 1.5,
         r.flip() ? 0 : 0.25, r.flip()});
}

INSTANTIATE_TEST_SUITE_P(Full, RandomGemm, testing::Range(0U, 80U));

}  // namespace
}  // namespace clfft::test
