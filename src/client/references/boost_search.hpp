#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "problems/sparse.hpp"

namespace clfft::client {

// Boost.Graph's breadth-first search, on its own compressed rows. It runs on one thread.
class BoostSearch {
 public:
  explicit BoostSearch(const Sparse& graph);

  [[nodiscard]] static std::string description();

  // Fills both arrays as the library's search does.
  void run(std::uint32_t source, std::int32_t* levels, std::int32_t* parents) const;

 private:
  struct Graph;
  std::shared_ptr<const Graph> graph_;
};

}  // namespace clfft::client
