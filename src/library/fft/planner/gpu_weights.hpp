#pragma once

namespace clfft::fft {

// scripts/fit-costs writes these values. Times are in clocks of one compute unit, and a word is 32 bits.
struct GpuWeights {
  // What one unit's share of the cache and of memory takes to read or write a tile.
  double cache_byte = 0.0348;     // for each byte
  double memory_byte = 0.0401;    // more if it misses the cache
  double straddling_read = 0.35;  // for each run of consecutive bytes that is not whole lines
  double straddling_write = 0.737;
  double missed_run = 0.408;      // for each run that is read, and misses
  double unaligned_write = 1.19;  // for each that is written, misses, and ends within a sector
  double partial_write = 1.33;    // for each request of a warp that ends within a sector

  // Half of the accesses miss at this many times the cache's size.
  double kept = 0.88;         // of all arrays
  double kept_joined = 1.09;  // of what lies between joined passes
  double kept_slots = 0.326;  // likewise, where that is in scratch
  double steepness = 7.37;    // the exponent with which the misses grow

  // A unit's own instructions.
  double turn = 0.647;        // for each turn of a warp through a step
  double arithmetic = 0.113;  // for each instruction of arithmetic in it
  double tile_word = 1.98;    // for each word to or from the tile
  double permuted = 3.83;     // for each place that is looked up
  double staged = 0.936;      // for each element that goes through a stage
  double spilled = 24;        // for each element, if twice the registers are wanted that it can have
  double request = 0.953;     // for each request to the cache

  // What a group waits, in which time others can work.
  double wait_per_arithmetic = 0.113;
  double wait_per_burst = 323;  // of loads that are issued together
  double wait_per_step = 297;
  double wait_per_run = 0.437;              // that ends within a sector
  double wait_per_item_arithmetic = 0.484;  // of one work-item
  double wait_per_item_element = 9.41;
  double wait_per_ticket = 1090;

  // The registers of a work-item.
  double base_registers = 16.8;
  double held_registers = 0.982;        // for each real word of the elements of one round
  double overlapped_registers = 0.929;  // and of several
  double register_doubt = 0.0924;       // the share by which a compiler may take more or fewer

  // Memory and computing add up as a p-norm, with the sharpness as p: 1 would be no overlap at all.
  double sharpness = 5.55;
  double lone_sharpness = 2.52;  // for a group that has its unit to itself
  double joined_sharpness = 2.65;
  double ramp = 0.84;        // the share of the lesser that is not hidden, in the first wave of groups
  double last_wave = 0.229;  // the share of its empty places that a last wave pays for
  double few_warps = 0.204;  // the time grows by exp(this / resident warps)
  double stall = 0.0682;     // and by this for each time that the items at work outnumber the lag

  double launch = 376;        // on the device
  double host_launch = 5440;  // on the host, meanwhile
  double handover = 1610;     // between joined passes
};

}  // namespace clfft::fft
