// FFTW on the host, threaded, with FFTW_MEASURE.
#include "references/fftw.hpp"

#include <fftw3.h>

#include <cstdlib>
#include <filesystem>

#include "bench/workers/call.hpp"
#include "bench/workers/host_backend.hpp"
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
    return fmt::format("{}, FFTW_MEASURE, {} threads", +fftw_version, settings_.threads);
  }

  std::unique_ptr<Transform> plan(const Task& task, const Arrays& input, const Arrays& output) override {
    auto transform = with_precision(task.problem, [&]<class Real>(Real) {
      const FftwPlan<Real> made(task.problem, pointer_to<Real>(input.planes[0]), pointer_to<Real>(output.planes[0]),
                                {.threads = settings_.threads, .measure = true});
      return std::make_unique<Call>([made] { made.execute(); }, task.problem.kind == Kind::c2r);
    });
    if (!settings_.wisdom.empty()) save_wisdom(settings_.wisdom);
    return transform;
  }

 private:
  Settings settings_;
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<FftwBackend>(settings); }

}  // namespace clfft::client::bench
