#include "runtime/bake.hpp"

#include <algorithm>
#include <chrono>

namespace clfft::runtime {
namespace {

// Times an operator's candidates on a queue and buffers of its own.
class Stopwatch {
 public:
  Stopwatch(const Operator& what, const Context& context, const Queue& queue)
      : context_(context), queue_(queue.side_queue(false)), batch_(what.batch()) {
    const std::vector<Need> needs = what.needs();
    std::vector<Count> bytes(needs.size());
    for (std::size_t i = 0; i < needs.size(); ++i) {
      Count& shared = bytes[needs[i].same_as < 0 ? i : needs[i].same_as];
      shared = std::max(shared, needs[i].elements_for(batch_) * needs[i].element_bytes);
    }
    for (std::size_t i = 0; i < needs.size(); ++i)
      buffers_.push_back(needs[i].same_as < 0 ? filled(bytes[i]) : buffers_[needs[i].same_as]);
  }

  double seconds_of(std::unique_ptr<Baked> baked, const DeviceInfo& device) try {
    Executable executable(std::move(baked), context_, *queue_, device);
    executable.skip_preparation(*queue_, ordinary);
    return seconds_of_run(executable, *queue_, {.buffers = buffers_, .settings = {}, .alpha = 1, .batch = batch_});
  } catch (const TooLarge&) {
    return std::numeric_limits<double>::infinity();
  }

 private:
  static constexpr std::uint8_t ordinary = 0x3c;  // repeated, a number of ordinary size in any precision

  Buffer filled(Count bytes) {
    Buffer buffer = context_.allocate(bytes);
    queue_->fill(buffer, ordinary);
    return buffer;
  }

  const Context& context_;
  std::unique_ptr<Queue> queue_;
  Count batch_;
  std::vector<Buffer> buffers_;
};

// A first excess of local memory is most likely the compiler's few bytes. A refusal that names no cause is blamed on
// local memory, and from the second one on also on the registers of a large group.
void shrink(DeviceInfo& device, TooLarge::Excess excess, bool again) {
  if (excess.group_limit > 0) {
    device.max_group_size = std::min(device.max_group_size, excess.group_limit);
    return;
  }
  const bool unexplained = excess.local_bytes == 0;
  const Count cut =
      std::max(base::round_up(excess.local_bytes, 256), again || unexplained ? device.local_bytes / 4 : 0);
  device.local_bytes = std::max(device.local_bytes - cut, device.local_bytes / 8);
  if (again && unexplained) device.max_group_size = base::ceil_div(device.max_group_size, 2);
}

}  // namespace

// The first run is slowed by whatever the driver put off. Short ones are timed back to back, because the wait for one
// would take longer than it does.
double seconds_of_run(Executable& executable, Queue& queue, const Operands& operands) {
  const auto seconds_of_each = [&](int runs) {
    const auto start = std::chrono::steady_clock::now();
    for (int run = 0; run < runs; ++run) executable.enqueue(queue, operands);
    queue.finish();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / runs;
  };
  constexpr double sample_seconds = 1e-3, most_runs = 64;
  seconds_of_each(1);
  double least = seconds_of_each(1);
  const auto runs = static_cast<int>(std::clamp(sample_seconds / least, 1.0, most_runs));
  for (int sample = 0; sample < 3; ++sample) least = std::min(least, seconds_of_each(runs));
  return least;
}

std::unique_ptr<Executable> baked_to_fit(const Operator& what, Target target, const Context& context,
                                         const Queue& queue, const std::string& dump_path) {
  constexpr int most_attempts = 8;
  std::optional<Stopwatch> stopwatch;
  target.seconds_of = [&](std::unique_ptr<Baked> candidate) {
    if (!stopwatch) stopwatch.emplace(what, context, queue);
    return stopwatch->seconds_of(std::move(candidate), target.device);
  };
  for (int attempt = 1;; ++attempt) {
    std::unique_ptr<Baked> baked = what.bake(target);
    stopwatch.reset();
    check_scratch(what.name(), "", baked->program.scratch_bytes / what.batch(), target.device);
    try {
      return std::make_unique<Executable>(std::move(baked), context, queue, target.device, dump_path);
    } catch (const TooLarge& refusal) {
      if (attempt == most_attempts) throw;
      shrink(target.device, refusal.excess, attempt > 1);
    }
  }
}

}  // namespace clfft::runtime
