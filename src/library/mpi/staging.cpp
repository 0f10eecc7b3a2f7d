#include "mpi/staging.hpp"

#include "mpi/failure.hpp"

namespace clfft::mpi {
namespace {

// A box in two arrays, as OpenCL's rectangular copies take it: in bytes, with 0 for the pitches that are not needed.
struct Rectangle {
  using Sizes = std::array<std::size_t, 3>;
  struct Side {
    Sizes origin{}, pitches{1, 0, 0};
  };

  // Axes that continue each other on both sides become one, so a packed message is a single run.
  Rectangle(const Box& box, const DeviceArray& source, const DeviceArray& target) {
    const auto size = [](Count count) { return static_cast<std::size_t>(count); };
    from.origin[0] = source.buffer.offset + size(source.array.offset_of(box));
    to.origin[0] = target.buffer.offset + size(target.array.offset_of(box));
    region[0] = size(source.array.element_bytes);
    std::size_t last = 0;
    for (const std::size_t axis : source.array.order) {
      if (box.count[axis] == 1) continue;
      const std::size_t from_pitch = size(source.array.strides[axis] * source.array.element_bytes);
      const std::size_t to_pitch = size(target.array.strides[axis] * target.array.element_bytes);
      if (from_pitch != region[last] * from.pitches[last] || to_pitch != region[last] * to.pitches[last]) {
        from.pitches[++last] = from_pitch;
        to.pitches[last] = to_pitch;
      }
      region[last] *= size(box.count[axis]);
    }
  }

  Sizes region{1, 1, 1};
  Side from, to;
};

cl::Buffer memory_of(const DeviceArray& array) { return cl::Buffer(array.buffer.memory, true); }

}  // namespace

cl::Buffer allocate(const cl::Context& context, Count bytes, std::string_view what, cl_mem_flags flags) {
  if (bytes == 0) return {};
  try {
    return {context, flags, static_cast<std::size_t>(bytes)};
  } catch (const cl::Error& error) {
    throw Error(static_cast<clfftStatus>(error.err()), "the device cannot allocate {} bytes of {}", bytes, what);
  }
}

PinnedMemory::PinnedMemory(cl::CommandQueue queue, Count bytes)
    : queue_(std::move(queue)),
      buffer_(allocate(queue_.getInfo<CL_QUEUE_CONTEXT>(), bytes, "pinned memory", CL_MEM_ALLOC_HOST_PTR)) {
  if (bytes > 0)
    data_ = queue_.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, static_cast<std::size_t>(bytes));
}

PinnedMemory::~PinnedMemory() {
  if (data_ == nullptr) return;
  clEnqueueUnmapMemObject(queue_(), buffer_(), data_, 0, nullptr, nullptr);
  clFinish(queue_());
}

void download(const cl::CommandQueue& queue, const DeviceArray& from, const Array& message, const PinnedMemory& to) {
  if (message.box.empty()) return;
  const auto [region, device, host] = Rectangle(message.box, from, {{}, message});
  queue.enqueueReadBufferRect(memory_of(from), CL_FALSE, device.origin, host.origin, region, device.pitches[1],
                              device.pitches[2], host.pitches[1], host.pitches[2], to.data());
}

void upload(const cl::CommandQueue& queue, const PinnedMemory& from, const Array& message, const DeviceArray& to) {
  if (message.box.empty()) return;
  const auto [region, host, device] = Rectangle(message.box, {{}, message}, to);
  queue.enqueueWriteBufferRect(memory_of(to), CL_FALSE, device.origin, host.origin, region, device.pitches[1],
                               device.pitches[2], host.pitches[1], host.pitches[2], from.data());
}

void copy_box(const cl::CommandQueue& queue, const DeviceArray& from, const Box& box, const DeviceArray& to) {
  if (box.empty()) return;
  const auto [region, source, target] = Rectangle(box, from, to);
  queue.enqueueCopyBufferRect(memory_of(from), memory_of(to), source.origin, target.origin, region, source.pitches[1],
                              source.pitches[2], target.pitches[1], target.pitches[2]);
}

}  // namespace clfft::mpi
