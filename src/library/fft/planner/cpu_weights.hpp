#pragma once

namespace clfft::fft {

// scripts/fit-costs writes these values. Times are in clocks of one core.
struct CpuWeights {
  // For each byte of an array.
  double cache_byte = 0.0765;
  double memory_byte = 0.04;       // more if it misses the last cache
  double kept = 0.18;              // half do, at this many times that cache's size
  double block_byte = 0.107;       // of a block that outgrows the first cache
  double long_tile_byte = 0.0153;  // and doubling of a contiguous tile past that cache
  double crowded_byte = 0.0378;    // and doubling of a strided one past what the cache keeps for the next
  double same_set_byte = 0.0592;   // and doubling of the runs that compete for one set of the cache

  // For each run of consecutive bytes in a strided tile.
  double read_run = 1.7;
  double written_run = 2.48;
  double distant_run = 0.296;  // more for a read beyond the pages whose addresses are cached
  double block_run = 4.78;     // in a fused pass that prefetches tile by tile

  // For each lane of a vector that is not consecutive in memory.
  double transposed_read = 0.762;  // moved with its neighbours
  double transposed_write = 0.587;
  double gathered_read = 0.986;  // moved alone
  double scattered_write = 1.08;
  double aliased_read = 0.0343;  // whole pages apart from the next
  double aliased_write = 1.81;
  double partial_lane = 0.887;  // of a last, partial vector

  // For each vector.
  double staged = 3.47;   // that goes through a stage
  double permuted = 5.7;  // whose place is looked up
  double spilled = 8.01;  // that finds no register
  double tile_access = 0.41;
  double large_tile_access = 1.03;     // more in a tile of over 24 kB
  double larger_tile_access = 0.49;    // 100 kB
  double largest_tile_access = 0.669;  // 250 kB

  double arithmetic = 0.18;  // for each instruction
  double tile = 14.2;
  double group = 2.67;
  double launch = 35200;
};

}  // namespace clfft::fft
