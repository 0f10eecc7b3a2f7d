#pragma once

#include <vector>

#include "fft/kernel/constants.hpp"
#include "fft/kernel/prefetch.hpp"
#include "fft/kernel/stages.hpp"
#include "fft/schedule.hpp"

namespace clfft::fft {

// What the code of one tile can see.
struct TileContext {
  codegen::Block& block;
  Constants& constants;
  const Sweep& sweep;
  bool is_cpu;
  BoundView reader, writer;
  Port tile, spectrum;                  // local memory, and a convolution's filter
  std::vector<codegen::Index> origins;  // of the tile along each dimension
  std::vector<codegen::Index> ends;     // of the array along each dimension
  std::vector<Prefetch> prefetches;
};

// One iteration of a step's loops: the elements that a work-item, or a vector, holds at once.
class Iteration {
 public:
  // `unpaired` picks the elements of an untangling step that have no partner.
  // `valid` is false for a work-item that is left over in a step's last round.
  Iteration(const TileContext& context, const Step& step, const std::vector<codegen::Index>& loop_values,
            codegen::Mask valid, bool unpaired);

  // The elements as a view and as the tile address them. Columns past the array's end are masked in memory only.
  [[nodiscard]] std::vector<Point> points(const Domain& domain) const;
  [[nodiscard]] std::vector<Access> tile_accesses(const Domain& domain) const;

  // Reads of a table, one for each element, masked only where the index could leave the table.
  [[nodiscard]] std::vector<Access> lookups(const Domain& domain, const Strides& index) const;

  // The tile's spare place along the step's dimension.
  [[nodiscard]] Access spare(const codegen::Mask& mask) const;

  [[nodiscard]] bool is_unpaired() const { return unpaired_; }
  [[nodiscard]] const codegen::Index& rest() const { return rest_; }

 private:
  [[nodiscard]] std::vector<codegen::Index> coordinates(const Domain& domain) const;
  [[nodiscard]] codegen::Mask below_limit(const Domain& domain, const codegen::Index& coordinate) const;
  [[nodiscard]] codegen::Index place(std::size_t dim, Order order, const codegen::Index& coordinate, Count count) const;
  [[nodiscard]] Access tile_access(const codegen::Index& places_on, const codegen::Mask& mask) const;
  void enter_column(std::size_t dim);

  const TileContext& context_;
  const Step& step_;
  codegen::Mask valid_;
  bool unpaired_;
  Point base_;                                // what all its elements share: the coordinates along the other dimensions
  std::vector<codegen::Mask> inside_;         // whether that is within the array, along each dimension
  codegen::Index first_place_, done_, rest_;  // in the tile; and the values of the loops with those roles
};

}  // namespace clfft::fft
