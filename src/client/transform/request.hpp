#pragma once

#include <cstddef>
#include <vector>

#include "command_line/program.hpp"
#include "transform/job.hpp"
#include "transform/source.hpp"

namespace clfft::client::transform {

// What the flags ask to be made of a user's array, by the conventions of NumPy and SciPy.
struct Request {
  Job job;
  std::size_t input_axes = 0;  // The last so many of the input are one item of the batch.
  std::vector<std::size_t> output_shape;

  [[nodiscard]] NpyType output_type() const;
  // SciPy keeps spectra as bins x frames, and a plan as frames x bins.
  [[nodiscard]] bool has_frames_on(clfftSide side) const {
    return job.stages.frames && job.stages.frames->side != side;
  }
};

// All of them need --input.
[[nodiscard]] po::options_description array_options();

// Throws for flags that contradict one another, so it can come before a long read.
void require_consistent(const Flags& flags);

[[nodiscard]] Request request_of(const Flags& flags, const Source& source);

}  // namespace clfft::client::transform
