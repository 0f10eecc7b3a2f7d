#pragma once

#include <clFFT.ops.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace clfft::client {

// A hidden Markov model, laid out as a plan takes it.
template <class Real>
struct MarkovModel {
  std::size_t states = 0, symbols = 0;
  std::vector<Real> numbers;

  // The starts, each state's transitions, and then each state's emissions.
  [[nodiscard]] std::size_t rows() const { return 1 + 2 * states; }
  [[nodiscard]] std::size_t row_start(std::size_t row) const {
    return row <= states ? row * states : (states + 1) * states + (row - states - 1) * symbols;
  }
  [[nodiscard]] std::span<Real> row(std::size_t row) {
    return {numbers.data() + row_start(row), numbers.data() + row_start(row + 1)};
  }
  [[nodiscard]] std::span<const Real> row(std::size_t row) const {
    return {numbers.data() + row_start(row), numbers.data() + row_start(row + 1)};
  }

  template <class Other>
  [[nodiscard]] MarkovModel<Other> as() const {
    return {states, symbols, {numbers.begin(), numbers.end()}};
  }
};

struct Observations {
  std::vector<cl_ulong> offsets{0};
  std::vector<cl_uint> symbols;

  [[nodiscard]] std::size_t size() const { return offsets.size() - 1; }
  [[nodiscard]] std::span<const cl_uint> operator[](std::size_t sequence) const {
    return {symbols.data() + offsets[sequence], symbols.data() + offsets[sequence + 1]};
  }

  // It points into this.
  template <class Real>
  [[nodiscard]] clfftHmm descriptor(const MarkovModel<Real>& model, clfftHmmTask task,
                                    std::size_t iterations = 1) const {
    const clfftPrecision precision = sizeof(Real) == sizeof(double) ? CLFFT_DOUBLE : CLFFT_SINGLE;
    return {sizeof(clfftHmm), precision,      task,           model.states, model.symbols,
            size(),           offsets.data(), symbols.data(), iterations};
  }
};

// Every probability is positive, they differ widely, and a state tends to last.
[[nodiscard]] MarkovModel<double> random_markov_model(std::size_t states, std::size_t symbols, std::uint64_t seed);

// Sequences of those lengths, as the model would emit them.
[[nodiscard]] Observations emitted_by(const MarkovModel<double>& model, const std::vector<std::size_t>& lengths);

}  // namespace clfft::client
