#pragma once

namespace clfft::fft {

// scripts/fit-costs writes these values. Times are in clocks of one compute unit, and a word is 32 bits.
struct GpuWeights {
  // What one unit's share of the cache and of memory takes to read or write a tile.
  double cache_byte = 0.0256;     // for each byte
  double memory_byte = 0.0469;    // more if it misses the cache
  double straddling_read = 0.56;  // for each run of consecutive bytes that is not whole lines
  double straddling_write = 0.81;
  double missed_run = 0.675;       // for each run that is read, and misses
  double unaligned_write = 0.645;  // for each that is written, misses, and ends within a sector
  double partial_write = 2;        // for each request of a warp that ends within a sector
  double ticket = 253;             // for each group of joined passes, whose counters all groups share

  // Half of the accesses miss at this many times the cache's size.
  double kept = 0.952;         // of all arrays
  double kept_joined = 0.717;  // of what lies between joined passes
  double kept_slots = 0.3;     // likewise, where that is in scratch
  double steepness = 4.44;     // the exponent with which the misses grow

  // A unit's own instructions.
  double turn = 2.33;          // for each turn of a warp through a step
  double arithmetic = 0.145;   // for each instruction of arithmetic in it
  double tile_word = 0.0033;   // for each word to or from the tile
  double ragged_word = 0.892;  // more where rows are not whole half-warps
  double twiddle_word = 2.22;  // for each word of a butterfly's twiddles
  double permuted = 4.37;      // for each place that is looked up
  double staged = 0.0198;      // for each element that goes through a stage
  double spilled = 4.54;       // for each element, if twice the registers are wanted that it can have
  double request = 0.647;      // for each request to the cache

  // What a group waits, in which time others can work.
  double wait_per_arithmetic = 0.102;
  double wait_per_tile_word = 0.633;
  double wait_per_burst = 200;  // of loads that are issued together
  double wait_per_step = 201;
  double wait_per_run = 0.142;              // that ends within a sector
  double wait_per_item_arithmetic = 0.608;  // of one work-item
  double wait_per_item_element = 9.19;
  double wait_per_ticket = 1640;

  // The registers of a work-item.
  double base_registers = 9.27;
  double held_registers = 1.48;        // for each real word of the elements of one round
  double overlapped_registers = 1.08;  // and of several
  double register_doubt = 0.0296;      // the share by which a compiler may take more or fewer

  // Memory and computing add up as a p-norm, with the sharpness as p: 1 would be no overlap at all.
  double sharpness = 3.87;
  double lone_sharpness = 2.62;  // for a group that has its unit to itself
  double joined_sharpness = 3.07;
  double ramp = 1.06;          // the share of the lesser that is not hidden, in the first wave of groups
  double last_wave = 0.298;    // the share of its empty places that a last wave pays for
  double few_warps = 0.00311;  // the time grows by exp(this / resident warps)
  double crowded = 0.0705;     // and by exp(this * the share of local memory that the first cache misses)
  double stall = 0.174;        // and by this for each time that the items at work outnumber the lag

  double launch = 736;        // on the device
  double host_launch = 5970;  // on the host, meanwhile
  double handover = 437;      // between joined passes
};

}  // namespace clfft::fft
