#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fft/recipe.hpp"
#include "fft/step.hpp"

namespace clfft::fft {

// A dimension of a sweep: an axis, or one factor of an axis.
struct Dim {
  Count extent = 1;
  bool per_item = false;  // the extent is this many for each batch item
  bool outer = false;     // outside the block of a fused pass
};

// What a kernel tells the caches and the compiler, on devices that listen.
struct Hints {
  Count groups_ahead = 0;                        // the work-group whose data is prefetched meanwhile; 0 for none
  bool whole_lines = false;                      // neighbouring tiles will soon read the rest of each line
  bool reads_once = false, writes_once = false;  // the cache is better spent on other data
  Count resident_groups = 0;                     // for which the registers must suffice; 0 lets the compiler choose
};

// Transforms some dimensions of an array, for every value of the others, one tile at a time.
struct Sweep {
  std::vector<Dim> dims;
  View reader, writer;
  std::vector<std::size_t> factors;         // the transformed dimensions; none in a plain copy
  bool real = false;                        // the first factor takes reals to the lower half of their spectrum
  std::vector<Operation> opening, closing;  // on the time side and the frequency side of the factors' transforms
  bool transposed = false;                  // all of that runs backwards
  std::optional<Operation> product;         // this follows, and then all of that again in the opposite direction
  bool lockstep = false;                    // every work-item handles exactly one element: callbacks may hold barriers
  bool repeatable = false;                  // computing a column twice does no harm

  // What is above says what the sweep computes. The rest says how, and is set by apply_tiling().
  Tiling tiling;
  Tile tile;
  std::vector<Step> steps;
  Hints hints;

  [[nodiscard]] bool transforms(std::size_t dim) const;
  // Whether the last of the vectors along a dimension overlaps the one before, which is cheaper than a partial one.
  [[nodiscard]] bool repeats_columns(Count lanes) const;
  // How many tiles cover a dimension, in so many batch items.
  [[nodiscard]] Count tiles_along(std::size_t dim, Count items) const;
};

// A core's cache holds a block of this size beside the next group's data. With a larger one, there is room only for
// the next tile's.
constexpr Count streamed_block_bytes = 140 << 10;

// One trip through global memory. It has several sweeps only where they meet in local memory.
struct Pass {
  std::vector<Sweep> sweeps;
  Count block_size = 0;  // elements of that local array, the block
  Count turns = 1;       // how often a work-group runs the sweeps, each time on the next frames

  // Whether work-groups, rather than a loop in the kernel, share out the tiles along a dimension.
  [[nodiscard]] bool spreads(const Dim& dim) const { return sweeps.size() == 1 || dim.outer; }
  // The block of a fused pass holds one value of each outer dimension, so a tile cannot take more.
  [[nodiscard]] bool may_take_columns(const Dim& dim) const { return sweeps.size() == 1 || !dim.outer; }
  // How many tiles of a sweep cover the dimensions that are spread, or the others, in so many batch items.
  [[nodiscard]] Count tiles(const Sweep& sweep, bool spread, Count items) const;
  [[nodiscard]] Count groups(Count items) const { return tiles(sweeps.front(), true, items); }
  [[nodiscard]] Count tiles_in_group(const Sweep& sweep) const { return tiles(sweep, false, 1); }
  // The target's carry has a row for each frame of that sweep's tile, and so many copies that take turns.
  [[nodiscard]] Count carried_columns(const Sweep& sweep) const;
  [[nodiscard]] Count carry_pitch() const;
  [[nodiscard]] Count carry_copies(const Sweep& sweep) const;
  [[nodiscard]] Count carry_reals(const Sweep& sweep) const;
  [[nodiscard]] Count threads() const { return sweeps.front().tiling.threads; }
  [[nodiscard]] const Array& source() const { return sweeps.front().reader.array; }
  [[nodiscard]] const Array& target() const { return sweeps.back().writer.array; }
};

// Of the launch that runs these passes. The tiles of joined ones stay within one item.
[[nodiscard]] Count groups_of(std::span<const Pass> launch, Count items);

// Joined passes have one counter of 32 bits for their tickets, and from this one on, one for each pass of each item.
constexpr Count first_counter = 32;

// The planner's result, and all that the generator reads besides the problem.
struct Schedule {
  std::vector<Pass> passes;
  std::vector<Pass> filter_passes;               // to prepare a convolution's spectrum
  std::array<Count, buffer_count> item_bytes{};  // of the plan's own buffers, for each batch item
  Count chunk_items = 1;                         // the passes run over at most this many items at a time
  // The work array is scratch only in case one buffer is given as both sides. Otherwise the output may serve.
  bool output_can_be_work = false;
  bool starts_early = false;  // see runtime::Kernel
  Recipe recipe;

  // Each pass is one kernel, unless one joins them all.
  [[nodiscard]] bool is_joined() const { return recipe.lag > 0; }
  [[nodiscard]] std::size_t launch_count() const { return is_joined() ? 1 : passes.size(); }
  [[nodiscard]] std::span<const Pass> launch(std::size_t i) const {
    return is_joined() ? std::span(passes) : std::span(passes).subspan(i, 1);
  }

  // For how many items at a time joined passes have room in scratch.
  [[nodiscard]] Count slots() const;
  [[nodiscard]] bool works_in_output(bool sides_are_apart) const;
  [[nodiscard]] bool uses_scratch(bool sides_are_apart) const;
  [[nodiscard]] Count counter_bytes(Count batch) const;
  // Of the filters that all items share, or else of one item's.
  [[nodiscard]] Count spectrum_bytes() const { return item_bytes[static_cast<std::size_t>(Buffer::spectrum)]; }
  // Where a part of the scratch buffer begins, and where the last one ends.
  [[nodiscard]] Count scratch_offset(Buffer part, Count batch) const;
  [[nodiscard]] Count scratch_bytes(Count batch) const;
};

[[nodiscard]] std::string describe(const Sweep& sweep);
[[nodiscard]] std::string describe(const Schedule& schedule, Count batch);

}  // namespace clfft::fft
