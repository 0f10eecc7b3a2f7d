#include "bench/expected.hpp"

#include <complex>

#include "bench/operation.hpp"
#include "references/reference.hpp"

namespace clfft::client::bench {
namespace {

template <class Wide>
std::vector<Wide> convolve(Problem problem, std::vector<Wide> signal, std::vector<Wide> filter) {
  signal = reference(problem, std::move(signal));
  filter = reference(problem, std::move(filter));
  for (std::size_t i = 0; i < signal.size(); i += 2) {
    const std::complex<Wide> product = std::complex(signal[i], signal[i + 1]) * std::complex(filter[i], filter[i + 1]) /
                                       static_cast<Wide>(problem.points());
    signal[i] = product.real();
    signal[i + 1] = product.imag();
  }
  problem.inverse = true;
  return reference(problem, std::move(signal));
}

template <class Real>
std::vector<Wider<Real>> expected_output(const Task& task, std::size_t item) {
  const Problem one = task.problem.with_batch(1);
  std::vector<Wider<Real>> input = widen(random_input<Real>(one, item));
  if (task.variant == Variant::copy) return input;
  if (task.variant == Variant::convolution) return convolve(one, std::move(input), widen(task.filter<Real>()));
  return reference(one, std::move(input));
}

template <class Real>
Checker checker_in(const Task& task) {
  std::vector<std::future<std::vector<Wider<Real>>>> pending;
  for (const std::size_t item : task.checked_items()) {
    pending.push_back(std::async(std::launch::async, expected_output<Real>, task, item));
  }
  std::vector<std::vector<Wider<Real>>> items(pending.size());
  std::ranges::transform(pending, items.begin(), [](auto& item) { return item.get(); });

  return [items = std::move(items)](Worker& worker, const Task& actual) {
    double worst = 0;
    std::vector<Real> output(items[0].size());
    for (const auto& item : items) {
      worker.receive_bytes(std::as_writable_bytes(std::span(output)));
      worst = std::max(worst, relative_error(output, item, actual.gain()));
    }
    return worst;
  };
}

double error_found_by_worker(Worker& worker, const Task& /*task*/) {
  double error = 0;
  worker.receive_bytes(std::as_writable_bytes(std::span(&error, 1)));
  return error;
}

}  // namespace

Task reference_task(const Task& task) {
  if (task.variant == Variant::operation) return task;
  const bool fourier = task.variant != Variant::copy && task.variant != Variant::convolution;
  return {task.problem, fourier ? Variant::plain : task.variant};
}

Checker make_checker(const Task& task) {
  if (task.variant == Variant::operation) return error_found_by_worker;
  return task.problem.is_double ? checker_in<double>(task) : checker_in<float>(task);
}

double wrong_above(const Task& task) {
  if (task.variant == Variant::operation) return operation_named(task.operation)->wrong_above;
  if (task.variant == Variant::copy) return 0;
  if (task.variant == Variant::half) return 1e-3;
  return task.problem.is_double ? 1e-13 : 1e-5;
}

}  // namespace clfft::client::bench
