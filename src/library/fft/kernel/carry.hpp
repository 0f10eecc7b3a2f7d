#pragma once

#include "fft/kernel/stages.hpp"
#include "fft/schedule.hpp"

// For a pass that takes turns. The kernel has declared the local array `carry`.
namespace clfft::fft {

// Before the first turn.
void clear_carry(codegen::Block& block, const Pass& pass);

// Tells the target where the carry lies in its present turn, for the tile at `origins`.
void bind_carry(codegen::Block& block, const Pass& pass, const std::vector<codegen::Index>& origins, BoundView& target);

}  // namespace clfft::fft
