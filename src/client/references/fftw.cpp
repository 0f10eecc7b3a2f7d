#include "references/fftw.hpp"

#include <fftw3.h>

#include <array>
#include <mutex>
#include <vector>

#include "references/fftw_names.hpp"
#include "system/error.hpp"

namespace clfft::client {
namespace {

// Each precision has one planner, which is not re-entrant.
template <class Real>
std::mutex& planner_mutex() {
  static std::mutex mutex;
  return mutex;
}

template <class Real>
auto as_complex(Real* scalars) {
  return reinterpret_cast<decltype(FFTW(alloc_complex)(0))>(scalars);
}

template <class Real>
auto make_plan(const Problem& problem, Real* input, Real* output, unsigned flags) {
  // FFTW lists the slowest axis first. After the loop, `step` is the distance between transforms.
  std::vector<fftw_iodim64> axes;
  fftw_iodim64 step{.n = static_cast<std::ptrdiff_t>(problem.batch), .is = 1, .os = 1};
  for (const std::size_t length : problem.lengths) {
    const auto n = static_cast<std::ptrdiff_t>(length);
    const std::ptrdiff_t bins = axes.empty() ? n / 2 + 1 : n;
    axes.insert(axes.begin(), {.n = n, .is = step.is, .os = step.os});
    step.is *= problem.kind == Kind::c2r ? bins : n;
    step.os *= problem.kind == Kind::r2c ? bins : n;
  }
  const auto rank = static_cast<int>(axes.size());
  if (problem.kind == Kind::r2c) {
    return FFTW(plan_guru64_dft_r2c)(rank, axes.data(), 1, &step, input, as_complex(output), flags);
  }
  if (problem.kind == Kind::c2r) {
    return FFTW(plan_guru64_dft_c2r)(rank, axes.data(), 1, &step, as_complex(input), output, flags);
  }
  return FFTW(plan_guru64_dft)(rank, axes.data(), 1, &step, as_complex(input), as_complex(output),
                               problem.inverse ? FFTW_BACKWARD : FFTW_FORWARD, flags);
}

template <class Real>
using RawPlan = decltype(make_plan<Real>({}, nullptr, nullptr, 0));

}  // namespace

template <class Real>
FftwPlan<Real>::FftwPlan(const Problem& problem, Real* input, Real* output, const FftwOptions& options)
    : kind_(problem.kind) {
  std::unique_lock lock(planner_mutex<Real>());
  if (FFTW(init_threads)() == 0) throw Error("FFTW cannot start its threads");
  FFTW(plan_with_nthreads)(static_cast<int>(options.threads));
  FFTW(set_timelimit)(options.seconds);
  const unsigned flags = (options.measure ? FFTW_MEASURE : FFTW_ESTIMATE) | (options.unaligned ? FFTW_UNALIGNED : 0);
  const RawPlan<Real> plan = make_plan(problem, input, output, flags);
  lock.unlock();
  if (plan == nullptr) throw Error("FFTW has no plan for {}", shape_name(problem));
  plan_ = std::shared_ptr<void>(plan, [](RawPlan<Real> finished) {
    const std::scoped_lock relock(planner_mutex<Real>());
    FFTW(destroy_plan)(finished);
  });
}

template <class Real>
void FftwPlan<Real>::execute() const {
  FFTW(execute)(static_cast<RawPlan<Real>>(plan_.get()));
}

template <class Real>
void FftwPlan<Real>::execute(Real* input, Real* output) const {
  const auto plan = static_cast<RawPlan<Real>>(plan_.get());
  if (kind_ == Kind::r2c) return FFTW(execute_dft_r2c)(plan, input, as_complex(output));
  if (kind_ == Kind::c2r) return FFTW(execute_dft_c2r)(plan, as_complex(input), output);
  FFTW(execute_dft)(plan, as_complex(input), as_complex(output));
}

template <class Real>
void trig_transform_by_fftw(const Problem& problem, std::size_t kind, Real* values) {
  constexpr std::array kinds{FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01, FFTW_REDFT11,
                             FFTW_RODFT00, FFTW_RODFT10, FFTW_RODFT01, FFTW_RODFT11};
  std::vector<fftw_iodim64> axes;
  fftw_iodim64 step{.n = static_cast<std::ptrdiff_t>(problem.batch), .is = 1, .os = 1};
  for (const std::size_t length : problem.lengths) {
    axes.insert(axes.begin(), {.n = static_cast<std::ptrdiff_t>(length), .is = step.is, .os = step.os});
    step.os = step.is *= axes[0].n;
  }
  const std::vector each_kind(axes.size(), kinds.at(kind));
  const std::scoped_lock lock(planner_mutex<Real>());
  const RawPlan<Real> plan = FFTW(plan_guru64_r2r)(static_cast<int>(axes.size()), axes.data(), 1, &step, values, values,
                                                   each_kind.data(), FFTW_ESTIMATE);
  if (plan == nullptr) throw Error("FFTW has no plan for this cosine or sine transform");
  FFTW(execute)(plan);
  FFTW(destroy_plan)(plan);
}

template void trig_transform_by_fftw(const Problem&, std::size_t, double*);
template void trig_transform_by_fftw(const Problem&, std::size_t, long double*);
template class FftwPlan<float>;
template class FftwPlan<double>;
template class FftwPlan<long double>;

}  // namespace clfft::client
