#include "fft/tuning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <map>
#include <mutex>

#include "fft/executable.hpp"
#include "fft/planner/planner.hpp"
#include "runtime/immortal.hpp"
#include "runtime/store.hpp"

namespace clfft::fft {
namespace {

constexpr std::string_view shelf = "tuning";
constexpr std::size_t candidate_count = 10;
constexpr int timed_runs = 5;

struct Winners {
  std::mutex mutex;
  std::map<std::string, Recipe> by_key;
};

// All that a recipe's meaning and merit depend on. It is part of the stored format.
std::string key_of(const Problem& problem, const runtime::Device& device) {
  const runtime::DeviceInfo& info = device.info;
  std::string key = fmt::format("{}\ndevice {:d} {} {} {}\nproblem {} {} {:d} {:d}", runtime::identity(device.handle),
                                info.is_cpu, info.max_group_size, info.local_bytes + info.local_reserve,
                                info.vector_bytes, fmt::underlying(problem.kind), fmt::underlying(problem.precision),
                                problem.in_place, problem.avoid_scratch);
  for (const Side* side : {&problem.in, &problem.out})
    key += fmt::format("\nside {} {:d} {}", fmt::underlying(side->layout), side->half,
                       side->callback ? side->callback->local_bytes : -1);
  std::vector<Axis> axes = all_axes(problem);
  const Axis batch = axes.back();
  axes.pop_back();
  for (const Axis& axis : axes) {
    key += fmt::format("\naxis {} {} {}", axis.length, fmt::underlying(axis.trig), axis.filter_length);
    for (const Placement& side : {axis.in, axis.out})
      key += fmt::format(" {} {} {}", side.stride, side.window.first, side.window.count);
  }
  return key + fmt::format("\nrank {} distances {} {}", problem.axes.size(), batch.in.stride, batch.out.stride);
}

// Buffers for a problem, holding ordinary numbers in any precision.
class Bench {
 public:
  Bench(const Problem& problem, const runtime::Device& device)
      : context_(device.context), queue_(device.context, device.handle) {
    operands_.batch = problem.batch_axes.back().length;
    const Count in = span(problem, &Axis::in, operands_.batch) * element_bytes(problem.in, problem.precision);
    const Count out = span(problem, &Axis::out, operands_.batch) * element_bytes(problem.out, problem.precision);
    operands_.in = planes(problem.in, problem.in_place ? std::max(in, out) : in);
    operands_.out = problem.in_place ? operands_.in : planes(problem.out, out);
    Count filter_bytes = 2 * scalar_bytes(problem.precision);
    for (const Axis& axis : problem.axes) filter_bytes *= axis.filter_length;
    operands_.filter = filled(filter_bytes);
  }

  double seconds(Executable& executable) {
    if (executable.scratch_bytes() > 0) operands_.scratch = filled(executable.scratch_bytes());
    double least = std::numeric_limits<double>::infinity();
    for (int run = 0; run <= timed_runs; ++run) {  // the first is slowed by whatever the driver put off
      const auto start = std::chrono::steady_clock::now();
      runtime::Chain chain(queue_, {}, runtime::Chain::Events::none);
      executable.enqueue(chain, operands_);
      queue_.finish();
      least = std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return least;
  }

 private:
  runtime::BufferAt filled(Count bytes) {
    const cl::Buffer buffer(context_, CL_MEM_READ_WRITE, bytes);
    queue_.enqueueFillBuffer(buffer, cl_uchar{0x3c}, 0, bytes);
    return {buffer, 0};
  }

  std::array<runtime::BufferAt, 2> planes(const Side& side, Count bytes) {
    return {filled(bytes), side.layout == Layout::planar ? filled(bytes) : runtime::BufferAt()};
  }

  cl::Context context_;
  cl::CommandQueue queue_;
  Operands operands_;
};

}  // namespace

std::optional<Recipe> remembered_recipe(const Problem& problem, const runtime::Device& device) {
  const std::string key = key_of(problem, device);
  auto& [mutex, by_key] = runtime::immortal<Winners>();
  if (const std::scoped_lock lock(mutex); by_key.contains(key)) return by_key.at(key);
  const std::optional<std::string> text = runtime::store::find(shelf, key);
  return text ? recipe_from_text(*text) : std::nullopt;
}

Recipe measured_recipe(const Problem& problem, const runtime::Device& device) {
  // The schedules make room for the callbacks, and the kernels leave them out.
  const Problem plain = without_callbacks(problem);
  Bench bench(plain, device);
  const std::vector<Recipe> recipes = candidates(problem, device.info, candidate_count);
  std::vector<double> seconds;
  for (const Recipe& recipe : recipes) {
    Executable executable(plain, follow(recipe, problem, device.info), device);
    seconds.push_back(executable.tighter_limits(device) ? std::numeric_limits<double>::infinity()
                                                        : bench.seconds(executable));
  }
  const Recipe& winner = recipes[std::ranges::min_element(seconds) - seconds.begin()];

  const std::string key = key_of(problem, device);
  runtime::store::keep(shelf, key, to_text(winner));
  auto& [mutex, by_key] = runtime::immortal<Winners>();
  const std::scoped_lock lock(mutex);
  return by_key[key] = winner;
}

}  // namespace clfft::fft
