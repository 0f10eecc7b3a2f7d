#include "bench/pipelines/filters.hpp"

#include <bit>
#include <complex>

#include "references/reference.hpp"

namespace clfft::client::bench {
namespace {

std::complex<double> complex_at(const std::vector<double>& values, std::size_t index) {
  return {values[2 * index], values[2 * index + 1]};
}

const std::array filter_pipelines{
    Registered<Operator>(pipeline("filter", one<LongFilter>, "filter:f32:257:67108864", 5)),
    Registered<Operator>(pipeline("bank", one<FilterBank>, "bank:f32:8192:64", 6))};

}  // namespace

std::vector<double> Filtering::spectrum(std::size_t number, std::size_t points) const {
  std::vector<double> values = filter(number);
  for (double& value : values) value /= static_cast<double>(points);
  values.resize(2 * points);
  return reference(transforms(points, 1), std::move(values));
}

LongFilter::LongFilter(const Request& request) : Filtering(request, {"TAPS", "LENGTH"}) {
  taps = size_in(request, 2, 257, "the number of taps", std::size_t{1} << 20U);
  length = size_in(request, 3, request.bytes / (2 * scalar_bytes()), "the signal's length", std::size_t{1} << 36U);
  item_scalars = 32;
  set_sizes({taps, length}, 2 * length, 2 * (length + taps - 1));
}

std::unique_ptr<Plan> LongFilter::fused(const Session& session) const {
  const Filters one{.values = filter(0), .lengths = {taps}, .mode = CLFFT_LINEAR_FULL};
  return one_signal(session, transforms(length, 1), {.filters = one}, length, output_scalars / 2);
}

std::vector<std::size_t> LongFilter::block_lengths() const {
  const std::size_t least = std::max<std::size_t>(std::bit_ceil(2 * overlap()), 256);
  return {least, 2 * least, 4 * least, 8 * least, 16 * least};
}

std::vector<double> LongFilter::expected(std::size_t item) const {
  const std::size_t start = item * item_scalars / 2, end = start + item_scalars / 2;
  const std::size_t first = start - std::min(start, taps - 1), last = std::min(end, length);
  const std::vector<double> signal = samples(2 * first, 2 * (last - first)), weights = filter(0);
  std::vector<double> result;
  for (std::size_t time = start; time < end; ++time) {
    std::complex<double> sum;
    for (std::size_t n = time - std::min(time, taps - 1); n < std::min(time + 1, length); ++n)
      sum += complex_at(signal, n - first) * complex_at(weights, time - n);
    result.insert(result.end(), {sum.real(), sum.imag()});
  }
  return result;
}

FilterBank::FilterBank(const Request& request) : Filtering(request, {"LENGTH", "FILTERS", "ROWS"}) {
  taps = length = size_in(request, 2, 8192, "the length of a row");
  filters = size_in(request, 3, 64, "the number of filters");
  const std::size_t round_bytes = 2 * length * filters * scalar_bytes();
  rows = size_in(request, 4, std::max<std::size_t>((request.bytes + round_bytes - 1) / round_bytes, 1) * filters,
                 "the number of rows", std::size_t{1} << 32U);
  if (rows % filters != 0) throw Error("the {} rows of a bank must be a multiple of its {} filters", rows, filters);
  item_scalars = 2 * length;
  set_sizes({length, filters, rows}, 2 * rows * length, 2 * rows * length);
}

std::unique_ptr<Plan> FilterBank::fused(const Session& session) const {
  const Problem problem = transforms(length, rows);
  const Filters bank{.values = samples(input_scalars, 2 * filters * taps), .lengths = {taps}, .count = filters};
  return std::make_unique<Plan>(session, problem, packed(problem), Stages{.filters = bank});
}

std::vector<double> FilterBank::spectra() const {
  std::vector<double> all;
  for (std::size_t number = 0; number < filters; ++number)
    std::ranges::copy(spectrum(number, length), std::back_inserter(all));
  return all;
}

std::vector<double> FilterBank::expected(std::size_t item) const {
  const std::vector<double> factors = spectrum(item % filters, length);
  const std::vector<double> bins = reference(transforms(length, 1), samples(2 * item * length, 2 * length));
  std::vector<double> products;
  for (std::size_t k = 0; k < length; ++k) {
    const std::complex<double> product = complex_at(bins, k) * complex_at(factors, k);
    products.insert(products.end(), {product.real(), product.imag()});
  }
  return reference(transforms(length, 1, true), std::move(products));
}

}  // namespace clfft::client::bench
