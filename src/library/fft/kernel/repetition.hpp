#pragma once

#include <string>
#include <vector>

#include "fft/kernel/constants.hpp"
#include "fft/kernel/lookahead.hpp"
#include "fft/kernel/stages.hpp"
#include "fft/schedule.hpp"

namespace clfft::fft {

// What the code of one tile can see.
struct TileContext {
  codegen::Block& block;
  Constants& constants;
  const Sweep& sweep;
  bool is_cpu;
  Terminal reader, writer;
  Port tile, spectrum;
  std::vector<codegen::Index> origins;  // of the tile along each dimension
  std::vector<codegen::Index> ends;     // of the array
  std::vector<Lookahead> lookaheads;
};

// One turn of a step's loops: the elements that a work-item, or a vector, holds at once.
class Repetition {
 public:
  // `ends` picks the elements of an untangling step that have no partner.
  Repetition(const TileContext& context, const Step& step, const std::vector<codegen::Index>& loop_values,
             codegen::Mask valid, bool ends);

  // In memory and in the tile. Columns past the array's end are masked in memory only.
  [[nodiscard]] std::vector<Site> sites(const Domain& domain) const;
  [[nodiscard]] std::vector<Access> places(const Domain& domain) const;

  // Reads of a table indexed by a form, masked only where the index could leave the table.
  [[nodiscard]] std::vector<Access> lookups(const Domain& domain, const Strides& index) const;

  // The tile's spare place along the step's dimension.
  [[nodiscard]] Access spare(const codegen::Mask& mask) const;

  [[nodiscard]] bool at_ends() const { return ends_; }
  [[nodiscard]] const codegen::Index& rest() const { return rest_; }

 private:
  [[nodiscard]] std::vector<codegen::Index> coordinates(const Domain& domain) const;
  [[nodiscard]] codegen::Mask below_limit(const Domain& domain, const codegen::Index& coordinate) const;
  [[nodiscard]] codegen::Index position(std::size_t dim, Order order, const codegen::Index& coordinate,
                                        Count count) const;
  [[nodiscard]] Access place(const codegen::Index& position, const codegen::Mask& mask) const;
  void enter_column(std::size_t dim);

  const TileContext& context_;
  const Step& step_;
  codegen::Mask valid_;
  bool ends_;
  Site base_;
  std::vector<codegen::Mask> inside_;  // the array, along each dimension
  codegen::Index position_, done_, rest_;
};

}  // namespace clfft::fft
