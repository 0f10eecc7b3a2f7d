#include "support/plan.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "support/reference.hpp"

namespace clfft::test {
namespace {

template <class T>
std::vector<T> converted(const Counts& counts) {
  return {counts.begin(), counts.end()};
}

// Through clFFT's own calls where they can say it, and from axis lists otherwise.
clfftPlanHandle created(const Problem& problem, const cl::Context& context) {
  const std::size_t rank = problem.lengths.size();
  auto lengths = converted<std::size_t>(problem.lengths);
  lengths.insert(lengths.end(), problem.batch.begin(), problem.batch.end());
  lengths.back() += static_cast<std::size_t>(problem.spare_items);
  auto in = converted<std::size_t>(problem.strides(CLFFT_INPUT));
  auto out = problem.is_transposed ? in : converted<std::size_t>(problem.strides(CLFFT_OUTPUT));

  clfftPlanHandle plan = 0;
  if (rank <= 3 && problem.batch.size() == 1) {
    const auto dim = static_cast<clfftDim>(rank);
    require(clfftCreateDefaultPlan(&plan, context(), dim, lengths.data()));
    require(clfftSetPlanInStride(plan, dim, in.data()));
    require(clfftSetPlanOutStride(plan, dim, out.data()));
    require(clfftSetPlanDistance(plan, in.at(rank), out.at(rank)));
    require(clfftSetPlanBatchSize(plan, lengths.back()));
    return plan;
  }
  std::vector<clfftAxis> axes(lengths.size());
  for (std::size_t i = 0; i < axes.size(); ++i) axes[i] = {lengths[i], in.at(i), out.at(i)};
  require(clfftCreatePlanFromAxes(&plan, context(), static_cast<cl_uint>(rank), axes.data(),
                                  static_cast<cl_uint>(problem.batch.size()), &axes[rank]));
  return plan;
}

template <class T>
cl::Buffer uploaded_filter(const Problem& problem) {
  // Two scalars of something else come first, so that the filter's offset counts.
  std::vector<T> scalars(2, T{99});
  for (const auto& tap : filter_values(problem)) {
    scalars.push_back(static_cast<T>(tap.real()));
    if (problem.kind == Kind::complex_filter) scalars.push_back(static_cast<T>(tap.imag()));
  }
  return upload(scalars);
}

void set_filter(clfftPlanHandle plan, const Problem& problem) {
  const auto lengths = converted<cl_ulong>(problem.filter.lengths);
  const cl::Buffer values = problem.is_double ? uploaded_filter<double>(problem) : uploaded_filter<float>(problem);
  auto filter = sized<clfftFilter>();
  filter.mode = problem.filter.mode;
  filter.correlate = problem.filter.correlate ? CL_TRUE : CL_FALSE;
  filter.layout = problem.kind == Kind::real_filter ? CLFFT_REAL : CLFFT_COMPLEX_INTERLEAVED;
  filter.rank = static_cast<cl_uint>(lengths.size());
  filter.lengths = lengths.data();
  filter.values = {values(), 2 * (problem.is_double ? sizeof(double) : sizeof(float))};
  require(clfftSetPlanFilter(plan, &filter));
}

void set_operation(clfftPlanHandle plan, const Problem& problem) {
  if (problem.kind == Kind::trig) {
    require(clfftSetPlanTrigKinds(plan, static_cast<cl_uint>(problem.lengths.size()), problem.trig_kinds.data()));
    return;
  }
  if (problem.is_filter()) set_filter(plan, problem);
  if (problem.kind != Kind::real_filter) {
    require(clfftSetLayout(plan, problem.layout(CLFFT_INPUT), problem.layout(CLFFT_OUTPUT)));
  }
}

void set_storage(clfftPlanHandle plan, clfftSide which, const Side& side) {
  if (side.half) require(clfftSetPlanStorage(plan, which, CLFFT_STORAGE_HALF));
  if (!side.window) return;
  const auto first = converted<cl_ulong>(side.window->first);
  const auto count = converted<cl_ulong>(side.window->count);
  require(clfftSetPlanWindow(plan, which, static_cast<cl_uint>(count.size()), first.data(), count.data()));
}

}  // namespace

bool skipped_for_want_of_double() {
  if (machine().device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0) return false;
  [] { GTEST_SKIP() << "the device has no double precision"; }();
  return true;
}

void require(clfftStatus status) {
  if (status == CLFFT_SUCCESS) return;
  if (status == CLFFT_DEVICE_NO_DOUBLE && skipped_for_want_of_double())
    throw testing::AssertionException({testing::TestPartResult::kSkip, __FILE__, __LINE__, ""});
  throw std::runtime_error(fmt::format("{}: {}", clfftGetStatusName(status), clfftGetLastMessage()));
}

testing::AssertionResult refused(clfftStatus status, clfftStatus expected,
                                 std::initializer_list<std::string_view> words) {
  const std::string_view message = status == CLFFT_SUCCESS ? "" : clfftGetLastMessage();
  if (status != expected) {
    return testing::AssertionFailure() << clfftGetStatusName(status) << ", not " << clfftGetStatusName(expected) << ": "
                                       << message;
  }
  if (message.empty()) return testing::AssertionFailure() << "there is no message";
  for (const std::string_view word : words) {
    if (message.find(word) != std::string_view::npos) continue;
    return testing::AssertionFailure() << "the message lacks \"" << word << "\": " << message;
  }
  return testing::AssertionSuccess();
}

TestPlan::TestPlan(std::initializer_list<std::size_t> lengths) {
  require(
      clfftCreateDefaultPlan(&handle_, machine().context(), static_cast<clfftDim>(lengths.size()), lengths.begin()));
}

TestPlan::TestPlan(const Problem& problem, const cl::Context& context) : handle_(created(problem, context)) {
  assume(handle_, problem.pose);
  require(clfftSetPlanPrecision(handle_, problem.is_double ? CLFFT_DOUBLE : CLFFT_SINGLE));
  require(clfftSetResultLocation(handle_, problem.placement == Placement::in_place ? CLFFT_INPLACE : CLFFT_OUTOFPLACE));
  set_operation(handle_, problem);
  if (problem.is_transposed) require(clfftSetPlanTransposeResult(handle_, CLFFT_TRANSPOSED));
  if (problem.is_measured) require(clfftSetPlanEffort(handle_, CLFFT_MEASURE));
  if (problem.is_quick) require(clfftSetPlanEffort(handle_, CLFFT_QUICK));
  for (const clfftDirection direction : {CLFFT_FORWARD, CLFFT_BACKWARD}) {
    if (problem.scale) require(clfftSetPlanScaleDouble(handle_, direction, problem.scale_of(direction)));
  }
  for (const clfftSide side : {CLFFT_INPUT, CLFFT_OUTPUT}) {
    set_storage(handle_, side, problem.side(side));
    if (problem.side(side).counted) callbacks_.emplace_back(problem, side).attach_to(handle_);
  }
}

clfftStatus bake(clfftPlanHandle plan, const cl::CommandQueue& queue) {
  cl_command_queue handle = queue();
  return clfftBakePlan(plan, 1, &handle, nullptr, nullptr);
}

bool is_baked(clfftPlanHandle plan) {
  std::size_t bytes = 0;
  return clfftGetTmpBufSize(plan, &bytes) == CLFFT_SUCCESS;
}

std::size_t scratch_bytes(clfftPlanHandle plan) {
  require(bake(plan));
  std::size_t bytes = 0;
  require(clfftGetTmpBufSize(plan, &bytes));
  return bytes;
}

cl_uint pass_count(clfftPlanHandle plan) {
  require(bake(plan));
  cl_uint count = 0;
  require(clfftGetPlanPassCount(plan, &count));
  return count;
}

std::string description(clfftPlanHandle plan) {
  require(bake(plan));
  std::size_t needed = 0;
  require(clfftGetPlanDescription(plan, 0, nullptr, &needed));
  std::string text(needed, '\0');
  require(clfftGetPlanDescription(plan, needed, text.data(), nullptr));
  text.pop_back();
  return text;
}

clfftStatus enqueue(clfftPlanHandle plan, const cl::Buffer& input, const cl::Buffer& output, clfftDirection direction,
                    const cl::Buffer& scratch) {
  cl_command_queue queue = machine().queue();
  cl_mem in = input();
  cl_mem out = output();
  return clfftEnqueueTransform(plan, direction, 1, &queue, 0, nullptr, nullptr, &in, &out, scratch());
}

}  // namespace clfft::test
