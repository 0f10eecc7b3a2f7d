#pragma once

#include <clFFT.ext.h>

#include <cstdint>
#include <string_view>

#include "api/descriptors.hpp"
#include "api/status.hpp"
#include "base/arguments.hpp"
#include "runtime/opencl/bindings.hpp"
#include "runtime/operator.hpp"

// Checks of what C callers pass, whatever the operator. `what` names the argument in the message.
namespace clfft::api {

using base::array_at, base::Count, base::count_of, base::max_count, base::one_of, base::pointee;

// The caller's queue, for the length of the call.
[[nodiscard]] runtime::Borrowed<cl::CommandQueue> callers_queue(cl_command_queue queue);

// The buffer must exist, and hold `count` elements from an offset that is a multiple of `alignment`.
struct Extent {
  std::int64_t count = 0;
  std::int64_t element_bytes = 1;
  std::int64_t alignment = element_bytes & -element_bytes;  // the largest power of two in it, as for any C struct
};
void check_holds(const runtime::Buffer& buffer, const Extent& extent, std::string_view what);

// Gives text as clfftGetPlanDescription() does.
void copy_text(std::string_view whole, std::size_t capacity, char* text, std::size_t* needed);

}  // namespace clfft::api
