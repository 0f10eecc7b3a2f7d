#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "problems/events.hpp"

namespace clfft::client {

// Counts episodes with plain loops, which merge the events of one type after another. The search must outlive it.
class EpisodeCounter {
 public:
  explicit EpisodeCounter(const EpisodeSearch& search);

  [[nodiscard]] std::vector<cl_ulong> counts(unsigned threads) const;

 private:
  struct Event {
    double time;
    std::size_t place;
    double start;  // of the latest occurrence that ends here
  };

  [[nodiscard]] cl_ulong count(std::span<const cl_uint> episode) const;

  const EpisodeSearch* search_;
  std::vector<std::vector<Event>> by_type_;
};

}  // namespace clfft::client
