#pragma once

namespace clfft::fft {

// scripts/fit-costs writes these values. Times are in clocks of one core.
struct CpuWeights {
  // For each byte of an array.
  double cache_byte = 0.0607;
  double memory_byte = 0.00924;    // more if it misses the last cache
  double kept = 0.0476;            // half do, at this many times that cache's size
  double block_byte = 0.0611;      // of a block that outgrows the first cache
  double long_tile_byte = 0.0113;  // and doubling of a contiguous tile past that cache
  double crowded_byte = 0.0116;    // and doubling of a strided one past what the cache keeps for the next
  double same_set_byte = 0.0425;   // and doubling of the runs that compete for one set of the cache

  // For each run of consecutive bytes in a strided tile.
  double read_run = 1.66;
  double written_run = 1.11;
  double distant_run = 1.69;  // more for a read beyond the pages whose addresses are cached
  double block_run = 1.73;    // in a fused pass that prefetches tile by tile

  // For each lane of a vector that is not consecutive in memory.
  double transposed_read = 0.481;  // moved with its neighbours
  double transposed_write = 0.336;
  double gathered_read = 0.7;  // moved alone
  double scattered_write = 0.741;
  double aliased_read = 0.105;  // whole pages apart from the next
  double aliased_write = 0.737;
  double partial_lane = 0.674;  // of a last, partial vector

  // For each vector.
  double staged = 2.98;    // that goes through a stage
  double permuted = 3.68;  // whose place is looked up
  double spilled = 6.42;   // that finds no register
  double tile_access = 0.191;
  double large_tile_access = 0.377;    // more in a tile of over 24 kB
  double larger_tile_access = 0.152;   // 100 kB
  double largest_tile_access = 0.171;  // 250 kB

  double arithmetic = 0.147;  // for each instruction
  double tile = 7.15;
  double group = 2.41;
  double launch = 23300;
};

}  // namespace clfft::fft
