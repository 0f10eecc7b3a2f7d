#include "transform/job.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "plans/plan.hpp"
#include "references/reference.hpp"
#include "references/stages.hpp"
#include "system/sizes.hpp"
#include "system/timing.hpp"

namespace clfft::client::transform {
namespace {

// What FFTW may spend on measuring plans, and again on being timed.
constexpr double fftw_budget_seconds = 1;

template <class Real>
Buffers allocate(const Session& session, const Side& side, std::size_t scalars) {
  Buffers buffers;
  while (buffers.size() < side.planes()) {
    buffers.push_back(session.allocate(checked_product(scalars, sizeof(Real))));
    session.poison(buffers.back());
  }
  return buffers;
}

// Gaps hold NaNs, so that reading one fails the check. Returns the input as the device sees it, which differs where
// the strides make elements overlap.
template <class Real>
std::vector<Real> load(const Session& session, const Job& job, const std::vector<Real>& values,
                       const Buffers& buffers) {
  const std::size_t scalars = job.placement.input_plane_scalars(job.problem.batch);
  Planes<Real> planes(buffers.size(), std::vector<Real>(scalars, std::numeric_limits<Real>::quiet_NaN()));
  scatter<Real>(job.placement.input, values, planes);
  for (std::size_t plane = 0; plane < planes.size(); ++plane) session.write(buffers[plane], planes[plane]);
  return gather(job.placement.input, job.problem.batch, planes);
}

template <class Real>
std::vector<Real> unload(const Session& session, const Job& job, const Buffers& buffers) {
  Planes<Real> planes;
  for (const Buffer& buffer : buffers) planes.push_back(session.read<Real>(buffer));
  return gather(job.placement.output, job.problem.batch, planes);
}

// Threads slow a small problem down, so FFTW is given the better of one and all.
template <class Real>
void time_fftw(const Job& job, const std::vector<Real>& values, Timing& timing) {
  std::vector<Real> input(values.size());
  std::vector<Real> output(job.problem.batch * job.problem.output_scalars());
  timing.fftw_seconds = std::numeric_limits<double>::infinity();
  for (const unsigned threads : std::set{1U, host_threads()}) {
    const FftwPlan<Real> plan(job.problem, input.data(), output.data(),
                              {.threads = threads, .measure = true, .seconds = fftw_budget_seconds});
    std::ranges::copy(values, input.begin());
    const auto execute = [&] { plan.execute(); };
    const double affordable = fftw_budget_seconds / seconds_of(execute);
    const auto repeats = static_cast<std::size_t>(std::clamp(affordable, 1.0, static_cast<double>(job.repeats)));
    const double seconds = seconds_per_launch(repeats, execute, [] {});
    if (seconds < timing.fftw_seconds) timing = {timing.seconds, seconds, threads};
  }
}

double time_plan(const Session& session, const Job& job, Plan& plan, const Buffers& input, const Buffers& output) {
  if (job.placement.in_place) {
    // Each run feeds on the last one's output; this scale keeps the numbers finite.
    plan.set_scale(1 / std::sqrt(static_cast<double>(job.problem.points())));
    plan.bake(job.tune);
  }
  plan.enqueue(input, output);
  session.finish();
  return seconds_per_launch(job.repeats, [&] { plan.enqueue(input, output); }, [&] { session.finish(); });
}

template <class Number>
long double sum_of_squares(const std::vector<Number>& values) {
  long double sum = 0;
  for (const long double value : values) sum += value * value;
  return sum;
}

// A filter may remove nearly all of a signal, but the rounding of all of it remains. So the error counts against what
// the filter would leave of noise as strong, if that is more than the result.
template <class Real>
long double least_norm(const Job& job, const std::vector<Real>& input, std::size_t results) {
  const auto& filters = job.stages.filters;
  if (!filters) return 0;
  const long double energy = sum_of_squares(input) * sum_of_squares(filters->values) / filters->count;
  return job.stages.measure == Measure::value ? std::sqrt(energy)
                                              : energy / std::sqrt(static_cast<long double>(results));
}

}  // namespace

template <class Real>
double error_of(const Job& job, const std::vector<Real>& input, const std::vector<Real>& result) {
  const Problem items = job.problem.with_batch(input.size() / job.placement.input.item_scalars());
  const auto expected = reference(items, job.stages, job.scale, widen(input));
  const long double least = least_norm(job, input, result.size());
  if (job.stages.measure != Measure::decibels) return relative_error(result, expected, 1, least);
  auto powers = widen(result);
  for (auto& value : powers) value = std::pow(Wider<Real>{10}, value / 10);
  return relative_error(powers, expected, 1, least);
}

// Cosine transforms, filters and overlap-add have 3 times the error of a Fourier transform. A square doubles an error,
// and a level of some hundred decibels is itself rounded by more than that.
double tolerance_of(const Job& job) {
  const Stages& stages = job.stages;
  double of_transform = tolerance(job.problem) * (stages.trig || stages.filters || stages.frames ? 3 : 1);
  if (stages.frames && stages.frames->side == CLFFT_OUTPUT)
    of_transform *= std::max(1.0, overlap_add_condition(job.problem, *stages.frames));
  if (stages.measure == Measure::value) return of_transform;
  return 2 * of_transform + (stages.measure == Measure::decibels ? 10 * tolerance(job.problem) : 0);
}

template <class Real>
Outcome run_job(const Session& session, const Job& job, const std::function<std::vector<Real>()>& source,
                std::vector<Real>& result) {
  const auto& [input_side, output_side, in_place] = job.placement;
  const std::size_t batch = job.problem.batch;
  Plan plan(session, job.problem, job.placement, job.stages);
  plan.set_scale(job.scale);
  const Buffers input = allocate<Real>(session, input_side, job.placement.input_plane_scalars(batch));
  const Buffers output = in_place ? input : allocate<Real>(session, output_side, output_side.plane_scalars(batch));

  Outcome outcome;
  outcome.bake_seconds = seconds_of([&] { plan.bake(job.tune); });
  outcome.passes = plan.passes();
  outcome.scratch_bytes = plan.scratch_bytes();
  outcome.description = plan.description();

  const std::vector<Real> values = load(session, job, source(), input);
  plan.enqueue(input, output);
  result = unload<Real>(session, job, output);
  if (all_finite<Real>(values) && job.has_finite_filters()) {
    outcome.error = error_of(job, values, result);
    outcome.passed = *outcome.error <= tolerance_of(job);
  }

  if (job.repeats > 0) {
    outcome.timing = {.seconds = time_plan(session, job, plan, input, output)};
    if (!job.stages.any()) time_fftw(job, values, *outcome.timing);
  }
  if (job.explain) outcome.pass_seconds = plan.pass_seconds(input, output);
  return outcome;
}

template double error_of(const Job&, const std::vector<float>&, const std::vector<float>&);
template double error_of(const Job&, const std::vector<double>&, const std::vector<double>&);
template Outcome run_job(const Session&, const Job&, const std::function<std::vector<float>()>&, std::vector<float>&);
template Outcome run_job(const Session&, const Job&, const std::function<std::vector<double>()>&, std::vector<double>&);

}  // namespace clfft::client::transform
