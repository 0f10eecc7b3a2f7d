// The C++ classes of the operators, on problems whose answers can be found by hand.

#include <gmock/gmock.h>

#include <clFFT.hpp>
#include <cmath>

#include "support/samples.hpp"

namespace clfft::test {
namespace {

using Floats = std::vector<float>;
using testing::ElementsAre;

class CppOperators : public testing::Test {
 protected:
  cl_context context = machine().context();
  cl_command_queue queue = machine().queue();
  cl::Buffer six = upload(Floats{1, 2, 3, 4, 5, 6}), result = upload(Floats(6));
  cl::Buffer square = upload(Floats{1, 2, 4, 4}), pivots = zeros(2 * sizeof(cl_int)), status = zeros(sizeof(cl_int));
};

TEST_F(CppOperators, Gemm) {
  const cl::Buffer c = upload(Floats{1, 1, 1, 1});
  Gemm(context, 2, 2, 3).run(queue, six(), six(), c(), 2, -1);
  EXPECT_THAT(download<float>(c), ElementsAre(43, 55, 97, 127));
}

TEST_F(CppOperators, Transpose) {
  Transpose(context, 2, 3, sizeof(float)).copy(context).run(queue, six(), result());
  EXPECT_THAT(download<float>(result), ElementsAre(1, 4, 2, 5, 3, 6));

  clfftTranspose in_place{};
  in_place.elementBytes = sizeof(float);
  in_place.rows = in_place.columns = 2;
  in_place.inPlace = CL_TRUE;
  Transpose(context, in_place).run(queue, {six(), 2 * sizeof(float)});
  EXPECT_THAT(download<float>(six), ElementsAre(1, 2, 3, 5, 4, 6));
}

TEST_F(CppOperators, Stencil) {
  const cl::Buffer from_the_right = upload(Floats{0, 0, 0, 0, 0, 1, 0, 0, 0});
  Stencil(context, 2, 3, 1, CLFFT_WEIGHTS, CLFFT_EDGE_WRAP).run(queue, six(), result(), from_the_right());
  EXPECT_THAT(download<float>(result), ElementsAre(2, 3, 1, 5, 6, 4));

  Stencil box(context, 2, 3, 1, CLFFT_BOX_SUM, CLFFT_EDGE_ZERO);
  box.set_callback(PRECALLBACK, {"one", "float one(__global void* in, uint i, __global void* data) { return 1; }"});
  EXPECT_THAT(box.profile(queue, {{nullptr, result()}}), ElementsAre(testing::Gt(0)));
  EXPECT_THAT(download<float>(result), ElementsAre(4, 6, 4, 4, 6, 4));
  EXPECT_EQ(box.pass_name(0), "direct sums");
}

TEST_F(CppOperators, LuAndSolve) {
  const cl::Buffer determinant = upload(Floats(2));
  const cl::Buffer b = upload(Floats{5, 12});
  Lu(context, 2, 2).run(queue, square(), pivots(), status(), determinant());
  Solve(context, 2, 1).run(queue, square(), pivots(), b());
  EXPECT_THAT(download<float>(b), ElementsAre(1, 2));
  EXPECT_THAT(download<float>(determinant), ElementsAre(-1, testing::FloatEq(std::log(4.0F))));
  EXPECT_THAT(download<cl_int>(status), ElementsAre(CLFFT_NO_ZERO_PIVOT));
}

TEST_F(CppOperators, Inverse) {
  const Inverse inverse(context, 2);
  inverse.run(queue, square(), pivots(), status());
  EXPECT_THAT(download<float>(square), ElementsAre(-1, 0.5, 1, -0.25));
  EXPECT_EQ(inverse.step_count(), 1U);
  EXPECT_THROW(inverse.run(queue, square(), pivots(), status(), 1), Error);
}

TEST_F(CppOperators, FailuresThrowTheirCause) {
  EXPECT_THAT([&] { return Transpose(context, 2, 3, 17).handle(); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("17 bytes")));
  EXPECT_THAT([&] { Lu(context, 2, 2).set_callback(PRECALLBACK, {"f", ""}); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("takes no pre-callback")));
}

}  // namespace
}  // namespace clfft::test
