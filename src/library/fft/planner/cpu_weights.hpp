#pragma once

namespace clfft::fft {

// scripts/fit-costs writes these values. Times are in clocks of one core.
struct CpuWeights {
  // For each byte of an array.
  double cache_byte = 0.03;
  double memory_byte = 0.04;      // more if it misses the last cache
  double kept = 0.5;              // half do, at this many times that cache's size
  double block_byte = 0.042;      // of a block that outgrows the first cache
  double long_tile_byte = 0.014;  // and doubling of a contiguous tile past that cache
  double crowded_byte = 0.041;    // and doubling of a strided one past what the cache keeps for the next
  double same_set_byte = 0.048;   // and doubling of the runs that compete for one set of the cache

  // For each run of consecutive bytes in a strided tile.
  double read_run = 4.8;
  double written_run = 9;
  double distant_run = 12;  // more for a read beyond the pages whose addresses are cached
  double block_run = 10;    // in a fused pass that prefetches tile by tile

  // For each lane of a vector that is not consecutive in memory.
  double transposed_read = 0.4;  // moved with its neighbours
  double transposed_write = 1.35;
  double gathered_read = 0.73;  // moved alone
  double scattered_write = 1.8;
  double aliased_read = 0.8;  // whole pages apart from the next
  double aliased_write = 0.6;
  double partial_lane = 2;  // of a last, partial vector

  // For each vector.
  double staged = 5.8;   // that goes through a stage
  double permuted = 3;   // whose place is looked up
  double spilled = 2.6;  // that finds no register
  double tile_access = 0.63;
  double large_tile_access = 0.14;   // more in a tile of over 24 kB
  double larger_tile_access = 0.25;  // 100 kB
  double largest_tile_access = 0.5;  // 250 kB

  double arithmetic = 0.3;  // for each instruction
  double tile = 10;
  double group = 20;
  double launch = 30000;
};

}  // namespace clfft::fft
