#pragma once

#include <cstddef>
#include <vector>

#include "transform/destination.hpp"
#include "transform/range_watch.hpp"
#include "transform/request.hpp"
#include "transform/streamer.hpp"

namespace clfft::client::transform {

// The array of --input, on its way to --output.
class UserArray {
 public:
  UserArray(const Flags& flags, std::size_t most_item_bytes);

  [[nodiscard]] const Job& job() const { return request_.job; }

  // The whole packed input.
  template <class Real>
  [[nodiscard]] std::vector<Real> read();

  // Does nothing without --output.
  template <class Real>
  void write(const std::vector<Real>& result) const;

  // Reads, transforms and writes a slab at a time. After a failed check it stops, and leaves no output.
  template <class Real>
  void stream(Streamer& streamer);

  // Throws if an output was asked for.
  void explain_failed_check() const;

 private:
  // From the user's order to the plan's, and back. Each takes any number of items.
  template <class Real>
  [[nodiscard]] std::vector<Real> input_of(NpyArray part);
  [[nodiscard]] NpyArray output_of(std::span<const std::byte> results) const;

  Source source_;
  Request request_;
  Destination destination_;
  RangeWatch range_;
};

}  // namespace clfft::client::transform
