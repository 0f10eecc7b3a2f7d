#include "runtime/opencl/context.hpp"

#include "base/arguments.hpp"
#include "runtime/cuda/handles.hpp"

namespace clfft::runtime {

Buffer OpenClContext::checked(const clfftBuffer& buffer, std::string_view what) const {
  if (buffer.memory == nullptr) return {};
  if (cuda_value(buffer.memory))
    throw base::Error(CLFFT_INVALID_MEM_OBJECT, "{} is CUDA memory, and the plan was made for OpenCL", what);
  const Borrowed<cl::Buffer> memory(buffer.memory);
  cl_context owner = nullptr;
  memory->getInfo(CL_MEM_CONTEXT, &owner);
  if (owner != handle()) throw base::Error(CLFFT_INVALID_CONTEXT, "{} belongs to another context than the plan", what);
  return {buffer.memory, base::count_of(buffer.offset, "an offset"),
          static_cast<Count>(memory->getInfo<CL_MEM_SIZE>())};
}

Buffer OpenClContext::retained(Buffer buffer) const {
  if (buffer.memory != nullptr) buffer.owner = handle_of(cl::Buffer(static_cast<cl_mem>(buffer.memory), true));
  return buffer;
}

// NVIDIA's driver keeps a buffer's first contents on the host until its first use. To fill so many fresh pages takes
// six times as long as to write to the device.
Buffer OpenClContext::allocate(Count bytes, const void* contents) const try {
  constexpr Count large = 4 << 20;
  const bool writes = contents != nullptr && bytes >= large && context_.getInfo<CL_CONTEXT_NUM_DEVICES>() == 1;
  void* const first_contents = writes ? nullptr : const_cast<void*>(contents);
  const cl_mem_flags access = contents != nullptr ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
  const auto size = static_cast<std::size_t>(bytes);
  const cl::Buffer buffer(context_, access | (first_contents != nullptr ? CL_MEM_COPY_HOST_PTR : 0), size,
                          first_contents);
  if (writes) {
    const cl::CommandQueue queue(context_);
    queue.enqueueWriteBuffer(buffer, CL_FALSE, 0, size, contents);
    queue.finish();
  }
  return {buffer(), 0, bytes, handle_of(buffer)};
} catch (const cl::Error& error) {
  throw base::Error(static_cast<clfftStatus>(error.err()), "the device cannot allocate {} bytes of {}", bytes,
                    contents != nullptr ? "tables" : "scratch");
}

}  // namespace clfft::runtime
