#include "plans/plan.hpp"

#include <array>

#include "system/error.hpp"

namespace clfft::client {
namespace {

std::array<cl_mem, 2> handles(const Buffers& buffers) {
  std::array<cl_mem, 2> raw{};
  for (std::size_t plane = 0; plane < buffers.size(); ++plane) raw.at(plane) = buffers[plane]();
  return raw;
}

}  // namespace

void check(clfftStatus status) {
  if (status == CLFFT_SUCCESS) return;
  const std::string cause = fmt::format("{}: {}", clfftGetStatusName(status), clfftGetLastMessage());
  if (status == CLFFT_DEVICE_NO_DOUBLE) throw NoDouble("{}", cause);
  throw Error("{}", cause);
}

Setup::Setup(bool dump_kernels) {
  clfftSetupData data{};
  check(clfftInitSetupData(&data));
  if (dump_kernels) data.debugFlags |= CLFFT_DUMP_PROGRAMS;
  check(clfftSetup(&data));
}

Plan::Plan(const Session& session, const Problem& problem, const Placement& placement, const Stages& stages)
    : PlanOwner(session), direction_(problem.backward() ? CLFFT_BACKWARD : CLFFT_FORWARD) {
  const auto& [input, output, in_place] = placement;
  std::vector<clfftAxis> axes(problem.lengths.size());
  for (std::size_t i = 0; i < axes.size(); ++i) axes[i] = {problem.lengths[i], input.strides[i], output.strides[i]};
  const std::size_t bank = stages.filters ? stages.filters->count : 1;
  std::vector<clfftAxis> batch{{problem.batch / bank, bank * input.distance, bank * output.distance}};
  if (bank > 1) batch.insert(batch.begin(), {bank, input.distance, output.distance});
  const auto rank = static_cast<cl_uint>(axes.size());
  check(clfftCreatePlanFromAxes(&handle_, session.context(), rank, axes.data(), static_cast<cl_uint>(batch.size()),
                                batch.data()));
  check(clfftSetPlanPrecision(handle_, problem.is_double ? CLFFT_DOUBLE : CLFFT_SINGLE));
  const Placement named = stages.any() ? packed(problem) : placement;
  check(clfftSetLayout(handle_, named.input.layout, named.output.layout));
  check(clfftSetResultLocation(handle_, in_place ? CLFFT_INPLACE : CLFFT_OUTOFPLACE));
  set_scale(1);

  if (stages.trig) check(clfftSetPlanTrigKinds(handle_, rank, std::vector(rank, *stages.trig).data()));
  if (stages.filters) set_filters(session, problem, *stages.filters);
  if (stages.frames) set_frames(problem, *stages.frames);
  if (stages.centred) check(clfftSetPlanCentred(handle_, problem.backward() ? CLFFT_INPUT : CLFFT_OUTPUT, CL_TRUE));
  if (stages.measure != Measure::value) set_measure(stages.measure);
}

void Plan::set_filters(const Session& session, const Problem& problem, const Filters& filters) {
  filters_ = with_precision(problem, [&]<class Real>(Real) {
    return session.upload(std::vector<Real>(filters.values.begin(), filters.values.end()));
  });
  const std::vector<cl_ulong> lengths(filters.lengths.begin(), filters.lengths.end());
  auto filter = blank<clfftFilter>();
  filter.mode = filters.mode;
  filter.layout = filters.is_real ? CLFFT_REAL : CLFFT_COMPLEX_INTERLEAVED;
  filter.rank = static_cast<cl_uint>(lengths.size());
  filter.lengths = lengths.data();
  filter.values = {filters_(), 0};
  filter.bankAxes = filters.count > 1 ? 1 : 0;
  check(clfftSetPlanFilter(handle_, &filter));
}

void Plan::set_frames(const Problem& problem, const Framing& frames) const {
  auto descriptor = blank<clfftFrames>();
  descriptor.samples = frames.samples;
  descriptor.length = frames.window.size();
  descriptor.hop = frames.hop;
  descriptor.window = frames.window.data();
  descriptor.padding = frames.padding;
  descriptor.count = frames.count;
  descriptor.taps = static_cast<cl_uint>(frames.window.size() / problem.lengths[0]);
  descriptor.removeMean = frames.without_mean ? CL_TRUE : CL_FALSE;
  check(clfftSetPlanFrames(handle_, frames.side, &descriptor));
}

void Plan::set_measure(Measure measure) const {
  auto power = blank<clfftPower>();
  power.group = measure == Measure::summed_power ? CLFFT_ALL_FRAMES : 0;
  power.decibels = measure == Measure::decibels ? CL_TRUE : CL_FALSE;
  check(clfftSetPlanPower(handle_, &power));
}

PlanOwner::~PlanOwner() {
  if (handle_ != 0) clfftDestroyPlan(&handle_);
}

void Plan::set_scale(double scale) const { check(clfftSetPlanScaleDouble(handle_, direction_, scale)); }

void Plan::set_callback(clfftCallbackType type, const std::string& name, const std::string& source,
                        const Buffer& userdata) const {
  cl_mem memory = userdata();
  const bool any = memory != nullptr;
  check(clfftSetPlanCallback(handle_, name.c_str(), source.c_str(), 0, type, any ? &memory : nullptr, any ? 1 : 0));
}

void Plan::bake(bool tune) {
  check(clfftSetPlanEffort(handle_, tune ? CLFFT_MEASURE : CLFFT_ESTIMATE));
  check(clfftBakePlan(handle_, 1, &queue_, nullptr, nullptr));
}

void Plan::enqueue(const Buffers& input, const Buffers& output) {
  check(clfftEnqueueTransform(handle_, direction_, 1, &queue_, 0, nullptr, nullptr, handles(input).data(),
                              handles(output).data(), nullptr));
}

std::vector<double> Plan::pass_seconds(const Buffers& input, const Buffers& output) const {
  auto operands = blank<clfftOperands>();
  operands.direction = direction_;
  for (std::size_t plane = 0; plane < 2; ++plane) {
    operands.input[plane].memory = handles(input).at(plane);
    operands.output[plane].memory = handles(output).at(plane);
  }
  std::vector<double> seconds(passes());
  check(clfftProfileTransform(handle_, queue_, &operands, static_cast<cl_uint>(seconds.size()), seconds.data()));
  return seconds;
}

std::size_t PlanOwner::passes() const {
  cl_uint count = 0;
  check(clfftGetPlanPassCount(handle_, &count));
  return count;
}

std::size_t PlanOwner::scratch_bytes() const {
  std::size_t bytes = 0;
  check(clfftGetTmpBufSize(handle_, &bytes));
  return bytes;
}

std::string PlanOwner::description() const {
  return fetch_text([&](auto... text) { return clfftGetPlanDescription(handle_, text...); });
}

std::string PlanOwner::fetch_text(const std::function<clfftStatus(std::size_t, char*, std::size_t*)>& get) {
  std::size_t size = 0;
  check(get(0, nullptr, &size));
  std::string text(size, '\0');
  check(get(size, text.data(), nullptr));
  text.erase(text.find_last_not_of(std::string_view("\n\0", 2)) + 1);
  return text;
}

}  // namespace clfft::client
