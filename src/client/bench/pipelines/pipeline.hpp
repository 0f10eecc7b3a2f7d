#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "bench/operation.hpp"

namespace clfft::client::bench {

// A job around a Fourier transform, from one packed array of noise to another. This library runs it as one plan, and
// the peers as their transform with plain steps before and after.
class Pipeline : public Operation {
 public:
  // `sizes` names the fields after the precision, for a message.
  Pipeline(const Request& request, const Words& sizes);

  void set_up(Operands& operands) override;
  // The relative L2 error of a sample of the items. It is infinite if any number of the output is not finite.
  [[nodiscard]] double error() const override;

  // This library's plan, not yet baked.
  [[nodiscard]] virtual std::unique_ptr<Plan> fused(const Session& session) const = 0;

  [[nodiscard]] std::size_t scalar_bytes() const { return is_double ? sizeof(double) : sizeof(float); }
  using Operation::with_precision;

  Array input, output;
  std::size_t input_scalars = 0, output_scalars = 0;

 protected:
  // Ends a constructor. The sizes complete the name.
  void set_sizes(const std::vector<std::size_t>& sizes, std::size_t scalars_in, std::size_t scalars_out);

  // Scalars of the input, as the device has them.
  [[nodiscard]] std::vector<double> samples(std::size_t first, std::size_t count) const;

  // The output is checked in items of `item_scalars`, each from the job's definition. The last may be short.
  [[nodiscard]] virtual std::vector<double> expected(std::size_t item) const = 0;

  std::size_t item_scalars = 0;
  bool input_is_bytes = false;
};

// An entry for Registered<Operator>.
[[nodiscard]] inline Operator pipeline(const char* name, Operations (*operations)(const Request&), const char* example,
                                       int place) {
  return {.name = name, .operations = operations, .example = example, .place = 2000 + place, .is_pipeline = true};
}

// A plan for a batch of one, whose sides have so many elements.
[[nodiscard]] std::unique_ptr<Plan> one_signal(const Session& session, const Problem& problem, const Stages& stages,
                                               std::size_t input_elements, std::size_t output_elements);

// The size in that field, or else the fallback.
[[nodiscard]] std::size_t size_in(const Request& request, std::size_t field, std::size_t fallback, const char* meaning,
                                  std::size_t most = std::size_t{1} << 24U);

template <class Real>
[[nodiscard]] std::vector<Real> narrowed(const std::vector<double>& values) {
  return {values.begin(), values.end()};
}

}  // namespace clfft::client::bench
