// Tables of problems. Every row costs two compiles, so each is there for something that no other row has.

#include "support/checker.hpp"

namespace clfft::test {
namespace {

using enum Pose;

std::vector<Problem> complex_rows() {
  return {
      c2c({8}),                                     // one butterfly
      c2c({1024}).in_place(),                       // powers of two
      c2c({1000}).f64().scaled(0.3),                // mixed radix
      c2c({1001}).planar().on(no_extras),           // 7, 11 and 13
      c2c({31}).on(wide_cpu),                       // the largest direct butterfly
      c2c({127}),                                   // Rader
      c2c({1019}).f64().in_place(),                 // Bluestein: 1018 is twice a prime
      c2c({1 << 18}).with_scratch(),                // longer than any tile
      c2c({360}).offset(3, 5).on(narrow_cpu),       // vectors at odd addresses
      c2c({4096}).on(gpu),                          // the whole local memory
      c2c({391}).planar(Sides::input).on(gpu),      // 17 and 23
      c2c({1009}).f64().on(gpu),                    // Rader
      c2c({214}).in_place().planar().on(gpu),       // a large prime beside a small one
      c2c({4096}).on(gpu_16k),                      // just too long for one pass
      c2c({243}).on(serial_gpu),                    // one work-item does it all
      c2c({512}).in_place().on(cramped_gpu),        // two passes
      c2c({30030}).with_scratch().on(cramped_gpu),  // three or more
      c2c({263}).on(cramped_gpu),                   // Bluestein over several passes
      c2c({1200}).on_one_buffer().with_scratch().on(cramped_gpu),
      c2c({2048}).f64().on_one_buffer().on(cramped_cpu),
      c2c({257}).in_place().with_scratch().on(cramped_cpu),
      c2c({720}).times({37}).planar(Sides::output).with_scratch().on(chunking_cpu),
  };
}

std::vector<Problem> array_rows() {
  return {
      c2c({64, 48}).in_place(),
      c2c({12, 10, 14}).f64(),
      c2c({37, 20}).transposed().on(wide_cpu),
      c2c({32, 32}).on(gpu),                                           // a plane in one tile
      c2c({24, 36, 20}).in_place().on(gpu_16k),                        // the middle axis may be split
      c2c({6, 320}).on_one_buffer().on(cramped_gpu),                   // a long column
      c2c({30, 18}).in_place().transposed().on(cramped_gpu),           // overlapping layouts
      c2c({16, 83}).times({9}).on(chunking_cpu),                       // Bluestein down columns
      c2c({100}).times({21}).strided({21, 1}, {3, 307}),               // interleaved items in, gaps out
      c2c({18, 20}).times({3}).strided({23, 1, 500}).on(gpu),          // X slowest
      c2c({3, 4, 2, 5, 2, 3, 2, 4}).on(gpu),                           // the most axes
      c2c({15, 8}).times({4, 5}).strided({4, 300, 1, 60}).in_place(),  // axes 1 and 3 of four
  };
}

std::vector<Problem> real_rows() {
  return {
      r2c({1024}).in_place(),
      c2r({1000}).f64(),
      r2c({105}).planar(Sides::output),  // odd
      c2r({101}).in_place(),             // prime
      r2c({48, 10, 6}).f64().in_place().on(narrow_cpu),
      c2r({20, 18}).planar(Sides::input).on(wide_cpu),
      r2c({4096}).on(gpu),
      c2r({334}).in_place().on(gpu),  // twice a prime
      r2c({167}).f64().on(gpu),
      c2r({45, 12}).on(gpu),
      r2c({2}).on(serial_gpu),
      r2c({3000}).in_place().with_scratch().on(cramped_gpu),  // long and even
      c2r({2048}).with_scratch().on(cramped_gpu),
      c2r({1155}).in_place().on(cramped_gpu),  // long and odd
      r2c({347}).on(cramped_gpu),              // long and prime
      r2c({10, 300}).on(cramped_gpu),          // a split axis
      c2r({12, 14, 16}).with_scratch().on(cramped_gpu),
      r2c({945}).times({19}).on(chunking_cpu),
      c2r({600, 6}).in_place().on(cramped_cpu),
  };
}

std::vector<Problem> trig_rows() {
  return {
      trig({65}, {CLFFT_DCT_I}),
      trig({512}, {CLFFT_DCT_II}).on(gpu),
      trig({45}, {CLFFT_DCT_III}).f64().in_place(),
      trig({60, 21}, {CLFFT_DCT_IV, CLFFT_DST_IV}).on(gpu),
      trig({100}, {CLFFT_DST_I}).on(gpu_16k),
      trig({8, 9, 10}, {CLFFT_DST_II, CLFFT_DST_III, CLFFT_DCT_II}).scaled(0.1),
      trig({1000}, {CLFFT_DCT_II}).in_place().with_scratch().on(cramped_gpu),
      trig({211}, {CLFFT_DST_III}).on(cramped_cpu),
  };
}

std::vector<Problem> filter_rows() {
  return {
      complex_filter({1024}, {1024}, CLFFT_CIRCULAR).in_place().on(gpu),
      complex_filter({107}, {9}, CLFFT_CIRCULAR).correlating().f64(),
      complex_filter({20, 15}, {4, 18}, CLFFT_LINEAR_FULL).correlating().planar().on(gpu),
      complex_filter({700}, {50}, CLFFT_LINEAR_VALID).with_scratch().on(cramped_gpu),
      real_filter({500}, {32}, CLFFT_LINEAR_SAME).in_place().scaled(0.25),
      real_filter({75}, {75}, CLFFT_CIRCULAR).correlating().on(gpu),
      real_filter({40, 30}, {5, 6}, CLFFT_LINEAR_SAME).correlating().on(cramped_gpu),
      real_filter({12, 9, 10}, {3, 2, 4}, CLFFT_LINEAR_FULL).f64().on(chunking_cpu),
  };
}

std::vector<Problem> storage_rows() {
  return {
      c2c({1024}).half().in_place().on(gpu),
      r2c({96}).half(Sides::input),
      c2c({600}).half().planar().on(cramped_gpu),  // intermediates keep single precision
      c2c({256}).padded({0}, {100}).cropped({30}, {64}),
      r2c({30, 200}).padded({3, 50}, {21, 90}).cropped({1, 0}, {9, 120}).on(cramped_gpu),
      c2r({128}).padded({0}, {20}).cropped({5}, {99}).on(gpu),
      c2c({400}).times({5}).with_spare_items(6).offset(1, 7).with_scratch().on(cramped_gpu),
  };
}

class Table : public testing::TestWithParam<Problem> {};

TEST_P(Table, MatchesFftw) { EXPECT_TRUE(is_solved(GetParam())); }

TEST_P(Table, CallbacksSeeEachElementOnceAndAddNoPass) {
  const Problem fused = GetParam().counted();
  const TestPlan plan(fused);
  ASSERT_TRUE(solves(plan, fused, plan.callbacks()));
  const TestPlan plain(GetParam());
  EXPECT_LE(pass_count(plan), pass_count(plain)) << description(plan) << "\nwithout callbacks:\n" << description(plain);
}

INSTANTIATE_TEST_SUITE_P(Complex, Table, testing::ValuesIn(complex_rows()), test_name);
INSTANTIATE_TEST_SUITE_P(Arrays, Table, testing::ValuesIn(array_rows()), test_name);
INSTANTIATE_TEST_SUITE_P(Real, Table, testing::ValuesIn(real_rows()), test_name);
INSTANTIATE_TEST_SUITE_P(Trig, Table, testing::ValuesIn(trig_rows()), test_name);
INSTANTIATE_TEST_SUITE_P(Filter, Table, testing::ValuesIn(filter_rows()), test_name);
INSTANTIATE_TEST_SUITE_P(Storage, Table, testing::ValuesIn(storage_rows()), test_name);

}  // namespace
}  // namespace clfft::test
