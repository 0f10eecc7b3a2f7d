#pragma once

#include "runtime/executable.hpp"

namespace clfft::runtime {

// Bakes the operator and loads its program. Only a built kernel tells what it takes of the device, so where one is
// refused for that, this bakes again for a smaller device. It provides the target's stopwatch.
[[nodiscard]] std::unique_ptr<Executable> baked_to_fit(const Operator& what, Target target, const Context& context,
                                                       const Queue& queue, const std::string& dump_path);

// The least of a few measurements.
[[nodiscard]] double seconds_of_run(Executable& executable, Queue& queue, const Operands& operands);

}  // namespace clfft::runtime
