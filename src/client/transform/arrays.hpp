#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "command_line/program.hpp"
#include "formats/npy.hpp"
#include "transform/streamer.hpp"

namespace clfft::client::transform {

// The array of --input, and the transform that numpy.fft would make of it.
class UserArray {
 public:
  UserArray(const Flags& flags, std::size_t most_item_bytes);

  [[nodiscard]] const Problem& problem() const { return problem_; }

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
  template <class Real>
  [[nodiscard]] std::vector<Real> input_of(const NpyArray& part);
  void require_range() const;
  void warn_of_underflow() const;
  [[nodiscard]] std::string output_preamble() const;

  std::string input_, output_;
  NpyReader reader_;
  Problem problem_;
  double largest_ = 0;  // of the finite magnitudes read so far
  std::size_t flushed_ = 0;
};

}  // namespace clfft::client::transform
