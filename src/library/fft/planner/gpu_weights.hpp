#pragma once

namespace clfft::fft {

// scripts/fit-costs writes these values. Times are in clocks of one compute unit, and a word is 32 bits.
struct GpuWeights {
  // What one unit's share of the cache and of memory takes to read or write a tile.
  double cache_byte = 0.0232;      // for each byte
  double memory_byte = 0.0471;     // more if it misses the cache
  double straddling_read = 0.765;  // for each line more that a run of consecutive bytes touches
  double straddling_write = 0.587;
  double missed_run = 0.438;       // for each run that is read, and misses
  double unaligned_write = 0.291;  // for each sector more that a run writes, and misses
  double partial_write = 2.68;     // for each sector more that the request of a warp writes
  double ticket = 216;             // for each group of joined passes, whose counters all groups share

  // Half of the accesses miss at this many times the cache's size.
  double kept = 1.02;          // of all arrays
  double kept_joined = 0.817;  // of what lies between joined passes
  double kept_slots = 0.484;   // likewise, where that is in scratch
  double steepness = 3.99;     // the exponent with which the misses grow

  // A unit's own instructions.
  double turn = 2.38;          // for each turn of a warp through a step
  double arithmetic = 0.174;   // for each instruction of arithmetic in it
  double tile_word = 0.00317;  // for each word to or from the tile
  double ragged_word = 0.687;  // more where rows are not whole half-warps
  double twiddle_word = 1.92;  // for each word of a butterfly's twiddles
  double permuted = 1.62;      // for each place that is looked up
  double staged = 0.0214;      // for each element that goes through a stage
  double spilled = 7.14;       // for each element, if a butterfly needs twice the registers that it can have
  double request = 0.655;      // for each request to the cache

  // What a group waits, in which time others can work.
  double wait_per_arithmetic = 0.0747;
  double wait_per_tile_word = 0.941;
  double wait_per_burst = 225;  // of loads that are issued together
  double wait_per_step = 267;
  double wait_per_run = 0.127;              // for each sector more that a run touches
  double wait_per_item_arithmetic = 0.917;  // of one work-item
  double wait_per_item_element = 4.45;
  double wait_per_ticket = 1330;

  // The registers of a work-item.
  double base_registers = 8.21;
  double held_registers = 1.08;        // for each real word of the elements of one round
  double overlapped_registers = 1.28;  // and of several
  double register_doubt = 0.124;       // the share by which a compiler may take more or fewer

  // Memory and computing add up as a p-norm, with the sharpness as p: 1 would be no overlap at all.
  double sharpness = 3.72;
  double lone_sharpness = 2.65;  // for a group that has its unit to itself
  double joined_sharpness = 4.07;
  double ramp = 1.15;          // the share of the lesser that is not hidden, in the first wave of groups
  double last_wave = 0.245;    // the share of its empty places that a last wave pays for
  double few_warps = 0.00261;  // the time grows by exp(this / resident warps)
  double crowded = 0.0928;     // and by exp(this * the share of local memory that the first cache misses)
  double stall = 0.109;        // and by this for each item at work, over the lag

  double launch = 356;        // on the device
  double host_launch = 5440;  // on the host, meanwhile
  double handover = 843;      // between joined passes
};

}  // namespace clfft::fft
