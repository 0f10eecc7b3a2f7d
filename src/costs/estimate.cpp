#include <fmt/format.h>

#include <array>
#include <bit>
#include <fstream>
#include <functional>
#include <iostream>
#include <sstream>

#include "commands.hpp"
#include "fft/planner/cpu_cost.hpp"
#include "fft/planner/planner.hpp"
#include "records.hpp"

namespace clfft::costs {
namespace {

// One timed run, with all that can be worked out before the weights are known.
struct Run {
  std::shared_ptr<const fft::Schedule> schedule;
  fft::Mapping mapping;
  fft::Workload workload;
  std::vector<fft::GpuProfile> profiles;

  [[nodiscard]] double clocks(const fft::CpuWeights& weights) const {
    double sum = 0;
    for (const fft::Pass& pass : schedule->passes)
      for (const fft::Sweep& sweep : pass.sweeps) sum += cpu_cost(pass, sweep, mapping, workload, weights);
    return sum;
  }

  [[nodiscard]] double clocks(const fft::GpuWeights& weights) const {
    const fft::GpuCost model(mapping.device, workload, weights);
    if (schedule->is_joined()) return model.run(model.launch(profiles, schedule->recipe.lag), 1);
    double sum = 0;
    for (const fft::GpuProfile& profile : profiles) sum += model.launch({&profile, 1});
    return model.run(sum, profiles.size());
  }
};

void add_runs(std::vector<Run>& runs, const Record& record, const runtime::DeviceInfo& device) {
  const fft::Problem problem = problem_of(record.shape, record.times.back().first);
  const auto schedule = std::make_shared<const fft::Schedule>(fft::priced_schedule(record.recipe, problem, device));
  for (const auto& [batch, microseconds] : record.times) {
    Run& run = runs.emplace_back(
        Run{schedule, {device, problem.precision, record.recipe.lanes}, workload_of(problem, *schedule, batch), {}});
    if (device.is_cpu) continue;
    for (const fft::Pass& pass : schedule->passes)
      run.profiles.push_back(gpu_profile(pass.sweeps.front(), run.mapping, batch));
  }
}

template <class Weights>
void answer(const std::vector<Run>& runs) {
  for (std::string line; std::getline(std::cin, line);) {
    std::array<double, sizeof(Weights) / sizeof(double)> values{};
    std::istringstream words(line);
    for (double& value : values) words >> value;
    if (!words) throw std::invalid_argument(fmt::format("the model takes {} weights", values.size()));
    std::string estimates;
    for (const Run& run : runs)
      estimates += fmt::format("{} ", static_cast<float>(run.clocks(std::bit_cast<Weights>(values))));
    std::cout << estimates << '\n' << std::flush;
  }
}

}  // namespace

void estimate(const std::string& path) {
  std::ifstream file(path);
  std::string line;
  if (!std::getline(file, line) || line != heading)
    throw std::invalid_argument(fmt::format("{} does not begin with '{}'", path, heading));
  std::getline(file, line);
  const runtime::DeviceInfo device = device_from(line);
  std::vector<Run> runs;
  while (std::getline(file, line)) add_runs(runs, record_from(line), device);
  (device.is_cpu ? answer<fft::CpuWeights> : answer<fft::GpuWeights>)(runs);
}

}  // namespace clfft::costs
