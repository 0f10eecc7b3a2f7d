#pragma once

#include <span>

#include "fft/planner/gpu_weights.hpp"
#include "fft/planner/mapping.hpp"
#include "fft/planner/workload.hpp"

// Estimates of time on a GPU, in clocks. Only comparisons between them matter.
namespace clfft::fft {

// What one work-group of a pass does, counted without any weights.
struct GpuProfile {
  // To or from one array. A run is consecutive bytes of the tile, and a request is what a warp touches in a row.
  struct Traffic {
    double bytes, runs, straddling_runs, unaligned_runs, requests, partial_requests;
  };
  Traffic read, written;
  double turns, arithmetic, tile_words, ragged_words, twiddle_words, permuted, staged,
      elements;                           // summed over the turns of all warps
  double item_arithmetic, item_elements;  // of one work-item
  double bursts, steps;
  double held_words, overlapped_words;
  Count threads, local_bytes;
  Count groups, groups_in_item;  // in the whole workload; and in one item, were the passes joined
};
[[nodiscard]] GpuProfile gpu_profile(const Sweep& sweep, const Mapping& mapping, Count items);

class GpuCost {
 public:
  GpuCost(const runtime::DeviceInfo& device, Workload workload, const GpuWeights& weights = {});

  // Of a launch on the device. Several passes are joined, with that lag.
  [[nodiscard]] double launch(std::span<const GpuProfile> passes, Count lag = 0) const;

  // Of a run whose launches take so long in all.
  [[nodiscard]] double run(double device_clocks, std::size_t launches) const;

  // The groups on a compute unit that the compiler is told to leave room for, or 0 if it is told nothing.
  [[nodiscard]] Count resident_groups(std::span<const GpuProfile> passes) const;

  // The lag at which joined passes seldom wait for each other.
  [[nodiscard]] Count lag(std::span<const GpuProfile> passes) const;

 private:
  struct Occupancy;
  struct Clocks;
  [[nodiscard]] Count groups_by_size(std::span<const GpuProfile> passes) const;
  [[nodiscard]] Occupancy occupancy(std::span<const GpuProfile> passes) const;
  [[nodiscard]] Clocks group_clocks(const GpuProfile& pass, double most_registers, double read_miss,
                                    double write_miss) const;
  [[nodiscard]] double clocks_of(const Clocks& mean, double groups, const Occupancy& occupancy) const;
  [[nodiscard]] double items_at_work(std::span<const GpuProfile> passes, const Occupancy& occupancy) const;
  [[nodiscard]] double misses(double bytes, double kept) const;

  const runtime::DeviceInfo& device_;
  Workload workload_;
  GpuWeights w_;
  double miss_;  // the share of the workload that comes from memory, and not from the cache
};

}  // namespace clfft::fft
