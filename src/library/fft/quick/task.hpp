#pragma once

#include <array>

#include "base/count.hpp"

// What a launch of the quick kernels is to do. It lies in device memory, and tasks.cl declares the same structs.
// Every field has 64 bits, so both compilers lay them out alike.
namespace clfft::fft::quick {

using base::Count;

// How a launch sees its source or its target. Strides count real numbers.
struct TaskSide {
  Count stride = 0;   // along the axis
  Count by_rows = 0;  // neighbours along the axis lie closer than neighbouring columns
  Count is_real = 0;
  Count storage = 0;  // a base::Storage
};

// One digit of a column's number. `extra` steps through a move's factors, a sweep's twiddles, or frames.
struct Dimension {
  Count count = 0;  // 0 for the launch's items
  Count source = 0, target = 0, extra = 0;
};

// The root w^i is coarse[i >> bits] (1 + fine[i mod 2^bits]). Tables are named by their offsets in complex numbers.
struct RootTables {
  Count coarse = 0, fine = 0, bits = 0;
};

// What a sweep does to its tile between two barriers.
struct Instruction {
  // NOLINTNEXTLINE(performance-enum-size): every field has 64 bits
  enum Code : Count { split, join, multiply, multiply_scrambled, twiddle };
  Code code = split;
  Count radix = 0;
  Count count = 0;  // of a butterfly, the distance of its elements; of a product, the entries of its table
  Count table = 0;
};

// For each i from `first` to `end` - 1, a move writes element target + i target_step. It reads element
// source + i source_step and, to tangle, mirror - i source_step. Gains are -1, 0 or 1, and two zeros read nothing.
struct Run {
  Count first = 0, end = 0;
  Count source = 0, source_step = 1, mirror = 0;
  Count target = 0, target_step = 1;
  Count real_gain = 1, imaginary_gain = 1;
};

// fft/frames.hpp explains most of it. Tables are named by their offsets in reals, or by -1 if there is none.
struct Gathering {
  // NOLINTNEXTLINE(performance-enum-size): every field has 64 bits
  enum Job : Count { cut, power, overlap_add };
  Job job = power;
  Count samples = 0, length = 0, hop = 1, start = 0, count = 1, overlaps = 0;
  Count margin = 0, ends = 0, removes_mean = 0;
  Count frame_stride = 0;  // in the source
  // A group of frames is summed in so many parts, each of up to so many terms.
  Count group = 1, parts = 1, terms = 1;
  Count adds_sums = 0, magnitude = 0;        // the source holds the parts of an earlier launch; |X| is wanted
  Count first_doubled = 0, end_doubled = 0;  // the bins of a one-sided power that count twice
  Count window = -1, corrections = -1;
  Count floor = -1;  // of decibels
};

struct Task {
  TaskSide source, target;
  Count length = 0;  // along the axis
  Count span = 0;    // of a tile, along the axis: a sweep's period, or a part of a move's length
  Count width = 0;   // the columns of a tile
  Count dimension_count = 0, instruction_count = 0, run_count = 0;
  Count places = 0;        // where the butterflies leave each frequency: an offset in 32-bit integers
  Count is_scrambled = 0;  // the result lies at those places
  Count tangle = 0;        // -1 to untangle a real transform's spectrum, 1 to tangle it
  Count has_factors = 0, factor_stride = 0;
  RootTables roots;
  Gathering gathering;
  std::array<Dimension, 18> dimensions{};  // the fastest first
  std::array<Instruction, 20> instructions{};
  std::array<Run, 5> runs{};
};

}  // namespace clfft::fft::quick
