#pragma once

namespace clfft::fft {

// scripts/fit-costs writes these values. Times are in clocks of one compute unit, and a word is 32 bits.
struct GpuWeights {
  // What one unit's share of the cache and of memory takes to read or write a tile.
  double cache_byte = 0.0224;      // for each byte
  double memory_byte = 0.0469;     // more if it misses the cache
  double straddling_read = 0.795;  // for each line more that a run of consecutive bytes touches
  double straddling_write = 0.621;
  double missed_run = 0.495;      // for each run that is read, and misses
  double unaligned_write = 0.46;  // for each sector more that a run writes, and misses
  double partial_write = 2.53;    // for each sector more that the request of a warp writes
  double ticket = 209;            // for each group of joined passes, whose counters all groups share

  // Half of the accesses miss at this many times the cache's size.
  double kept = 1.03;          // of all arrays
  double kept_joined = 0.836;  // of what lies between joined passes
  double kept_slots = 0.461;   // likewise, where that is in scratch
  double steepness = 3.63;     // the exponent with which the misses grow

  // A unit's own instructions.
  double turn = 2.29;          // for each turn of a warp through a step
  double arithmetic = 0.17;    // for each instruction of arithmetic in it
  double tile_word = 0.00327;  // for each word to or from the tile
  double ragged_word = 0.654;  // more where rows are not whole half-warps
  double twiddle_word = 1.84;  // for each word of a butterfly's twiddles
  double permuted = 1.52;      // for each place that is looked up
  double staged = 0.0206;      // for each element that goes through a stage
  double spilled = 2.11;       // for each element, if twice the registers are wanted that it can have
  double request = 0.666;      // for each request to the cache

  // What a group waits, in which time others can work.
  double wait_per_arithmetic = 0.0745;
  double wait_per_tile_word = 1.01;
  double wait_per_burst = 222;  // of loads that are issued together
  double wait_per_step = 282;
  double wait_per_run = 0.231;             // for each sector more that a run touches
  double wait_per_item_arithmetic = 1.01;  // of one work-item
  double wait_per_item_element = 3.85;
  double wait_per_ticket = 1280;

  // The registers of a work-item.
  double base_registers = 14.4;
  double held_registers = 0.855;      // for each real word of the elements of one round
  double overlapped_registers = 1.3;  // and of several
  double register_doubt = 0.146;      // the share by which a compiler may take more or fewer

  // Memory and computing add up as a p-norm, with the sharpness as p: 1 would be no overlap at all.
  double sharpness = 3.6;
  double lone_sharpness = 2.64;  // for a group that has its unit to itself
  double joined_sharpness = 4.16;
  double ramp = 1.2;           // the share of the lesser that is not hidden, in the first wave of groups
  double last_wave = 0.307;    // the share of its empty places that a last wave pays for
  double few_warps = 0.00299;  // the time grows by exp(this / resident warps)
  double crowded = 0.0918;     // and by exp(this * the share of local memory that the first cache misses)
  double stall = 0.126;        // and by this for each item at work, over the lag

  double launch = 249;        // on the device
  double host_launch = 5340;  // on the host, meanwhile
  double handover = 850;      // between joined passes
};

}  // namespace clfft::fft
