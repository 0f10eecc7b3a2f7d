#pragma once

#include <optional>

#include "codegen/block.hpp"
#include "codegen/callbacks.hpp"
#include "fft/kernel/constants.hpp"
#include "fft/kernel/parameters.hpp"
#include "fft/schedule.hpp"
#include "runtime/device_info.hpp"

namespace clfft::fft {

// What the code of one kernel is written from, and into.
struct KernelContext {
  const Problem& problem;
  const Schedule& schedule;
  const runtime::DeviceInfo& device;
  Constants& constants;
  codegen::Block block;
  Parameters parameters{problem.precision};
};

// A batch item, and its place among those in scratch.
struct Item {
  codegen::Index number, slot;
};

// The work of one work-group in a pass. Where passes are joined, each sees only one item.
struct Share {
  codegen::Index group;
  std::optional<Item> item;
};

// The kernel has declared the local arrays `tile`, `block` and `callback_memory`, and the number `thread`.
void write_pass(KernelContext& kernel, const Pass& pass, const Share& share);

[[nodiscard]] codegen::Adapter adapter_of(const Problem& problem, const Callback& callback, bool post);

}  // namespace clfft::fft
