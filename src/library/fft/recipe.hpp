#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fft/math/integers.hpp"

namespace clfft::fft {

// An axis, or one factor of its length.
struct Factor {
  std::size_t axis;
  Count length;
  bool operator==(const Factor&) const = default;
};

// Transforms whole axes in one or more sweeps, taking the factors of each axis from the most significant down.
// Factors that multiply to more than their axis' length mean Bluestein's algorithm with that period.
struct Segment {
  std::vector<std::vector<Factor>> sweeps;
  bool fused = false;  // one work-group runs all the sweeps over a block that stays in local memory
  bool operator==(const Segment&) const = default;
};
using Decomposition = std::vector<Segment>;

// How a sweep is cut into tiles, and how a tile is computed.
struct Tiling {
  // For each factor. Their product is its length, one less for Rader, or about twice that for Bluestein.
  std::vector<std::vector<Count>> radices;
  std::vector<Count> columns;           // for each dimension that is not transformed: how much of it a tile takes
  std::optional<std::size_t> lane_dim;  // along which vectors run
  Count threads = 1;                    // the work-items that share a tile
  // The first or last step only copies, in memory's own order, where a butterfly's accesses would be scattered.
  // A plan's description calls that "staged in" and "staged out".
  bool copy_in = false, copy_out = false;
  bool operator==(const Tiling&) const = default;
};

// Every choice behind a schedule.
struct Recipe {
  int lanes = 1;  // of the sweeps that use vectors
  Decomposition decomposition;
  std::vector<Tiling> tilings;  // one for each sweep, as they are run
  // Unless this is 0, one launch joins all passes, and each follows the one before by so many batch items.
  Count lag = 0;
  bool operator==(const Recipe&) const = default;
};

// The stored form, described in docs/design.md. A text of a later version, or a malformed one, gives nothing.
[[nodiscard]] std::string to_text(const Recipe& recipe);
[[nodiscard]] std::optional<Recipe> recipe_from_text(const std::string& text);

}  // namespace clfft::fft
