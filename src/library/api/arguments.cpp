#include "api/arguments.hpp"

#include <algorithm>
#include <cstddef>

#include "base/count.hpp"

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

std::int64_t count_of(std::uint64_t size, std::string_view what) {
  if (size > max_count) throw Error(CLFFT_INVALID_BUFFER_SIZE, "{} of {} is too large for any buffer", what, size);
  return static_cast<std::int64_t>(size);
}

cl::Context context_of(cl_context context) {
  if (context == nullptr) throw Error(CLFFT_INVALID_CONTEXT, "the context is NULL");
  return cl::Context(context, true);
}

CallersQueue::CallersQueue(cl_command_queue queue) : queue_(queue, false) {
  if (queue == nullptr) throw Error(CLFFT_INVALID_COMMAND_QUEUE, "the queue is NULL");
}

std::span<const cl_event> wait_list_of(cl_uint count, const cl_event* events) {
  if (count == 0) return {};
  if (events == nullptr) throw Error(CLFFT_INVALID_EVENT_WAIT_LIST, "the wait list of {} events is NULL", count);
  const std::span list(events, count);
  if (const auto null = std::ranges::find(list, nullptr); null != list.end())
    throw Error(CLFFT_INVALID_EVENT_WAIT_LIST, "event {} of the wait list is NULL", null - list.begin());
  return list;
}

runtime::BufferAt buffer_of(const clfftBuffer& buffer, const cl::Context& context, std::string_view what) {
  if (buffer.memory == nullptr) return {};
  runtime::BufferAt checked{cl::Buffer(buffer.memory, true), count_of(buffer.offset, "an offset")};
  cl_context owner = nullptr;
  checked.memory.getInfo(CL_MEM_CONTEXT, &owner);
  if (owner != context()) throw Error(CLFFT_INVALID_CONTEXT, "{} belongs to another context than the plan", what);
  return checked;
}

void check_holds(const runtime::BufferAt& buffer, const Extent& extent, std::string_view what) {
  if (buffer.memory() == nullptr) throw Error(CLFFT_INVALID_MEM_OBJECT, "{} is NULL", what);
  if (buffer.offset % extent.alignment != 0)
    throw Error(CLFFT_INVALID_ARG_VALUE, "the offset into {} is {} bytes, which is not a multiple of {}", what,
                buffer.offset, extent.alignment);
  const auto size = static_cast<std::int64_t>(buffer.memory.getInfo<CL_MEM_SIZE>());
  const std::optional<std::int64_t> needed = exact_product(extent.count, extent.element_bytes);
  if (!needed)
    throw Error(CLFFT_INVALID_BUFFER_SIZE, "{} cannot hold {} elements, nor can any other", what, extent.count);
  if (*needed > size - buffer.offset)
    throw Error(CLFFT_INVALID_BUFFER_SIZE, "{} holds {} bytes, and the plan needs {} from offset {}", what, size,
                *needed, buffer.offset);
}

void copy_text(std::string_view whole, std::size_t capacity, char* text, std::size_t* needed) {
  if (needed) *needed = whole.size() + 1;
  if (text && capacity > 0) text[whole.copy(text, capacity - 1)] = '\0';
}

}  // namespace clfft::api
