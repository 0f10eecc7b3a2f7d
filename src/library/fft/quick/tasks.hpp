#pragma once

#include "fft/kernel/constants.hpp"
#include "fft/quick/route.hpp"
#include "fft/quick/source.hpp"
#include "runtime/program.hpp"

// From a leg and its two arrays to the task that a kernel reads.
namespace clfft::fft::quick {

// An array in memory. Its strides count real numbers, and it has one for each axis of the problem.
struct Stored {
  runtime::Slot re, im;
  std::vector<Count> strides;
  Count scalar_bytes;
  bool is_real;
  Storage storage = Storage::native;

  // The same array without its first `count` elements along an axis.
  [[nodiscard]] Stored from(std::size_t axis, Count count) const;
};

// A task, and what its launches need beside it.
struct Errand {
  Task task;
  Stored source, target;
  Count columns_of_item = 1;
  Count factor_offset = 0;  // in complex numbers, among the constants

  [[nodiscard]] Count groups(Count items) const;
};

struct TaskWriter {
  Geometry geometry;
  Count compute_units;
  Constants constants;
  std::vector<Count> spectrum_strides;  // in complex numbers

  // For launches of up to `items` items.
  [[nodiscard]] Errand errand(const Leg& leg, Stored source, Stored target, Count items);
};

}  // namespace clfft::fft::quick
