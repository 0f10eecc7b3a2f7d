#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "mpi/problem.hpp"

// What one rank does in a transform. It follows from the problem alone, so ranks need not tell each other.
namespace clfft::mpi {

enum class Home : std::uint8_t { input, output, scratch };

// A slice of a rank's box, which is transformed and sent as one. All ranks have equally many, though some are empty.
struct Chunk {
  Box box;
  Box kept;                           // what the rank would send to itself
  std::vector<Array> sent, received;  // one for each peer, as they lie in pinned memory
};

// Transforms the axes that the ranks hold whole, then deals the array out anew. A step may lack either half.
struct Step {
  std::vector<std::size_t> axes;
  bool exchanges = false;
  Home source_home = Home::input, target_home = Home::output;
  Array source, target;

  std::size_t chunk_axis = 0;
  std::vector<Chunk> chunks;
  std::vector<int> receivers, senders;
  Count longest_message = 0;  // in bytes; no rank has a longer one

  [[nodiscard]] bool transforms() const { return !axes.empty(); }

  // Where the transform leaves a chunk: in the target, or else in a send buffer that has the target's order.
  [[nodiscard]] Array result_of(const Chunk& chunk) const;
};

struct Route {
  std::vector<Step> steps;
  Count scratch_bytes = 0;
};

[[nodiscard]] Route route_of(const Problem& problem, int rank);

[[nodiscard]] Count total_bytes(const std::vector<Array>& messages);

[[nodiscard]] std::string describe(const Route& route);

}  // namespace clfft::mpi
