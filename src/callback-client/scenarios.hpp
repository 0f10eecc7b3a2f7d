#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "problems/problem.hpp"
#include "references/reference.hpp"
#include "snippet_file.hpp"

namespace clfft::client::callbacks {

template <class Real>
struct Callback {
  Snippet snippet;
  std::vector<Real> userdata;
};

// Work before and after a transform whose sides are packed and interleaved.
template <class Real>
struct Scenario {
  Problem problem;
  std::optional<Callback<Real>> pre{};
  std::optional<Callback<Real>> post{};
  std::vector<std::byte> input{};  // Empty if the pre-callback reads only its userdata.
  bool in_place = false;
  std::vector<Wider<Real>> expected{};  // All of the output. Empty for a user's snippets, whose meaning is unknown.
};

// Each batch item is a signal of half the lengths, kept in userdata, and zeros. A Hermitian input keeps its low
// frequencies, which makes the transform an interpolation.
template <class Real>
[[nodiscard]] Scenario<Real> zero_padding(const Problem& problem);

// From big-endian 24-bit integers to the magnitude of each bin. For r2c only.
template <class Real>
[[nodiscard]] Scenario<Real> samples_to_magnitudes(const Problem& problem);

// A Hann window along every axis, and the squared magnitude of each bin. For forward transforms only.
template <class Real>
[[nodiscard]] Scenario<Real> window_to_power(const Problem& problem);

// The input is random, and so is each callback's userdata, which has room for a complex number at every offset.
template <class Real>
[[nodiscard]] Scenario<Real> user_snippets(const Problem& problem, const std::optional<Snippet>& pre,
                                           const std::optional<Snippet>& post);

// The OpenCL C types of the elements of each side.
[[nodiscard]] std::string input_type(const Problem& problem);
[[nodiscard]] std::string output_type(const Problem& problem);

}  // namespace clfft::client::callbacks
