#include "api/fft_plan.hpp"

#include <array>
#include <tuple>

#include "api/arguments.hpp"
#include "runtime/settings.hpp"

namespace clfft::api {
namespace {

using Planes = std::array<runtime::BufferAt, 2>;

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

void check_filter(const FilterSettings& filter, const fft::Problem& problem) {
  const fft::Count element_bytes =
      fft::scalar_bytes(problem.precision) * (problem.in.layout == fft::Layout::real ? 1 : 2);
  fft::Count count = 1;
  for (const fft::Axis& axis : problem.axes) count = exact_product(count, axis.filter_length).value_or(0);
  if (count == 0) throw Error(CLFFT_INVALID_BUFFER_SIZE, "the product of the filter's lengths overflows");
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
  unbake();
  settings_ = std::move(settings);
}

void FftPlan::set_callback(clfftCallbackType type, CallbackSettings callback) {
  unbake();
  CallbackSettings& side = type == PRECALLBACK ? settings_.in : settings_.out;
  side = std::move(callback);
}

std::shared_ptr<Plan> FftPlan::copy_settings(const cl::Context& context, const Carry& carry) const {
  FftSettings settings = settings_;
  settings.context = context;
  if (settings.filter) {
    if (!carry) throw Error(CLFFT_INVALID_CONTEXT, "a plan with a filter cannot leave the filter's context");
    settings.filter->values.memory = carry(settings.filter->values.memory);
  }
  for (CallbackSettings* side : std::array<CallbackSettings*, 2>{&settings.in, &settings.out})
    *side = carried(*side, carry);
  return std::make_shared<FftPlan>(std::move(settings));
}

void FftPlan::drop_kernels() {
  transform_.reset();
  problem_.reset();
  operands_ = {};
}

const fft::Problem& FftPlan::problem() {
  if (!problem_) problem_ = problem_of(settings_);
  return *problem_;
}

Summary FftPlan::build_kernels(const runtime::Device& device) {
  fft::Problem posed = problem();
  if (settings_.filter) check_filter(*settings_.filter, posed);
  if (posed.precision == fft::Precision::f64) require_double(device);

  posed.avoid_scratch = runtime::settings().avoid_scratch;
  operands_.pre_userdata = settings_.in.userdata;
  operands_.post_userdata = settings_.out.userdata;
  if (settings_.filter) operands_.filter = settings_.filter->values;
  transform_ = std::make_unique<fft::Transform>(
      posed, device, fft::BakeOptions{settings_.effort == CLFFT_MEASURE, dump_path("Stockham")});

  Summary summary{transform_->scratch_bytes(), {}, 1, transform_->description()};
  for (int pass = 1; pass <= transform_->pass_count(); ++pass)
    summary.pass_names.push_back(fmt::format("pass {}", pass));
  return summary;
}

Plan::Run FftPlan::prepare(const cl::CommandQueue& queue, const clfftOperands& given) {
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
  return {queue, given.scratch, [this](runtime::Chain& chain, const runtime::BufferAt& scratch) {
            operands_.scratch = scratch;
            transform_->enqueue(chain, operands_);
          }};
}

void FftPlan::enqueue(const cl::CommandQueue& queue, const clfftOperands& operands, std::span<const cl_event> wait_list,
                      cl_event* done) {
  const Loan loan(operands_);
  enqueue_run(prepare(queue, operands), wait_list, done);
}

void FftPlan::enqueue_call(const cl::CommandQueue& queue, const Call& call) {
  const std::size_t inputs = is_planar(settings_.in.layout) ? 2 : 1;
  const std::size_t output_planes = is_planar(settings_.out.layout) ? 2 : 1;
  const std::size_t outputs = settings_.location == CLFFT_INPLACE ? 0 : output_planes;
  if (call.buffers.size() != inputs + outputs)
    throw Error(CLFFT_INVALID_ARG_VALUE, "{} arrays were given, and the plan takes {} of input and {} of output",
                call.buffers.size(), inputs, outputs);
  clfftOperands operands{};
  operands.direction = call.direction;
  operands.batch = call.batch;
  for (std::size_t i = 0; i < inputs; ++i) operands.input[i].memory = call.buffers[i]();
  for (std::size_t i = 0; i < outputs; ++i) operands.output[i].memory = call.buffers[inputs + i]();

  bake(queue);
  const auto [pre, post] = userdata_of(call.userdata, settings_.in, settings_.out);
  operands_.pre_userdata.assign(pre.begin(), pre.end());
  operands_.post_userdata.assign(post.begin(), post.end());
  enqueue(queue, operands, {}, nullptr);
}

void FftPlan::profile(const cl::CommandQueue& queue, const clfftOperands& operands, std::span<double> seconds) {
  const Loan loan(operands_);
  profile_run(prepare(queue, operands), seconds);
}

}  // namespace clfft::api
