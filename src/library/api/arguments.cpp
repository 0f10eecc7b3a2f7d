#include "api/arguments.hpp"

#include <algorithm>
#include <cstddef>

#include "api/contexts.hpp"

namespace clfft::api {

void check_descriptor(const void* descriptor, std::size_t size, std::size_t least_size, std::size_t known_size,
                      std::string_view what) {
  constexpr std::size_t largest_plausible = 1024;
  if (size < least_size || size > largest_plausible)
    throw Error(CLFFT_INVALID_ARG_VALUE, "the size field of {} is {}, and its sizeof is {}", what, size, known_size);
  const auto unknown = std::span(static_cast<const std::byte*>(descriptor), size).subspan(std::min(size, known_size));
  if (std::ranges::any_of(unknown, [](std::byte byte) { return byte != std::byte{}; }))
    throw Error(CLFFT_NOTIMPLEMENTED, "{} uses fields past the {} bytes that this version knows", what, known_size);
}

runtime::Borrowed<cl::CommandQueue> callers_queue(cl_command_queue queue) {
  if (queue == nullptr) throw Error(CLFFT_INVALID_COMMAND_QUEUE, "the queue is NULL");
  if (cuda_value(queue))
    throw Error(CLFFT_INVALID_COMMAND_QUEUE, "this plan runs on an OpenCL queue, and was given a CUDA stream");
  return runtime::Borrowed<cl::CommandQueue>(queue);
}

void check_holds(const runtime::Buffer& buffer, const Extent& extent, std::string_view what) {
  if (buffer.memory == nullptr) throw Error(CLFFT_INVALID_MEM_OBJECT, "{} is NULL", what);
  if (buffer.offset % extent.alignment != 0)
    throw Error(CLFFT_INVALID_ARG_VALUE, "the offset into {} is {} bytes, which is not a multiple of {}", what,
                buffer.offset, extent.alignment);
  const std::optional<std::int64_t> needed = base::exact_product(extent.count, extent.element_bytes);
  if (!needed)
    throw Error(CLFFT_INVALID_BUFFER_SIZE, "{} cannot hold {} elements, nor can any other", what, extent.count);
  if (*needed > buffer.bytes - buffer.offset)
    throw Error(CLFFT_INVALID_BUFFER_SIZE, "{} holds {} bytes, and the plan needs {} from offset {}", what,
                buffer.bytes, *needed, buffer.offset);
}

void copy_text(std::string_view whole, std::size_t capacity, char* text, std::size_t* needed) {
  if (needed) *needed = whole.size() + 1;
  if (text && capacity > 0) text[whole.copy(text, capacity - 1)] = '\0';
}

}  // namespace clfft::api
