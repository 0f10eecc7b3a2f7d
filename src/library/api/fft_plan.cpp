#include "api/fft_plan.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "api/arguments.hpp"
#include "api/testing.hpp"
#include "runtime/settings.hpp"

namespace clfft::api {
namespace {

using Events = runtime::Chain::Events;
using Planes = std::array<runtime::BufferAt, 2>;

constexpr std::int64_t scratch_alignment = 16;

struct SideName {
  std::string_view only, real, imaginary;
};
constexpr SideName input_name{"the input buffer", "the input's real plane", "the input's imaginary plane"};
constexpr SideName output_name{"the output buffer", "the output's real plane", "the output's imaginary plane"};
constexpr SideName result_name{"the buffer, for its in-place result,", "the real plane, for its in-place result,",
                               "the imaginary plane, for its in-place result,"};

// The buffers of one side. A callback may keep anything in them, or do without.
Planes planes_of(std::span<const clfftBuffer, 2> given, const fft::Side& side, const Extent& extent,
                 const cl::Context& context, const SideName& name) {
  const auto plane = [&](const clfftBuffer& buffer, std::string_view what) {
    runtime::BufferAt checked = buffer_of(buffer, context, what);
    if (!side.callback) check_holds(checked, extent, what);
    return checked;
  };
  if (side.layout != fft::Layout::planar) return {plane(given[0], name.only), {}};
  return {plane(given[0], name.real), plane(given[1], name.imaginary)};
}

fft::Count batch_of(std::uint64_t given, const fft::Problem& problem) {
  const fft::Count planned = problem.batch_axes.back().length;
  if (std::cmp_greater(given, planned))
    throw Error(CLFFT_INVALID_ARG_VALUE, "a batch of {} exceeds the plan's batch size of {}", given, planned);
  return given == 0 ? planned : static_cast<fft::Count>(given);
}

void check_filter(const FilterSettings& filter, const fft::Problem& problem) {
  const fft::Count element_bytes =
      fft::scalar_bytes(problem.precision) * (problem.in.layout == fft::Layout::real ? 1 : 2);
  fft::Count count = 1;
  for (const fft::Axis& axis : problem.axes)
    if (__builtin_mul_overflow(count, axis.filter_length, &count))
      throw Error(CLFFT_INVALID_BUFFER_SIZE, "the product of the filter's lengths overflows");
  check_holds(filter.values, {count, element_bytes}, "the filter");
}

// Lets go of the caller's buffers when the call ends, however it ends.
class Loan {
 public:
  explicit Loan(fft::Operands& operands) : operands_(operands) {}
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() {
    // Moved out, because releasing by assignment could throw.
    const std::tuple returned(std::move(operands_.in), std::move(operands_.out), std::move(operands_.scratch));
  }

