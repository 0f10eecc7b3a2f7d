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

Buffer OpenClContext::allocate(Count bytes, const void* contents) const try {
  const cl_mem_flags flags = contents != nullptr ? CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE;
  const cl::Buffer buffer(context_, flags, static_cast<std::size_t>(bytes), const_cast<void*>(contents));
  return {buffer(), 0, bytes, handle_of(buffer)};
} catch (const cl::Error& error) {
  throw base::Error(static_cast<clfftStatus>(error.err()), "the device cannot allocate {} bytes of {}", bytes,
                    contents != nullptr ? "tables" : "scratch");
}

}  // namespace clfft::runtime
