#include "api/plan.hpp"

#include <algorithm>
#include <utility>

#include "api/arguments.hpp"
#include "api/testing.hpp"
#include "runtime/settings.hpp"

namespace clfft::api {

using Events = runtime::Chain::Events;

CallbackSettings carried(CallbackSettings callback, const Carry& carry) {
  if (!carry) return {};
  for (cl::Buffer& buffer : callback.userdata)
    if (buffer() != nullptr) buffer = carry(buffer);
  return callback;
}

std::pair<Plan::Userdata, Plan::Userdata> Plan::userdata_of(Userdata given, const CallbackSettings& pre,
                                                            const CallbackSettings& post) {
  if (given.empty()) return {pre.userdata, post.userdata};
  if (given.size() != pre.userdata.size() + post.userdata.size())
    throw Error(CLFFT_INVALID_ARG_VALUE, "{} userdata arrays were given, and the callbacks take {} and {}",
                given.size(), pre.userdata.size(), post.userdata.size());
  return {given.first(pre.userdata.size()), given.last(post.userdata.size())};
}

std::shared_ptr<Plan> Plan::copy(const cl::Context& context, Carry carry) const {
  if (!carry && context() == this->context()()) carry = std::identity();
  std::shared_ptr<Plan> result = copy_settings(context, carry);
  result->assumed_device_ = assumed_device_;
  return result;
}

void Plan::assume_device(const runtime::DeviceInfo& info) {
  unbake();
  assumed_device_ = info;
}

void Plan::unbake() {
  ++revision_;
  baked_.reset();
  drop_kernels();
}

void Plan::check_queue(const cl::CommandQueue& queue) const {
  if (baked_) {
    const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
    if (device() != baked_->device())
      throw Error(CLFFT_DEVICE_MISMATCH, "the plan was baked for {}, and the queue is on another device, {}",
                  baked_->device.getInfo<CL_DEVICE_NAME>(), device.getInfo<CL_DEVICE_NAME>());
  }
  cl_context owner = nullptr;
  queue.getInfo(CL_QUEUE_CONTEXT, &owner);
  if (owner != context()()) throw Error(CLFFT_INVALID_CONTEXT, "the queue belongs to another context than the plan");
}

void Plan::require_double(const runtime::Device& device) {
  if (!device.info.has_double)
    throw Error(CLFFT_DEVICE_NO_DOUBLE, "{} has no double precision", device.handle.getInfo<CL_DEVICE_NAME>());
}

std::string Plan::dump_path(std::string_view family) const {
  return runtime::settings().dump_programs ? fmt::format("clfft.kernel.{}{}.cl", family, handle) : "";
}

void Plan::bake(const cl::CommandQueue& queue) {
  if (baked_) return;
  check_queue(queue);
  runtime::Device device = runtime::device_of(queue);
  device.info = assumed_device_.value_or(device.info);
  Summary summary = build_kernels(device);
  runtime::ScratchPool pool(device.context, summary.scratch_bytes);
  baked_ = std::make_unique<Baked>(Baked{device.handle, std::move(summary), std::move(pool)});
}

const Summary& Plan::summary() const {
  if (!baked_) throw Error(CLFFT_INVALID_OPERATION, "plan {} is not baked, or has been changed since", handle);
  return baked_->summary;
}

runtime::BufferAt Plan::scratch_of(const Run& run) const {
  constexpr std::int64_t alignment = 16;
  if (summary().scratch_bytes == 0 || run.scratch.memory == nullptr) return {};
  runtime::BufferAt scratch = buffer_of(run.scratch, context(), "the scratch buffer");
  check_holds(scratch, {summary().scratch_bytes, 1, alignment}, "the scratch buffer");
  return scratch;
}

bool Plan::needs_pool(const runtime::BufferAt& scratch) const {
  return summary().scratch_bytes > 0 && scratch.memory() == nullptr;
}

void Plan::launch(runtime::Chain& chain, const Run& run, const runtime::BufferAt& scratch) {
  if (needs_pool(scratch))
    baked_->pool.lend(chain, [&](const cl::Buffer& lent) { run.launch(chain, {lent, 0}); });
  else
    run.launch(chain, scratch);
}

void Plan::enqueue_run(const Run& run, std::span<const cl_event> wait_list, cl_event* done) {
  bake(run.queue);
  const runtime::BufferAt scratch = scratch_of(run);
  runtime::Chain chain(run.queue, wait_list, done || needs_pool(scratch) ? Events::last : Events::none);
  launch(chain, run, scratch);
  if (done) {
    cl::Event last = chain.last();
    *done = std::exchange(last(), nullptr);
  }
}

void Plan::profile_run(const Run& run, std::span<double> seconds) {
  bake(run.queue);
  const runtime::BufferAt scratch = scratch_of(run);
  const std::size_t passes = summary().pass_names.size();
  if (seconds.size() < passes)
    throw Error(CLFFT_INVALID_ARG_VALUE, "there is room for {} times, and the plan has {} passes", seconds.size(),
                passes);

  run.queue.finish();
  const cl::CommandQueue profiling(context(), baked_->device, CL_QUEUE_PROFILING_ENABLE);
  runtime::Chain chain(profiling, {}, Events::timed);
  launch(chain, run, scratch);
  std::vector<double> measured = chain.seconds_by_pass();
  measured.resize(passes);
  std::ranges::copy(measured, seconds.begin());
}

void assume_device(clfftPlanHandle plan, const runtime::DeviceInfo& info) {
  const clfftStatus status = with_object<Plan>(plan, [&](Plan& self) { self.assume_device(info); });
  if (status != CLFFT_SUCCESS) throw Error(status, "{}", clfftGetLastMessage());
}

}  // namespace clfft::api
