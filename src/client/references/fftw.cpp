#include "references/fftw.hpp"

#include <fftw3.h>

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
  using Pointer = decltype(FFTW(alloc_complex)(0));
  const auto complex = [](Real* scalars) { return reinterpret_cast<Pointer>(scalars); };
  if (problem.kind == Kind::r2c) {
    return FFTW(plan_guru64_dft_r2c)(rank, axes.data(), 1, &step, input, complex(output), flags);
  }
  if (problem.kind == Kind::c2r) {
    return FFTW(plan_guru64_dft_c2r)(rank, axes.data(), 1, &step, complex(input), output, flags);
  }
  return FFTW(plan_guru64_dft)(rank, axes.data(), 1, &step, complex(input), complex(output),
                               problem.inverse ? FFTW_BACKWARD : FFTW_FORWARD, flags);
}

template <class Real>
using RawPlan = decltype(make_plan<Real>({}, nullptr, nullptr, 0));

}  // namespace

template <class Real>
FftwPlan<Real>::FftwPlan(const Problem& problem, Real* input, Real* output, const FftwOptions& options) {
  std::unique_lock lock(planner_mutex<Real>());
  if (FFTW(init_threads)() == 0) throw Error("FFTW cannot start its threads");
  FFTW(plan_with_nthreads)(static_cast<int>(options.threads));
  FFTW(set_timelimit)(options.seconds);
  const RawPlan<Real> plan = make_plan(problem, input, output, options.measure ? FFTW_MEASURE : FFTW_ESTIMATE);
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

template class FftwPlan<float>;
template class FftwPlan<double>;
template class FftwPlan<long double>;

}  // namespace clfft::client
