#pragma once

namespace clfft::fft {

// scripts/fit-costs writes these values. Times are in clocks of one compute unit, and a word is 32 bits.
struct GpuWeights {
  // What one unit's share of the cache and of memory takes to read or write a tile.
  double cache_byte = 0.0342;      // for each byte
  double memory_byte = 0.0413;     // more if it misses the cache
  double straddling_read = 0.944;  // for each run of consecutive bytes that is not whole lines
  double straddling_write = 1.2;
  double missed_run = 0.483;       // for each run that is read, and misses
  double unaligned_write = 0.342;  // for each that is written, misses, and ends within a sector
  double partial_write = 1.96;     // for each request of a warp that ends within a sector

  // Half of the accesses miss at this many times the cache's size.
  double kept = 0.93;          // of all arrays
  double kept_joined = 0.888;  // of what lies between joined passes
  double kept_slots = 0.31;    // likewise, where that is in scratch
  double steepness = 4.97;     // the exponent with which the misses grow

  // A unit's own instructions.
  double turn = 2.02;          // for each turn of a warp through a step
  double arithmetic = 0.148;   // for each instruction of arithmetic in it
  double tile_word = 0.00377;  // for each word to or from the tile
  double ragged_word = 0.976;  // more where rows are not whole half-warps
  double twiddle_word = 1.95;  // for each word of a butterfly's twiddles
  double permuted = 3.87;      // for each place that is looked up
  double staged = 0.0311;      // for each element that goes through a stage
  double spilled = 5.06;       // for each element, if twice the registers are wanted that it can have
  double request = 0.74;       // for each request to the cache

  // What a group waits, in which time others can work.
  double wait_per_arithmetic = 0.0656;
  double wait_per_tile_word = 0.668;
  double wait_per_burst = 230;  // of loads that are issued together
  double wait_per_step = 308;
  double wait_per_run = 0.00796;            // that ends within a sector
  double wait_per_item_arithmetic = 0.646;  // of one work-item
  double wait_per_item_element = 7.47;
  double wait_per_ticket = 1930;

  // The registers of a work-item.
  double base_registers = 11.7;
  double held_registers = 1.38;       // for each real word of the elements of one round
  double overlapped_registers = 1.1;  // and of several
  double register_doubt = 0.0178;     // the share by which a compiler may take more or fewer

  // Memory and computing add up as a p-norm, with the sharpness as p: 1 would be no overlap at all.
  double sharpness = 5.02;
  double lone_sharpness = 2.78;  // for a group that has its unit to itself
  double joined_sharpness = 3.11;
  double ramp = 0.915;         // the share of the lesser that is not hidden, in the first wave of groups
  double last_wave = 0.42;     // the share of its empty places that a last wave pays for
  double few_warps = 0.00304;  // the time grows by exp(this / resident warps)
  double crowded = 0.151;      // and by exp(this * the share of local memory that the first cache misses)
  double stall = 0.0896;       // and by this for each time that the items at work outnumber the lag

  double launch = 292;        // on the device
  double host_launch = 5950;  // on the host, meanwhile
  double handover = 67.3;     // between joined passes
};

}  // namespace clfft::fft
