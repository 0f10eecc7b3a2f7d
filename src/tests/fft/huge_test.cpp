// Transforms too large for a copy on the host. The input is an outer product of random vectors, one for each axis, so
// its transform is the outer product of theirs. A kernel writes the one and compares every element with the other.

#include <fftw3.h>
#include <fmt/format.h>

#include <array>
#include <numeric>

#include "support/checker.hpp"
#include "support/full.hpp"

namespace clfft::test {
namespace {

// Each axis is its extent, its stride in scalars, and where its vector starts. Without `sums` the kernel writes.
constexpr const char* visitor = R"(
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
__kernel void visit(__global float* real, __global float* imaginary, long apart, __global const long4* axes, int rank,
                    __global const double2* vectors, long count, __global double2* sums) {
  double2 sum = 0;
  for (long element = get_global_id(0); element < count; element += get_global_size(0)) {
    double2 value = (double2)(1, 0);
    long at = 0, rest = element;
    for (int axis = 0; axis < rank; rest /= axes[axis++].x) {
      const long index = rest % axes[axis].x;
      const double2 factor = vectors[axes[axis].z + index];
      value = value.x * factor + value.y * (double2)(-factor.y, factor.x);
      at += index * axes[axis].y;
    }
    if (sums) {
      const double2 error = (double2)(real[at], imaginary ? imaginary[at + apart] : 0) - value;
      sum += (double2)(dot(error, error), dot(value, value));
    } else {
      real[at] = value.x;
      if (imaginary) imaginary[at + apart] = value.y;
    }
  }
  if (sums) sums[get_global_id(0)] = sum;
})";

Counts all_lengths(const Problem& problem) {
  Counts lengths = problem.lengths;
  lengths.insert(lengths.end(), problem.batch.begin(), problem.batch.end());
  return lengths;
}

// The vectors of all axes in a row: of the signal, and of its spectrum.
std::pair<cl::Buffer, cl::Buffer> vectors_of(const Problem& problem) {
  const Counts lengths = all_lengths(problem);
  Values values = random_values(std::reduce(lengths.begin(), lengths.end()), problem.kind != Kind::c2c, true, 1);
  const cl::Buffer signal = upload(values);
  auto* vector = reinterpret_cast<fftw_complex*>(values.data());
  for (const Count length : problem.lengths) {
    fftw_plan plan = fftw_plan_dft_1d(static_cast<int>(length), vector, vector, FFTW_FORWARD, FFTW_ESTIMATE);
    fftw_execute(plan);
    fftw_destroy_plan(plan);
    vector += length;
  }
  return {signal, upload(values)};
}

Count scalars_in_element(const Problem& problem, clfftSide side) {
  return problem.is_real(side) || problem.side(side).planar ? 1 : 2;
}

// Those that a side takes in each of its buffers.
std::size_t bytes_of(const Problem& problem, clfftSide side) {
  const Count elements = problem.extents(side).back() * problem.strides(side).back();
  return elements * scalars_in_element(problem, side) * sizeof(float);
}

void visit(const Problem& problem, clfftSide side, const std::vector<cl::Buffer>& planes, const cl::Buffer& vectors,
           const cl::Buffer& sums, std::size_t work_items) {
  static const auto* const program = [] {
    // The constructor would build it as OpenCL C 2.0, which newer versions of PoCL refuse.
    auto* const made = new cl::Program(machine().context, visitor);
    made->build();
    return made;
  }();
  const Counts lengths = all_lengths(problem), extents = problem.extents(side), strides = problem.strides(side);
  const Count scalars = scalars_in_element(problem, side);
  std::vector<cl_long4> axes;
  for (Count axis = 0, start = 0; axis < std::ssize(lengths); start += lengths[axis++])
    axes.push_back({{extents[axis], scalars * strides[axis], start, 0}});
  cl::KernelFunctor<cl::Buffer, cl::Buffer, Count, cl::Buffer, int, cl::Buffer, Count, cl::Buffer>(*program, "visit")(
      {machine().queue, work_items}, planes.front(), problem.is_real(side) ? cl::Buffer() : planes.back(), scalars - 1,
      upload(axes), static_cast<int>(axes.size()), vectors, product(extents), sums);
}

// All are in place, and their lengths have small factors.
class OuterProduct : public testing::TestWithParam<Problem> {
  void SetUp() override {
    if (product(all_lengths(GetParam())) > 1 << 20) skip_unless_full();
    static_cast<void>(skipped_for_want_of_double());  // the comparison needs it
  }
};

TEST_P(OuterProduct, IsTransformedFactorByFactor) {
  constexpr std::size_t work_items = 1 << 18;
  const Problem& problem = GetParam();
  const std::size_t bytes = bytes_of(problem, CLFFT_INPUT);
  if (bytes > machine().device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>())
    GTEST_SKIP() << "the device has no buffer of " << bytes << " bytes";
  std::vector<cl::Buffer> planes(problem.in.planar ? 2 : 1);
  for (cl::Buffer& plane : planes) plane = cl::Buffer(machine().context, CL_MEM_READ_WRITE, bytes);
  std::array handles{planes.front()(), planes.back()()};

  const TestPlan plan(problem);
  const auto [signal, spectrum] = vectors_of(problem);
  const cl::Buffer sums = upload(std::vector<cl_double2>(work_items));
  for (const clfftDirection direction : problem.directions()) {
    const bool forward = direction == CLFFT_FORWARD;
    visit(problem, CLFFT_INPUT, planes, forward ? signal : spectrum, {}, work_items);
    require(clfftEnqueueTransform(plan, direction, 1, &machine().queue(), 0, nullptr, nullptr, handles.data(), nullptr,
                                  nullptr));
    visit(problem, CLFFT_OUTPUT, planes, forward ? spectrum : signal, sums, work_items);
    Deviation total;
    for (const cl_double2& sum : download<cl_double2>(sums)) total += {sum.s[0], sum.s[1], {}};
    fmt::print("{} points {}: error {:.2e}\n", product(all_lengths(problem)), forward ? "forward" : "backward",
               total.relative());
    EXPECT_LE(total.relative(), 2.5e-7) << description(plan);
  }
}

INSTANTIATE_TEST_SUITE_P(Small, OuterProduct,
                         testing::Values(c2c({64, 48}).times({3}).planar().in_place(), r2c({1024}).in_place(),
                                         c2r({1024}).in_place()),
                         test_name);

// More than 2^32 points in all, in buffers of 16 to 18 GiB; and a single length of 2^28.
INSTANTIATE_TEST_SUITE_P(Full, OuterProduct,
                         testing::Values(c2c({1024}).times({(1 << 22) + 1}).planar().in_place(),
                                         c2c({65536}).times({(1 << 16) + 1}).planar().in_place(),
                                         c2c({2048, 2048, 1120}).planar().in_place(),
                                         r2c({2048, 2048, 1120}).in_place(), c2r({2048, 2048, 1120}).in_place(),
                                         c2c({1 << 28}).in_place()),
                         test_name);

}  // namespace
}  // namespace clfft::test
