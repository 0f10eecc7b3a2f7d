#include "runtime/opencl/chain.hpp"

#include <algorithm>

#include "runtime/opencl/context.hpp"
#include "runtime/opencl/kernels.hpp"

namespace clfft::runtime {
namespace {

// Only to compare, or to use while a command is pending: it has no reference of ours, and its owner may release it.
template <class Raw, class Wrapper>
Raw related(const Wrapper& object, cl_uint relation) {
  Raw raw = nullptr;
  object.getInfo(relation, &raw);
  return raw;
}

}  // namespace

bool finished(const cl::Event& event) { return event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() <= CL_COMPLETE; }

Chain::Chain(const cl::CommandQueue& queue, std::span<const cl_event> wait_list, Events events)
    : queue_(queue),
      events_(events),
      in_order_((queue_.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0) {
  waits_.reserve(wait_list.size() + 2);
  for (const cl_event event : wait_list) waits_.emplace_back(event, true);
}

cl_context Chain::context() const { return related<cl_context>(queue_, CL_QUEUE_CONTEXT); }

const void* Chain::device_id() const { return related<cl_device_id>(queue_, CL_QUEUE_DEVICE); }

DeviceInfo Chain::device() const { return device_of(queue_).info; }

std::vector<Handle> Chain::load(const Program& program, const std::string& dump_path) const {
  return loaded_kernels(program, device_of(queue_), dump_path);
}

void Chain::launch(const Handle& loaded, const Kernel& kernel, Count groups, std::span<const Value> values) {
  launch(static_cast<LoadedKernel*>(loaded.get())->given(values), groups, kernel.group_size, kernel.pass);
}

void Chain::fill(const Buffer& buffer, std::uint8_t byte) {
  const std::vector<cl::Event> after(waits_.begin(), waits_.end());
  cl::Event event;
  queue_.enqueueFillBuffer(*Borrowed<cl::Buffer>(buffer.memory), byte, buffer.offset, buffer.bytes - buffer.offset,
                           &after, &event);
  advance(std::move(event));
}

void Chain::read(const Buffer& buffer, std::span<std::byte> bytes) {
  const std::vector<cl::Event> after{last()};
  queue_.enqueueReadBuffer(*Borrowed<cl::Buffer>(buffer.memory), CL_TRUE, buffer.offset, bytes.size(), bytes.data(),
                           &after);
}

// A queue lives until its commands have ended, so they have if its handle comes to name another.
std::optional<std::uint64_t> Chain::order() const {
  if (!in_order_ || events_ == Events::timed) return std::nullopt;
  return reinterpret_cast<std::uintptr_t>(queue_());
}

Handle Chain::mark() { return handle_of(last()); }

Queue::Progress Chain::progress(const Handle& mark) const {
  const Borrowed<cl::Event> event(mark.get());
  const cl_int status = event->getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
  if (status <= CL_COMPLETE) return status == CL_COMPLETE ? Progress::done : Progress::failed;
  return related<cl_command_queue>(*event, CL_EVENT_COMMAND_QUEUE) == queue_() ? Progress::ahead : Progress::elsewhere;
}

std::unique_ptr<Queue> Chain::side_queue(bool timed) const {
  const Device device = device_of(queue_);
  auto queue = std::make_unique<cl::CommandQueue>(device.context, device.handle, timed ? CL_QUEUE_PROFILING_ENABLE : 0);
  auto chain = std::make_unique<Chain>(*queue, std::span<const cl_event>(), timed ? Events::timed : Events::none);
  chain->own_queue_ = std::move(queue);
  return chain;
}

void Chain::wait_for(const cl::Event& event) {
  const cl_int status = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
  const auto home = related<cl_command_queue>(event, CL_EVENT_COMMAND_QUEUE);
  if (status == CL_COMPLETE || (home == queue_() && in_order_)) return;
  // The caller knows nothing of this dependency, so cannot be asked to flush the other queue.
  if (status == CL_QUEUED && home != queue_()) cl::CommandQueue(home, true).flush();
  waits_.push_back(event);
  first_ = last_ = cl::Event();
}

void Chain::launch(const cl::Kernel& kernel, std::int64_t groups, std::int64_t group_size, int pass) {
  const auto local = static_cast<std::size_t>(group_size);
  const std::size_t global = static_cast<std::size_t>(groups) * local;
  // An event costs time, which a transform of a few passes is spared.
  constexpr std::int64_t first_milestone = 5;
  const bool is_milestone = ++launches_ % stretch == first_milestone;
  if (is_milestone) keep_pace();
  const bool needs_event = events_ != Events::none || !in_order_ || is_milestone;
  cl::Event event;
  const cl_int status =
      clEnqueueNDRangeKernel(queue_(), kernel(), 1, nullptr, &global, &local, static_cast<cl_uint>(waits_.size()),
                             wait_list(), needs_event ? &event() : nullptr);
  if (status != CL_SUCCESS)
    throw base::Error(static_cast<clfftStatus>(status),
                      "launching {} groups of {} work-items failed with OpenCL error {}", groups, group_size, status);
  if (events_ == Events::timed && pass >= 0) timed_.emplace_back(pass, event);
  advance(std::move(event));
  if (is_milestone) milestone_ = last_;
}

void Chain::keep_pace() {
  if (milestone_() == nullptr || first_() == nullptr) return;
  queue_.flush();
  if (first_.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_RUNNING) return;
  milestone_.wait();
  add_up_times();
}

cl::Event Chain::last() {
  if (last_() == nullptr) {
    cl::Event marker;
    const cl_int status =
        clEnqueueMarkerWithWaitList(queue_(), static_cast<cl_uint>(waits_.size()), wait_list(), &marker());
    if (status != CL_SUCCESS) throw cl::Error(status, "clEnqueueMarkerWithWaitList");
    advance(std::move(marker));
  }
  return last_;
}

std::vector<double> Chain::seconds_by_pass() {
  last().wait();
  add_up_times();
  return seconds_;
}

void Chain::add_up_times() {
  auto entry = timed_.begin();
  for (; entry != timed_.end() && finished(entry->second); ++entry) {
    const auto& [pass, event] = *entry;
    const auto index = static_cast<std::size_t>(pass);
    const cl_ulong nanoseconds =
        event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    seconds_.resize(std::max(seconds_.size(), index + 1));
    seconds_[index] += 1e-9 * static_cast<double>(nanoseconds);
  }
  timed_.erase(timed_.begin(), entry);
}

const cl_event* Chain::wait_list() const {
  static_assert(sizeof(cl::Event) == sizeof(cl_event));
  return waits_.empty() ? nullptr : &waits_.front()();
}

void Chain::advance(cl::Event event) {
  waits_.clear();
  if (!in_order_) waits_.push_back(event);
  if (first_() == nullptr) first_ = std::move(last_);
  last_ = std::move(event);
}

}  // namespace clfft::runtime
