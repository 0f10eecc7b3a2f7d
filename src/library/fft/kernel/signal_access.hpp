#pragma once

#include <functional>

#include "fft/kernel/array_access.hpp"

// For arrays that have a Framing.
namespace clfft::fft {

// Whether all the frames in hand are known to lie within the signal.
enum class Reach : std::uint8_t { interior, ends };

// Writes the code of `read` twice, once for each reach, and chooses between them.
[[nodiscard]] codegen::Values read_frames(codegen::Block& block, const BoundArray& signal, const Elements& elements,
                                          const std::function<codegen::Values(const Elements&, Reach)>& read);

// For `read` to call.
[[nodiscard]] codegen::Values read_samples(codegen::Block& block, const BoundArray& signal, const Elements& elements,
                                           Reach reach);

// The elements are those of the first hop of each frame.
void write_samples(codegen::Block& block, const BoundArray& signal, const Elements& elements,
                   const codegen::Values& values);

}  // namespace clfft::fft
