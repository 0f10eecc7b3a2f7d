// FFTW on the host, threaded, with FFTW_MEASURE.
#include <fftw3.h>

#include <cstdlib>
#include <filesystem>
#include <type_traits>

#include "bench/workers/host_backend.hpp"
#include "bench/workers/host_transform.hpp"
#include "bench/workers/peer_pipelines.hpp"
#include "references/fftw_names.hpp"
#include "system/error.hpp"
#include "system/files.hpp"

namespace clfft::client::bench {
namespace {

// The file holds the wisdom of both precisions, each as FFTW exports it. FFTW ignores that of another build.
void load_wisdom(const std::string& path) {
  if (!std::filesystem::exists(path) || std::filesystem::is_empty(path)) return;
  const Json wisdom = Json::parse(read_file(path), nullptr, false);
  if (!wisdom.is_object() || wisdom.value("fftw_wisdom_format", 0) != 1) {
    throw Error("{} is not a wisdom file of clFFT-bench, and would be overwritten", path);
  }
  fftwf_import_wisdom_from_string(wisdom.value("f32", "").c_str());
  fftw_import_wisdom_from_string(wisdom.value("f64", "").c_str());
}

void save_wisdom(const std::string& path) {
  using Text = std::unique_ptr<char, void (*)(void*)>;
  const Json wisdom{{"fftw_wisdom_format", 1},
                    {"f32", Text(fftwf_export_wisdom_to_string(), std::free).get()},
                    {"f64", Text(fftw_export_wisdom_to_string(), std::free).get()}};
  write_atomically(path, {wisdom.dump()});
}

template <class Real>
Execute measured_plan(const Task& task, Real* input, Real* output, unsigned threads) {
  const Problem& problem = task.problem;
  const auto [from, to, in_place] = task.placement();
  const auto axis = [](auto... sizes) { return fftw_iodim64{static_cast<std::ptrdiff_t>(sizes)...}; };
  std::vector<fftw_iodim64> axes;  // The slowest first.
  for (std::size_t i = problem.lengths.size(); i-- > 0;)
    axes.push_back(axis(problem.lengths[i], from.strides[i], to.strides[i]));
  const fftw_iodim64 batch = axis(problem.batch, from.distance, to.distance);

  const auto complex = [](Real* scalars) { return reinterpret_cast<decltype(FFTW(alloc_complex)(0))>(scalars); };
  const auto plan_by = [&](auto planner, auto... operands) {
    return planner(static_cast<int>(axes.size()), axes.data(), 1, &batch, operands..., FFTW_MEASURE);
  };
  FFTW(plan_with_nthreads)(static_cast<int>(threads));
  auto* const made = [&] {
    if (problem.kind == Kind::r2c) return plan_by(FFTW(plan_guru64_dft_r2c), input, complex(output));
    if (problem.kind == Kind::c2r) return plan_by(FFTW(plan_guru64_dft_c2r), complex(input), output);
    return plan_by(FFTW(plan_guru64_dft), complex(input), complex(output),
                   problem.inverse ? FFTW_BACKWARD : FFTW_FORWARD);
  }();
  if (made == nullptr) throw Error("FFTW has no plan for {}", shape_name(problem));
  return [plan = std::shared_ptr<std::remove_pointer_t<decltype(made)>>(made, FFTW(destroy_plan))] {
    FFTW(execute)(plan.get());
  };
}

class FftwBackend : public HostBackend {
 public:
  explicit FftwBackend(Settings settings) : settings_(std::move(settings)) {
    // Wisdom names the threaded solvers, so they must be known first.
    fftwf_init_threads();
    fftw_init_threads();
    if (settings_.wisdom.empty()) return;
    load_wisdom(settings_.wisdom);
    save_wisdom(settings_.wisdom);  // Finds out now if it cannot be written.
  }

  [[nodiscard]] std::string version() const override {
    // Each precision is a library of its own, whose version lists the vector instructions that it was built for.
    return fmt::format("{}, FFTW_MEASURE, {} threads; in single precision {}", +fftw_version, settings_.threads,
                       +fftwf_version);
  }

  std::unique_ptr<Transform> plan(const Task& task, const Arrays& input, const Arrays& output) override {
    auto transform = std::make_unique<HostTransform>(task, input, settings_.threads, [&](unsigned threads) {
      return with_precision(task.problem, [&]<class Real>(Real) {
        return measured_plan(task, pointer_to<Real>(input.planes[0]), pointer_to<Real>(output.planes[0]), threads);
      });
    });
    if (!settings_.wisdom.empty()) save_wisdom(settings_.wisdom);
    return transform;
  }

  std::unique_ptr<Routine> plan_operation(Operation& operation) override {
    std::unique_ptr<Routine> routine = fftw_pipeline(operation, *this, settings_.threads);
    if (!settings_.wisdom.empty()) save_wisdom(settings_.wisdom);
    return routine;
  }

 private:
  Settings settings_;
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<FftwBackend>(settings); }

}  // namespace clfft::client::bench
