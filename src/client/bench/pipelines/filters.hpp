#pragma once

#include <cstddef>
#include <vector>

#include "bench/pipelines/pipeline.hpp"

// The pipelines that convolve complex signals with filters of noise.
namespace clfft::client::bench {

class Filtering : public Pipeline {
 public:
  using Pipeline::Pipeline;

  [[nodiscard]] Problem transforms(std::size_t points, std::size_t count, bool inverse = false) const {
    return {Kind::c2c, is_double, {points}, count, inverse};
  }
  // The noise that follows the input's.
  [[nodiscard]] std::vector<double> filter(std::size_t number) const {
    return samples(input_scalars + 2 * number * taps, 2 * taps);
  }
  // Of a filter that is padded to so many points. It carries the inverse transform's scale.
  [[nodiscard]] std::vector<double> spectrum(std::size_t number, std::size_t points) const;

  std::size_t length = 0, taps = 0;
};

// The full linear convolution of one long signal with a short filter.
class LongFilter : public Filtering {
 public:
  explicit LongFilter(const Request& request);
  [[nodiscard]] std::unique_ptr<Plan> fused(const Session& session) const override;

  // For a peer's overlap-save. A block starts with so many samples of the one before; an even number keeps them
  // aligned.
  [[nodiscard]] std::size_t overlap() const { return taps / 2 * 2; }
  [[nodiscard]] std::size_t blocks(std::size_t block) const {
    return (output_scalars / 2 + block - overlap() - 1) / (block - overlap());
  }
  // The powers of two among which a peer chooses by timing.
  [[nodiscard]] std::vector<std::size_t> block_lengths() const;

 private:
  [[nodiscard]] std::vector<double> expected(std::size_t item) const override;
};

// The circular convolution of each row with a filter as long. The rows take the filters in turn.
class FilterBank : public Filtering {
 public:
  explicit FilterBank(const Request& request);
  [[nodiscard]] std::unique_ptr<Plan> fused(const Session& session) const override;

  // Of all the filters, one after another.
  [[nodiscard]] std::vector<double> spectra() const;

  std::size_t filters, rows;

 private:
  [[nodiscard]] std::vector<double> expected(std::size_t item) const override;
};

}  // namespace clfft::client::bench