 private:
  fft::Operands& operands_;
};

}  // namespace

void FftPlan::replace(FftSettings settings) {
  baked_.reset();
  problem_.reset();
  operands_ = {};
  settings_ = std::move(settings);
}

const fft::Problem& FftPlan::problem() {
  if (!problem_) problem_ = problem_of(settings_);
  return *problem_;
}

void FftPlan::check_queue(const cl::CommandQueue& queue) const {
  if (baked_) {
    const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
    if (device() != baked_->baked_for())
      throw Error(CLFFT_DEVICE_MISMATCH, "the plan was baked for {}, and the queue is on another device, {}",
                  baked_->baked_for.getInfo<CL_DEVICE_NAME>(), device.getInfo<CL_DEVICE_NAME>());
  }
  cl_context context = nullptr;
  queue.getInfo(CL_QUEUE_CONTEXT, &context);
  if (context != settings_.context())
    throw Error(CLFFT_INVALID_CONTEXT, "the queue belongs to another context than the plan");
}

void FftPlan::bake(const cl::CommandQueue& queue) {
  if (baked_) return;
  check_queue(queue);
  fft::Problem posed = problem();
  if (settings_.filter) check_filter(*settings_.filter, posed);

  runtime::Device device = runtime::device_of(queue);
  device.info = settings_.assumed_device.value_or(device.info);
  if (posed.precision == fft::Precision::f64 && !device.info.has_double)
    throw Error(CLFFT_DEVICE_NO_DOUBLE, "{} has no double precision", device.handle.getInfo<CL_DEVICE_NAME>());

  const runtime::Settings process = runtime::settings();
  posed.avoid_scratch = process.avoid_scratch;
  const fft::BakeOptions options{settings_.effort == CLFFT_MEASURE,
                                 process.dump_programs ? fmt::format("clfft.kernel.Stockham{}.cl", handle) : ""};
  operands_.pre_userdata = settings_.in.userdata;
  operands_.post_userdata = settings_.out.userdata;
  if (settings_.filter) operands_.filter = settings_.filter->values;
  baked_ = std::make_unique<Baked>(posed, device, options);
}

const fft::Transform& FftPlan::transform() const {
  if (!baked_) throw Error(CLFFT_INVALID_OPERATION, "plan {} is not baked, or has been changed since", handle);
  return baked_->transform;
}

void FftPlan::prepare(const cl::CommandQueue& queue, const clfftOperands& given) {
  check_queue(queue);
  const fft::Problem& posed = problem();
  operands_.backward =
      posed.kind == fft::Kind::complex ? is_backward(given.direction) : posed.kind == fft::Kind::real_backward;
  operands_.scale = scale_of(settings_, operands_.backward);
  operands_.batch = batch_of(given.batch, posed);

  const Extent in{fft::span(posed, &fft::Axis::in, operands_.batch), fft::element_bytes(posed.in, posed.precision)};
  const Extent out{fft::span(posed, &fft::Axis::out, operands_.batch), fft::element_bytes(posed.out, posed.precision)};
  operands_.in = planes_of(given.input, posed.in, in, settings_.context, input_name);
  operands_.out = planes_of(posed.in_place ? given.input : given.output, posed.out, out, settings_.context,
                            posed.in_place ? result_name : output_name);
  bake(queue);

  const fft::Count scratch_bytes = baked_->transform.scratch_bytes();
  operands_.scratch = {};
  if (scratch_bytes == 0 || given.scratch.memory == nullptr) return;
  operands_.scratch = buffer_of(given.scratch, settings_.context, "the scratch buffer");
  check_holds(operands_.scratch, {scratch_bytes, 1, scratch_alignment}, "the scratch buffer");
}

bool FftPlan::needs_pool() const {
  return baked_->transform.scratch_bytes() > 0 && operands_.scratch.memory() == nullptr;
}

void FftPlan::run(runtime::Chain& chain) {
  if (needs_pool()) {
    baked_->pool.lend(chain, [&](const cl::Buffer& scratch) {
      operands_.scratch = {scratch, 0};
      baked_->transform.enqueue(chain, operands_);
    });
  } else {
    baked_->transform.enqueue(chain, operands_);
  }
}

void FftPlan::enqueue(const cl::CommandQueue& queue, const clfftOperands& operands, std::span<const cl_event> wait_list,
                      cl_event* done) {
  const Loan loan(operands_);
  prepare(queue, operands);
  runtime::Chain chain(queue, wait_list, done || needs_pool() ? Events::last : Events::none);
  run(chain);
  if (done) {
    cl::Event last = chain.last();
    *done = std::exchange(last(), nullptr);
  }
}

void FftPlan::profile(const cl::CommandQueue& queue, const clfftOperands& operands, std::span<double> seconds) {
  const Loan loan(operands_);
  prepare(queue, operands);
  const auto passes = static_cast<std::size_t>(baked_->transform.pass_count());
  if (seconds.size() < passes)
    throw Error(CLFFT_INVALID_ARG_VALUE, "there is room for {} times, and the plan has {} passes", seconds.size(),
                passes);

  queue.finish();
  runtime::Chain chain(cl::CommandQueue(settings_.context, baked_->baked_for, CL_QUEUE_PROFILING_ENABLE), {},
                       Events::timed);
  run(chain);
  std::vector<double> measured = chain.seconds_by_pass();
  measured.resize(passes);
  std::ranges::copy(measured, seconds.begin());
}

void assume_device(clfftPlanHandle plan, const runtime::DeviceInfo& info) {
  const clfftStatus status = set(plan, [&](FftSettings& settings) { settings.assumed_device = info; });
  if (status != CLFFT_SUCCESS) throw Error(status, "{}", clfftGetLastMessage());
}

}  // namespace clfft::api
