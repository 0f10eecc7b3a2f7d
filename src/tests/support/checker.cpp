#include "support/checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <stdexcept>

namespace clfft::test {
namespace {

constexpr Count fewest_samples = 1024;

struct Bound {
  std::string name;
  double error;
};

bool has_small_factors(Count length) {
  for (Count factor = 2; factor <= 13; ++factor) {
    while (length % factor == 0) length /= factor;
  }
  return length == 1;
}

// The period of the symmetric sequence behind a transform of type I is not a multiple of its length.
Count period(const Problem& problem, std::size_t axis) {
  const Count length = problem.lengths[axis];
  if (problem.kind == Kind::trig && problem.trig_kinds[axis] == CLFFT_DCT_I) return 2 * (length - 1);
  if (problem.kind == Kind::trig && problem.trig_kinds[axis] == CLFFT_DST_I) return 2 * (length + 1);
  return length;
}

Bound fourier_bound(const Problem& problem) {
  if (problem.is_double) return {"double", 1e-15};
  for (std::size_t axis = 0; axis < problem.lengths.size(); ++axis) {
    if (!has_small_factors(period(problem, axis))) return {"single, other lengths", 4e-7};
  }
  return {"single, factors up to 13", 2.5e-7};
}

Bound bound_of(const Problem& problem) {
  if (problem.out.half) return {"half storage", 1e-3};
  const Bound fourier = fourier_bound(problem);
  if (problem.kind == Kind::trig) return {"DCT and DST, " + fourier.name, 3 * fourier.error};
  if (problem.is_filter()) return {"convolution, " + fourier.name, 3 * fourier.error};
  return {"FFT, " + fourier.name, fourier.error};
}

struct Record {
  int results = 0;
  double worst = 0;
  std::string problem;
};

std::mutex records_mutex;
std::map<std::string, Record> records;

void record(const Problem& problem, double error) {
  const std::scoped_lock lock(records_mutex);
  Record& entry = records[bound_of(problem).name];
  if (entry.results++ > 0 && error <= entry.worst) return;
  entry.worst = error;
  entry.problem = describe(problem);
}

double error_of_fftw(const Problem& problem, clfftDirection direction, std::span<const Values> inputs) {
  Deviation total;
  for (const Values& input : inputs) {
    total += deviation(problem, direction, input, fftw_result(problem, direction, input));
  }
  return total.relative();
}

// Throws unless the error is within the bound, or within 1.25 times FFTW's own on the same inputs.
void judge(const Problem& problem, clfftDirection direction, std::span<const Values> inputs, const Deviation& ours) {
  const double error = ours.relative();
  const double bound = bound_of(problem).error;
  const double fftw = error <= bound ? 0 : error_of_fftw(problem, direction, inputs);
  if (std::isnan(error) || error > std::max(bound, 1.25 * fftw)) {
    throw std::runtime_error(fmt::format("the error is {:.3g}; the bound is {:.3g}, and FFTW's own error {:.3g}\n{}",
                                         error, bound, fftw, ours.outliers));
  }
  record(problem, error);
}

void check(clfftPlanHandle plan, const Problem& problem, clfftDirection direction,
           std::span<const CountingCallback> callbacks) {
  std::vector<Values> inputs;
  Deviation total;
  for (Count samples = 0; samples < fewest_samples; samples += product(problem.extents(CLFFT_OUTPUT))) {
    Trial trial(problem, direction);
    trial.enqueue(plan);
    for (const CountingCallback& callback : callbacks) callback.check_and_reset();
    total += deviation(problem, direction, trial.input(), trial.output());
    inputs.push_back(trial.input());
  }
  judge(problem, direction, inputs, total);
}

// Runs a check, and turns what it throws into a failure with all that is needed to reproduce it.
template <class Check>
testing::AssertionResult verdict(const Problem& problem, clfftDirection direction, clfftPlanHandle plan, Check run) {
  std::string cause;
  try {
    run();
    return testing::AssertionSuccess();
  } catch (const cl::Error& error) {
    cause = fmt::format("{} gave {}", error.what(), error.err());
  } catch (const std::runtime_error& error) {
    cause = error.what();
  }
  std::string report = fmt::format("\n{}\nProblem: {}, {}\n", cause, describe(problem),
                                   direction == CLFFT_FORWARD ? "forward" : "backward");
  if (is_baked(plan)) report += fmt::format("Plan: {}\n", description(plan));
  if (const auto command = client_command(problem, direction)) report += fmt::format("Run: {}\n", *command);
  return testing::AssertionFailure() << report;
}

}  // namespace

testing::AssertionResult is_solved(const Problem& problem) {
  std::optional<TestPlan> plan;
  auto set_up = verdict(problem, problem.directions().front(), 0, [&] { plan.emplace(problem); });
  return plan ? solves(*plan, problem, plan->callbacks()) : set_up;
}

testing::AssertionResult solves(clfftPlanHandle plan, const Problem& problem,
                                std::span<const CountingCallback> callbacks) {
  if (problem.is_double && skipped_for_want_of_double()) return testing::AssertionSuccess();
  for (const clfftDirection direction : problem.directions()) {
    auto result = verdict(problem, direction, plan, [&] {
      require(bake(plan));
      check(plan, problem, direction, callbacks);
    });
    if (!result) return result;
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult is_right(Trial& trial) {
  Values output;
  auto read = verdict(trial.problem(), trial.direction(), 0, [&] { output = trial.output(); });
  return read ? is_right(trial.problem(), trial.direction(), trial.input(), output) : read;
}

testing::AssertionResult is_right(const Problem& problem, clfftDirection direction, const Values& input,
                                  const Values& output) {
  return verdict(problem, direction, 0,
                 [&] { judge(problem, direction, {&input, 1}, deviation(problem, direction, input, output)); });
}

std::string worst_errors() {
  const std::scoped_lock lock(records_mutex);
  std::string table;
  for (const auto& [name, entry] : records) {
    table += fmt::format("Worst error, {:<38} {:.2e} of {:>5} results: {}\n", name + ":", entry.worst, entry.results,
                         entry.problem);
  }
  return table;
}

}  // namespace clfft::test
