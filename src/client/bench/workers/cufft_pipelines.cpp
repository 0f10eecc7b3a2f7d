// The pipelines as cuFFT with the fewest plain kernels that do the rest. Each step takes the whole array.
#include <functional>
#include <utility>

#include "bench/workers/cuda_backend.hpp"
#include "bench/workers/cuda_steps.hpp"
#include "bench/workers/cufft_plan.hpp"
#include "bench/workers/fastest.hpp"
#include "bench/workers/peer_pipelines.hpp"

namespace clfft::client::bench {
namespace {

// Owns the arrays and plans that its launch uses.
template <class Real>
class CudaRoutine : public Routine {
 public:
  Real* array(std::size_t scalars) {
    return pointer_to<Real>(arrays_.emplace_back(std::make_shared<CudaMemory>(scalars * sizeof(Real))));
  }
  Real* table(const std::vector<double>& values) {
    const std::vector<Real> narrow = narrowed<Real>(values);
    Real* const place = array(narrow.size());
    arrays_.back()->write(0, std::as_bytes(std::span(narrow)));
    return place;
  }
  template <class... Arguments>
  const CufftPlan* plan(const Arguments&... arguments) {
    return plans_.emplace_back(std::make_unique<CufftPlan>(arguments...)).get();
  }

  void launch() override {
    steps();
    check_cuda(cudaGetLastError());
  }

  // This comes between the timed launches and the check.
  Json facts() override {
    if (renew_input) {
      renew_input();
      launch();
    }
    return known;
  }

  std::function<void()> steps, renew_input;
  Json known = Json::object();

 private:
  std::vector<Array> arrays_;
  std::vector<std::unique_ptr<CufftPlan>> plans_;
};

template <class Real>
void copy_on_device(Real* to, const Real* from, std::size_t scalars) {
  check_cuda(cudaMemcpy(to, from, scalars * sizeof(Real), cudaMemcpyDeviceToDevice));
}

// Gives the array into which the returned steps put the frames' spectra.
template <class Real>
auto analysis(CudaRoutine<Real>& routine, const Framed& job, bool without_mean) {
  Real* const spectra = routine.array(2 * job.frames * job.bins());
  return std::pair(
      spectra, [&job, without_mean, spectra, frames = routine.array(job.frames * job.length),
                window = routine.table(job.window()), plan = routine.plan(job.transforms(Kind::r2c, job.frames))] {
        const Real* const signal = pointer_to<Real>(job.input);
        if (without_mean) {
          CudaSteps<Real>::cut_detrended_frames(frames, signal, window, job.length, job.hop, job.frames);
        } else {
          CudaSteps<Real>::cut_frames(frames, signal, window, job.length, job.hop, job.frames * job.length);
        }
        plan->execute(frames, spectra);
      });
}

template <class Real>
void add_steps(CudaRoutine<Real>& routine, const Spectrogram& job) {
  routine.steps = [&job, front = analysis(routine, job, false)] {
    front.second();
    CudaSteps<Real>::power(pointer_to<Real>(job.output), front.first, job.output_scalars);
  };
}

template <class Real>
void add_steps(CudaRoutine<Real>& routine, const Welch& job) {
  routine.steps = [&job, front = analysis(routine, job, job.without_mean),
                   partial = routine.array(CudaSteps<Real>::partial_rows * job.bins())] {
    front.second();
    CudaSteps<Real>::sum_power(pointer_to<Real>(job.output), partial, front.first, job.bins(), job.frames);
  };
}

// cuFFT may overwrite the spectra. It is not charged for keeping them: the timed launches work on whatever is left.
template <class Real>
void add_steps(CudaRoutine<Real>& routine, const Resynthesis& job) {
  Real* const spectra = routine.array(job.input_scalars);
  routine.renew_input = [&job, spectra] { copy_on_device(spectra, pointer_to<Real>(job.input), job.input_scalars); };
  routine.renew_input();
  routine.steps = [&job, spectra, frames = routine.array(job.frames * job.length), window = routine.table(job.window()),
                   plan = routine.plan(job.transforms(Kind::c2r, job.frames))] {
    plan->execute(spectra, frames);
    CudaSteps<Real>::overlap_add(pointer_to<Real>(job.output), frames, window, job.length, job.hop, job.frames,
                                 job.lead(), job.output_scalars, 1 / static_cast<Real>(job.length));
  };
}

template <class Real>
void add_steps(CudaRoutine<Real>& routine, const Channeliser& job) {
  routine.steps = [&job, weights = routine.table(job.weights()), plan = routine.plan(job.transforms(job.frames))] {
    Real* const frames = pointer_to<Real>(job.output);
    CudaSteps<Real>::sum_taps(frames, pointer_to<std::int8_t>(job.input), weights, job.channels, job.taps, job.frames);
    plan->execute(frames, frames);
  };
}

// cuFFT reads the overlapping blocks where they lie. It is given the signal with zeros around it, at no charge.
template <class Real>
void add_steps(CudaRoutine<Real>& routine, const LongFilter& job, std::size_t block) {
  const std::size_t step = block - job.overlap(), count = job.blocks(block);
  const std::size_t padded_scalars = 2 * (count * step + job.overlap());
  Real* const padded = routine.array(padded_scalars);
  check_cuda(cudaMemset(padded, 0, padded_scalars * sizeof(Real)));
  copy_on_device(padded + 2 * job.overlap(), pointer_to<Real>(job.input), job.input_scalars);
  const Problem problem = job.transforms(block, count);
  Placement overlapping = packed(problem);
  overlapping.input.distance = step;
  routine.known["block"] = block;
  routine.steps = [=, &job, blocks = routine.array(2 * count * block), spectrum = routine.table(job.spectrum(0, block)),
                   forward = routine.plan(problem, overlapping), backward = routine.plan(problem)] {
    forward->execute(padded, blocks);
    CudaSteps<Real>::multiply(blocks, spectrum, block, count * block);
    backward->execute(blocks, blocks, CUFFT_INVERSE);
    CudaSteps<Real>::cut_frames(pointer_to<Real>(job.output), blocks + 2 * job.overlap(), nullptr, 2 * step, 2 * block,
                                job.output_scalars);
  };
}

template <class Real>
void add_steps(CudaRoutine<Real>& routine, const FilterBank& job) {
  routine.steps = [&job, spectra = routine.table(job.spectra()),
                   plan = routine.plan(job.transforms(job.length, job.rows))] {
    Real* const rows = pointer_to<Real>(job.output);
    plan->execute(job.input->handle(), rows);
    CudaSteps<Real>::multiply(rows, spectra, job.filters * job.length, job.rows * job.length);
    plan->execute(rows, rows, CUFFT_INVERSE);
  };
}

}  // namespace

std::unique_ptr<Routine> cufft_pipeline(const Operation& operation, Backend& backend) {
  return plan_pipeline(operation, [&]<class Job, class Real>(const Job& job, Real) {
    const auto make = [&](auto... block) -> std::unique_ptr<Routine> {
      auto routine = std::make_unique<CudaRoutine<Real>>();
      add_steps(*routine, job, block...);
      return routine;
    };
    if constexpr (std::is_same_v<Job, LongFilter>) {
      return fastest_of(job.block_lengths(), backend, make);
    } else {
      return make();
    }
  });
}

}  // namespace clfft::client::bench
