#include "problems/markov.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "problems/noise.hpp"

namespace clfft::client {

MarkovModel<double> random_markov_model(std::size_t states, std::size_t symbols, std::uint64_t seed) {
  MarkovModel<double> model{states, symbols, std::vector<double>(states * (1 + states + symbols))};
  std::uint64_t drawn = seed << 40U;
  for (std::size_t i = 0; i < model.rows(); ++i) {
    const std::span<double> row = model.row(i);
    for (double& weight : row) weight = std::exp(2 * noise_at(drawn++));
    if (i >= 1 && i <= states) row[i - 1] += 2 * static_cast<double>(states);
    const double total = std::accumulate(row.begin(), row.end(), 0.0);
    for (double& weight : row) weight /= total;
  }
  return model;
}

Observations emitted_by(const MarkovModel<double>& model, const std::vector<std::size_t>& lengths) {
  MarkovModel<double> sums = model;
  for (std::size_t i = 0; i < sums.rows(); ++i)
    std::partial_sum(sums.row(i).begin(), sums.row(i).end(), sums.row(i).begin());
  std::uint64_t drawn = 0;
  const auto draw_from = [&](std::span<const double> row) {
    return static_cast<cl_uint>(std::upper_bound(row.begin(), row.end() - 1, std::abs(noise_at(drawn++))) -
                                row.begin());
  };
  Observations observations;
  for (const std::size_t length : lengths) {
    for (std::size_t t = 0, row = 0; t < length; ++t) {
      row = 1 + draw_from(sums.row(row));
      observations.symbols.push_back(draw_from(sums.row(row + model.states)));
    }
    observations.offsets.push_back(observations.symbols.size());
  }
  return observations;
}

}  // namespace clfft::client
