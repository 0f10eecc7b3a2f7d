#pragma once

#include "api/arguments.hpp"
#include "runtime/backend.hpp"

// Checks of what a plan is given against what its operator needs.
namespace clfft::api {

[[nodiscard]] bool takes(const runtime::Need& need, clfftCallbackType type);

// Refuses a callback whose offsets are too narrow for its buffer.
void check_offsets(std::span<const runtime::Need> needs, Count batch, const runtime::Target& target);

struct Demands {
  const char* operator_name;
  std::span<const runtime::Need> needs;
  bool has_pre, has_post;  // callbacks

  // Leaves a buffer for each need in `checked`.
  void check(std::span<const clfftBuffer> given, const runtime::Context& context, const runtime::Operands& run,
             std::vector<runtime::Buffer>& checked) const;

  // Whether callbacks make every access to the buffer. They may keep anything in it, or do without.
  [[nodiscard]] bool left_to_callbacks(const runtime::Need& need) const;
};

}  // namespace clfft::api
