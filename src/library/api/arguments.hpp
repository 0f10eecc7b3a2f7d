#pragma once

#include <clFFT.ext.h>

#include <cstdint>
#include <span>
#include <string_view>

#include "api/descriptors.hpp"
#include "api/status.hpp"
#include "runtime/launch.hpp"
#include "runtime/pointers.hpp"

// Checks of what C callers pass, whatever the operator. `what` names the argument in the message.
namespace clfft::api {

using runtime::array_at;
using runtime::pointee;

template <class Enum>
[[nodiscard]] Enum one_of(Enum value, Enum first, Enum last, std::string_view what) {
  if (value < first || value > last)
    throw Error(CLFFT_INVALID_ARG_VALUE, "{} is not a valid {}", static_cast<int>(value), what);
  return value;
}

// A size as the signed number used inside, and small enough that a few can be added.
[[nodiscard]] std::int64_t count_of(std::uint64_t size, std::string_view what);
inline constexpr std::uint64_t max_count = std::uint64_t{1} << 60;

// The caller's queue, for the length of the call and without a reference of ours. Releasing one flushes the queue,
// which costs NVIDIA's driver half as much as a launch.
class CallersQueue {
 public:
  explicit CallersQueue(cl_command_queue queue);
  CallersQueue(const CallersQueue&) = delete;
  CallersQueue& operator=(const CallersQueue&) = delete;
  ~CallersQueue() { queue_() = nullptr; }

  operator const cl::CommandQueue&() const { return queue_; }  // NOLINT(google-explicit-constructor)
  const cl::CommandQueue* operator->() const { return &queue_; }

 private:
  cl::CommandQueue queue_;
};

[[nodiscard]] cl::Context context_of(cl_context context);
[[nodiscard]] std::span<const cl_event> wait_list_of(cl_uint count, const cl_event* events);

// NULL, or a buffer of that context.
[[nodiscard]] runtime::BufferAt buffer_of(const clfftBuffer& buffer, const cl::Context& context, std::string_view what);

// The buffer must exist, and hold `count` elements from an offset that is a multiple of `alignment`.
struct Extent {
  std::int64_t count = 0;
  std::int64_t element_bytes = 1;
  std::int64_t alignment = element_bytes;
};
void check_holds(const runtime::BufferAt& buffer, const Extent& extent, std::string_view what);

// Gives text as clfftGetPlanDescription() does.
void copy_text(std::string_view whole, std::size_t capacity, char* text, std::size_t* needed);

}  // namespace clfft::api
