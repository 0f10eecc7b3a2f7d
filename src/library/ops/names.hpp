#pragma once

#include <clFFT.ops.h>

#include "runtime/operator.hpp"

// The names from below that every operator uses.
namespace clfft::ops {

using base::ceil_div, base::Count, base::Error, base::Precision, base::round_up, base::scalar_bytes;
using runtime::ArrayReader, runtime::DeviceInfo, runtime::operand, runtime::Program, runtime::scratch, runtime::Slot,
    runtime::Target;
using runtime::Baked, runtime::Executor, runtime::Need, runtime::Operands, runtime::Operator, runtime::OperatorPointer;

// Each operator specialises this for its descriptor.
template <class Descriptor>
[[nodiscard]] OperatorPointer operator_of(const Descriptor& given, const ArrayReader& reader);

}  // namespace clfft::ops
