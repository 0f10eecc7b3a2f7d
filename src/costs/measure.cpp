#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>
#include <system_error>

#include "api/contexts.hpp"
#include "commands.hpp"
#include "fft/baked_transform.hpp"
#include "fft/planner/planner.hpp"
#include "records.hpp"
#include "runtime/bake.hpp"
#include "runtime/cuda/stream.hpp"
#include "runtime/opencl/chain.hpp"
#include "runtime/opencl/device.hpp"

namespace clfft::costs {
namespace {

constexpr int recipes_for_each_batch = 3;
constexpr std::size_t depth = 16;  // of each option's recipes, from which one is drawn

class Laboratory {
 public:
  Laboratory(const std::string& device_name, const std::string& lock_path)
      : lock_(open(lock_path.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600)) {
    if (lock_ < 0) throw std::system_error(errno, std::generic_category(), lock_path);
    if (device_name == "cuda") {
      const auto cuda = std::make_shared<runtime::cuda::CudaContext>(0, nullptr);
      context_ = cuda;
      queue_ = std::make_unique<runtime::cuda::Stream>(*cuda, nullptr);
    } else {
      const cl::Context opencl(runtime::all_devices().at(std::stoul(device_name)));
      context_ = api::context_of(opencl());
      commands_ = cl::CommandQueue(opencl);
      queue_ = std::make_unique<runtime::Chain>(commands_);
    }
    device = queue_->device();
    for (runtime::Buffer& buffer : buffers_) queue_->fill(buffer = context_->allocate(room()), 0x3c);
    queue_->finish();
  }

  // The bytes of a side: several times a GPU's cache, so that the largest batch streams.
  [[nodiscard]] Count room() const { return std::max<Count>(device.is_cpu ? 0 : 5 * device.cache_bytes, 64 << 20); }

  // The batches are in rising order. A CPU shares its host, whose load changes by the second, so there the recipes take
  // turns, and the median counts.
  std::vector<Record> timed(const std::string& shape, const std::vector<fft::Recipe>& recipes,
                            const std::vector<Count>& batches) {
    const fft::Problem problem = problem_of(shape, batches.back());
    const int rounds = device.is_cpu ? 5 : 1;
    std::vector<Trial> trials;
    for (const fft::Recipe& recipe : recipes) try {
        auto baked = fft::baked_transform(problem, fft::follow(recipe, problem, device), device);
        trials.push_back({recipe, std::make_unique<runtime::Executable>(std::move(baked), *context_, *queue_, device),
                          std::vector<std::vector<double>>(batches.size())});
      } catch (const runtime::TooLarge&) {  // NOLINT(bugprone-empty-catch): a bake would not keep this recipe either
      }

    const std::array sides{buffers_[0], buffers_[problem.in_place ? 0 : 1]};
    flock(lock_, LOCK_EX);
    for (std::size_t i = 0; i < batches.size(); ++i)
      for (int round = 0; round < rounds; ++round)
        for (Trial& trial : trials)
          trial.seconds[i].push_back(runtime::seconds_of_run(
              *trial.executable, *queue_, {.buffers = sides, .settings = {}, .alpha = 1, .batch = batches[i]}));
    std::vector<Record> records;
    for (Trial& trial : std::exchange(trials, {})) {
      Record& record = records.emplace_back(Record{shape, trial.recipe, {}});
      for (std::size_t i = 0; i < batches.size(); ++i) {
        std::ranges::sort(trial.seconds[i]);
        record.times.emplace_back(batches[i], 1e6 * trial.seconds[i][rounds / 2]);
      }
    }
    flock(lock_, LOCK_UN);
    return records;
  }

  runtime::DeviceInfo device;

 private:
  struct Trial {
    fft::Recipe recipe;
    std::unique_ptr<runtime::Executable> executable;
    std::vector<std::vector<double>> seconds;  // of each batch, in each round
  };

  int lock_;
  runtime::ContextPointer context_;
  cl::CommandQueue commands_;
  std::unique_ptr<runtime::Queue> queue_;
  std::array<runtime::Buffer, 2> buffers_;
};

// From as many items as there is room for, down by factors of four.
std::vector<Count> batches_of(const std::string& shape, Count room, std::mt19937& random) {
  const fft::Problem problem = problem_of(shape, 2);
  const fft::Axis& items = problem.batch_axes.back();
  const Count item_bytes = std::max(items.in.stride * element_bytes(problem.in, problem.precision),
                                    items.out.stride * element_bytes(problem.out, problem.precision));
  std::vector<Count> batches;
  for (Count batch = room / item_bytes; batch > 0 && batches.size() < 6;) {
    batches.insert(batches.begin(), batch);
    batch = batch == 1 ? 0 : std::max<Count>(batch * 10 / std::uniform_int_distribution<Count>(30, 50)(random), 1);
  }
  return batches;
}

// Mostly among the first, whose order matters most.
template <class T>
const T& one_of(const std::vector<T>& ranked, std::mt19937& random) {
  return ranked[static_cast<std::size_t>(std::pow(std::uniform_real_distribution(0.0, 0.999)(random), 2.5) *
                                         static_cast<double>(ranked.size()))];
}

// From half to twice as much.
Count around(Count lag, std::mt19937& random) {
  return std::llround(static_cast<double>(lag) * std::exp2(std::uniform_real_distribution(-1.0, 1.0)(random)));
}

}  // namespace

void measure(const std::string& device_name, const std::string& lock_path) {
  Laboratory laboratory(device_name, lock_path);
  std::cout << heading << '\n' << to_line(laboratory.device) << '\n' << std::flush;
  for (std::string shape; std::getline(std::cin, shape);) {
    std::seed_seq seed(shape.begin(), shape.end());
    std::mt19937 random(seed);
    const std::vector<Count> batches = batches_of(shape, laboratory.room(), random);
    std::vector<fft::Recipe> tried;
    for (const Count batch : batches) {
      const std::vector<fft::Option> options = fft::options(problem_of(shape, batch), laboratory.device, batch, depth);
      for (int i = 0; i < recipes_for_each_batch; ++i) {
        fft::Recipe recipe = i == 0 ? options.front().recipes.front() : one_of(one_of(options, random).recipes, random);
        if (i > 0 && recipe.lag > 0) recipe.lag = around(recipe.lag, random);
        if (std::ranges::find(tried, recipe) == tried.end()) tried.push_back(recipe);
      }
    }
    for (const Record& record : laboratory.timed(shape, tried, batches)) std::cout << to_line(record) << '\n';
    std::cout << std::flush;
  }
}

}  // namespace clfft::costs
