#include "bench/pipelines/pipeline.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <set>

#include "problems/noise.hpp"
#include "references/reference.hpp"
#include "system/sizes.hpp"

namespace clfft::client::bench {
namespace {

std::int8_t as_byte(double noise) { return static_cast<std::int8_t>(std::min(std::floor(128 * noise), 127.0)); }

// Those at both ends, and others at random.
std::set<std::size_t> sampled_items(std::size_t count) {
  constexpr std::size_t at_each_end = 8, others = 200;
  std::set<std::size_t> items;
  for (std::size_t i = 0; i < std::min(at_each_end, count); ++i) items.insert({i, count - 1 - i});
  for (std::size_t i = 0; i < others; ++i)
    items.insert(static_cast<std::size_t>(std::abs(noise_at(i)) * static_cast<double>(count - 1)));
  return items;
}

}  // namespace

std::unique_ptr<Plan> one_signal(const Session& session, const Problem& problem, const Stages& stages,
                                 std::size_t input_elements, std::size_t output_elements) {
  Placement placement = packed(problem);
  placement.input.distance = input_elements;
  placement.output.distance = output_elements;
  return std::make_unique<Plan>(session, problem, placement, stages);
}

std::size_t size_in(const Request& request, std::size_t field, std::size_t fallback, const char* meaning,
                    std::size_t most) {
  return number_in(request.field(field, std::clamp<std::size_t>(fallback, 1, most)), 1, most, meaning);
}

Pipeline::Pipeline(const Request& request, const Words& sizes) : Operation(request) {
  const Words& fields = request.fields;
  if (fields.size() > 2 + sizes.size() || (fields.size() > 1 && !is_double && fields[1] != "f32")) {
    throw Error("'{}' is not {}:f32:{}, or the same with f64; it may stop after any field", request.text(),
                operator_name, fmt::join(sizes, ":"));
  }
  peers = {"copy", "FFTW", "cuFFT"};
  wrong_above = is_double ? 1e-13 : 1e-5;
}

void Pipeline::set_sizes(const std::vector<std::size_t>& sizes, std::size_t scalars_in, std::size_t scalars_out) {
  name += fmt::format(":{}", fmt::join(sizes, ":"));
  input_scalars = scalars_in;
  output_scalars = scalars_out;
  // A copy moves each byte twice.
  result_bytes = checked_sum(checked_product(scalars_in, input_is_bytes ? 1 : scalar_bytes()),
                             checked_product(scalars_out, scalar_bytes())) /
                 2;
}

void Pipeline::set_up(Operands& operands) {
  output = operands.output(output_scalars * scalar_bytes());
  if (input_is_bytes) {
    std::vector<std::int8_t> bytes(input_scalars);
    for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = as_byte(noise_at(i));
    input = operands.input(bytes);
  } else {
    input = operands.backend->allocate(input_scalars * scalar_bytes());
    with_precision([&]<class Real>(Real) {
      const std::vector<Real> values = noise<Real>(0, input_scalars);
      input->write(0, std::as_bytes(std::span(values)));
    });
  }
}

std::vector<double> Pipeline::samples(std::size_t first, std::size_t count) const {
  std::vector<double> values = noise<double>(first, count);
  for (double& value : values) {
    if (input_is_bytes) value = as_byte(value);
    if (!is_double) value = static_cast<float>(value);
  }
  return values;
}

double Pipeline::error() const {
  return with_precision([&]<class Real>(Real) {
    const std::vector<Real> all = download<Real>(output, output_scalars);
    if (!std::ranges::all_of(all, [](Real value) { return std::isfinite(value); }))
      return std::numeric_limits<double>::infinity();
    std::vector<Real> found;
    std::vector<double> wanted;
    for (const std::size_t item : sampled_items((output_scalars + item_scalars - 1) / item_scalars)) {
      const std::size_t first = item * item_scalars, count = std::min(item_scalars, output_scalars - first);
      std::copy_n(all.data() + first, count, std::back_inserter(found));
      std::copy_n(expected(item).data(), count, std::back_inserter(wanted));
    }
    return relative_error(found, wanted);
  });
}

}  // namespace clfft::client::bench
