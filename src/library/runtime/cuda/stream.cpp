#include "runtime/cuda/stream.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "runtime/cuda/kernels.hpp"
#include "runtime/opencl/device.hpp"

namespace clfft::runtime::cuda {

DeviceInfo Stream::device() const {
  const CudaContext::Aside aside(context_);
  DeviceInfo device = device_without_context(context_.compiler()).info;
  device.max_buffer_bytes = device.memory_bytes;  // OpenCL allows a buffer a quarter of it
  // Hopper is the first to overlap launches, and CUDA 12.3 the first to capture that in a graph.
  int version = 0;
  driver().version(&version);
  device.launches_overlap =
      device.has_ptx && version >= 12030 && context_.compiler().getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>() >= 9;
  return device;
}

std::vector<Handle> Stream::load(const Program& program, const std::string& dump_path) const {
  return loaded_kernels(program, context_, dump_path);
}

void Stream::launch(const Handle& loaded, const Kernel& kernel, Count groups, std::span<const Value> values) {
  constexpr std::size_t most_arguments = 128, most_timings = 1024;  // OpenCL promises 1024 bytes of arguments
  if (groups > std::numeric_limits<std::int32_t>::max())
    throw base::Error(CLFFT_INVALID_GLOBAL_WORK_SIZE, "{} work-groups are more than CUDA can launch", groups);
  std::array<void*, most_arguments> pointers;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (std::size_t i = 0; i < values.size(); ++i) pointers.at(i) = const_cast<std::byte*>(values[i].bytes.data());

  const Handle start = timed_ && kernel.pass >= 0 ? recorded_event(true) : nullptr;
  const LaunchAttribute early{LaunchAttribute::programmatic_stream_serialization, {1}};
  const LaunchShape shape{
      {static_cast<unsigned>(groups), 1, 1}, {static_cast<unsigned>(kernel.group_size), 1, 1}, 0, stream_, &early,
      kernel.starts_early ? 1U : 0U};
  driver().launch(&shape, loaded.get(), pointers.data(), nullptr);
  if (!start) return;
  timings_.push_back({kernel.pass, start, recorded_event(true)});
  if (timings_.size() == most_timings) static_cast<void>(seconds_by_pass());
}

void Stream::fill(const Buffer& buffer, std::uint8_t byte) {
  driver().fill(static_cast<std::byte*>(buffer.memory) + buffer.offset, byte, buffer.bytes - buffer.offset, stream_);
}

void Stream::refuse_capture() const {
  if (sequence().capture)
    throw base::Error(CLFFT_INVALID_OPERATION, "this call waits for the device, so a CUDA graph cannot capture it");
}

void Stream::read(const Buffer& buffer, std::span<std::byte> bytes) {
  refuse_capture();
  driver().copy(bytes.data(), static_cast<std::byte*>(buffer.memory) + buffer.offset, bytes.size(), stream_);
  finish();
}

void Stream::finish() {
  refuse_capture();
  const CudaContext::Aside aside(context_);
  driver().synchronize_stream(stream_);
}

// A stream's handle may come to name another, or name one for each thread; its id does neither.
const Stream::Sequence& Stream::sequence() const {
  if (sequence_) return *sequence_;
  int capturing = 0;
  std::uint64_t id = 0;
  driver().capture_info(stream_, &capturing, &id, nullptr, nullptr, nullptr);
  if (capturing != 0) return sequence_.emplace(Sequence{id, reinterpret_cast<std::uintptr_t>(stream_)});
  driver().stream_id(stream_, &id);
  return sequence_.emplace(Sequence{std::nullopt, id});
}

Handle Stream::recorded_event(bool timed) {
  constexpr unsigned without_timing = 2;
  void* event = nullptr;
  driver().create_event(&event, timed ? 0 : without_timing);
  Handle owner = context_.owned(event, driver().destroy_event);
  driver().record_event(event, stream_);
  return owner;
}

std::optional<std::uint64_t> Stream::order() const {
  if (timed_ || sequence().capture) return std::nullopt;
  return sequence().stream;
}

Handle Stream::mark() {
  return std::make_shared<Mark>(Mark{sequence(), sequence().capture ? nullptr : recorded_event(false)});
}

Queue::Progress Stream::progress(const Handle& mark) const {
  Mark& known = *static_cast<Mark*>(mark.get());
  if (known.seen_done) return Progress::done;
  if (known.sequence == sequence()) return Progress::ahead;
  if (!known.event) return Progress::unknown;
  const CudaContext::Aside aside(context_);
  known.seen_done = driver().query_event.attempt(known.event.get()) == success;
  return known.seen_done ? Progress::done : Progress::elsewhere;
}

void Stream::wait_for(const Handle& mark) {
  constexpr unsigned from_outside_the_graph = 1;
  const Mark& known = *static_cast<const Mark*>(mark.get());
  if (!known.seen_done && known.sequence != sequence())
    driver().wait_for_event(stream_, known.event.get(), sequence().capture ? from_outside_the_graph : 0);
}

std::unique_ptr<Queue> Stream::side_queue(bool timed) const {
  Handle stream = context_.new_stream();
  auto queue = std::make_unique<Stream>(context_, stream.get());
  queue->owner_ = std::move(stream);
  queue->timed_ = timed;
  return queue;
}

std::vector<double> Stream::seconds_by_pass() {
  finish();
  for (const auto& [pass, start, end] : std::exchange(timings_, {})) {
    float milliseconds = 0;
    driver().milliseconds_between(&milliseconds, start.get(), end.get());
    seconds_.resize(std::max<std::size_t>(seconds_.size(), pass + 1));
    seconds_[pass] += 1e-3 * milliseconds;
  }
  return seconds_;
}

}  // namespace clfft::runtime::cuda
