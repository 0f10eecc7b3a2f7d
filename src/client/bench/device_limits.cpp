#include "bench/device_limits.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <nlohmann/json.hpp>
#include <numeric>

#include "plans/plan.hpp"
#include "problems/noise.hpp"
#include "references/reference.hpp"
#include "system/error.hpp"
#include "system/sizes.hpp"
#include "system/timing.hpp"

namespace clfft::client::bench {
namespace {

constexpr cl_uint table_size = 1024;

constexpr const char* kernels = R"(
#define COPY(T) \
  __kernel void copy_##T(__global const T* from, __global T* to) { to[get_global_id(0)] = from[get_global_id(0)]; }
typedef float float1;
COPY(float1) COPY(float2) COPY(float4) COPY(float8) COPY(float16)

// All work-items read the same entry at once. The factor keeps the sum from being shared among them.
#define SUM(entries)                                                                  \
  const uint factor = get_global_id(0);                                               \
  uint sum = 0;                                                                       \
  for (uint i = 0; i < reads; i += 8) {                                               \
    for (uint j = 0; j < 8; ++j) sum = sum * factor + entries[i % TABLE_SIZE + j];    \
  }                                                                                   \
  sums[get_global_id(0)] = sum;

__kernel void broadcast_global(__global const uint* restrict table, __global uint* restrict sums, uint reads) {
  SUM(table)
}

__kernel void broadcast_local(__global const uint* restrict table, __global uint* restrict sums, uint reads) {
  __local uint staged[TABLE_SIZE];
  for (uint i = get_local_id(0); i < TABLE_SIZE; i += get_local_size(0)) staged[i] = table[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  SUM(staged)
}

__kernel void empty(void) {}
)";

void require(bool right, const char* what) {
  if (!right) throw Error("the device gave a wrong result in {}", what);
}

class Probe {
 public:
  Probe(const Device& device, std::size_t rounds)
      : session_(device),
        rounds_(rounds),
        context_(session_.context(), true),
        queue_(session_.queue(), true),
        program_(built(fmt::format("#define TABLE_SIZE {}\n{}", table_size, kernels), context_, device.handle)),
        group_(std::min<std::size_t>(256, std::bit_floor(device.handle.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()))) {}

  [[nodiscard]] nlohmann::json copies(std::size_t bytes) const {
    const std::vector<float> values = noise<float>(0, bytes / sizeof(float));
    const Buffer from = session_.upload(values);
    const Buffer to = session_.allocate(bytes);
    nlohmann::json rates;
    for (const std::size_t width : {1, 2, 4, 8, 16}) {
      cl::Kernel kernel(program_, fmt::format("copy_float{}", width).c_str());
      kernel.setArg(0, cl::Buffer(from(), true));
      kernel.setArg(1, cl::Buffer(to(), true));
      session_.poison(to);
      const double rate = 2 * static_cast<double>(bytes) / time(4, [&] { launch(kernel, values.size() / width); });
      require(session_.read<float>(to) == values, "a copy");
      fmt::print("  copy, {:>2} floats a work-item:      {:9.1f} GB/s read and written\n", width, rate / 1e9);
      rates[std::to_string(width)] = rate;
    }
    return rates;
  }

  [[nodiscard]] nlohmann::json broadcasts() const {
    constexpr cl_uint reads = 8 * table_size;
    const std::size_t items = 16 * group_ * session_.device.handle.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
    std::vector<cl_uint> table(table_size);
    std::iota(table.begin(), table.end(), 1);
    cl_uint last_sum = 0;
    for (cl_uint i = 0; i < reads; ++i) last_sum = last_sum * static_cast<cl_uint>(items - 1) + table[i % table_size];

    const Buffer entries = session_.upload(table);
    const Buffer sums = session_.allocate(items * sizeof(cl_uint));
    nlohmann::json rates;
    for (const std::string memory : {"global", "local"}) {
      cl::Kernel kernel(program_, ("broadcast_" + memory).c_str());
      kernel.setArg(0, cl::Buffer(entries(), true));
      kernel.setArg(1, cl::Buffer(sums(), true));
      kernel.setArg(2, reads);
      session_.poison(sums);
      const double rate = static_cast<double>(items * reads) / time(1, [&] { launch(kernel, items); });
      require(session_.read<cl_uint>(sums).back() == last_sum, "broadcast reads");
      fmt::print("  {:<34}{:9.1f} G reads/s\n", "broadcast from " + memory + " memory:", rate / 1e9);
      rates[memory] = rate;
    }
    return rates;
  }

  [[nodiscard]] nlohmann::json transfers(std::size_t bytes) const {
    const std::vector<float> values = noise<float>(0, bytes / sizeof(float));
    const Buffer memory_on_device = session_.allocate(bytes);
    const cl::Buffer buffer(memory_on_device(), true);
    nlohmann::json rates;
    const auto measure = [&](const std::string& memory, float* host) {
      std::ranges::copy(values, host);
      session_.poison(memory_on_device);
      const double in = time(1, [&] { queue_.enqueueWriteBuffer(buffer, CL_FALSE, 0, bytes, host); });
      std::fill_n(host, values.size(), 0.0F);
      const double out = time(1, [&] { queue_.enqueueReadBuffer(buffer, CL_FALSE, 0, bytes, host); });
      require(std::equal(values.begin(), values.end(), host), "a transfer");
      const auto size = static_cast<double>(bytes);
      fmt::print("  {:<34}{:9.1f} GB/s to the device, {:.1f} GB/s back\n", memory + " host memory:", size / in / 1e9,
                 size / out / 1e9);
      rates[memory] = {{"to_device", size / in}, {"to_host", size / out}};
    };
    measure("pageable", std::vector<float>(values.size()).data());
    const cl::Buffer pinned(context_, CL_MEM_ALLOC_HOST_PTR, bytes);
    void* const mapped = queue_.enqueueMapBuffer(pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
    measure("pinned", static_cast<float*>(mapped));
    queue_.enqueueUnmapMemObject(pinned, mapped);
    queue_.finish();
    return rates;
  }

  [[nodiscard]] nlohmann::json latencies() const {
    const cl::Kernel empty(program_, "empty");
    const Setup setup;
    const Problem problem{.lengths = {1024}};
    const std::vector<float> values = random_input<float>(problem);
    const Buffers input{session_.upload(values)};
    const Buffers output{session_.allocate(values.size() * sizeof(float))};
    session_.poison(output[0]);
    Plan plan(session_, problem, packed(problem));
    plan.bake(false);

    struct Contender {
      const char *key, *what;
      std::function<void()> enqueue;
      std::vector<double> queued, awaited;
    };
    const auto launch_empty = [&] { queue_.enqueueNDRangeKernel(empty, cl::NullRange, 1, 1); };
    std::array<Contender, 2> contenders{
        {{"empty_kernel", "empty kernel:", launch_empty, {}, {}},
         {"transform_1024", "one 1024-point transform:", [&] { plan.enqueue(input, output); }, {}, {}}}};
    // They take turns, since a host's speed drifts by more than they differ.
    for (int turn = 0; turn < 5; ++turn) {
      for (Contender& contender : contenders) {
        contender.queued.push_back(time(500, contender.enqueue));
        contender.awaited.push_back(time(100, [&] {
          contender.enqueue();
          queue_.finish();
        }));
      }
    }
    nlohmann::json seconds;
    for (const Contender& contender : contenders) {
      const double queued = median(contender.queued), awaited = median(contender.awaited);
      fmt::print("  {:<34}{:9.2f} us back to back, {:.2f} us with a wait\n", contender.what, queued * 1e6,
                 awaited * 1e6);
      seconds[contender.key] = {{"back_to_back", queued}, {"with_wait", awaited}};
    }
    require(relative_error(session_.read<float>(output[0]), reference(problem, widen(values))) <= tolerance(problem),
            "a transform");

    const auto ratio = [&](const char* key) {
      return seconds["transform_1024"][key].get<double>() / seconds["empty_kernel"][key].get<double>();
    };
    seconds["transform_1024"]["passes"] = plan.passes();
    fmt::print("  {:<34}{:9.2f} times back to back, {:.2f} times with a wait; launches: {}\n",
               "transform over empty kernel:", ratio("back_to_back"), ratio("with_wait"), plan.passes());
    return seconds;
  }

 private:
  void launch(const cl::Kernel& kernel, std::size_t items) const {
    queue_.enqueueNDRangeKernel(kernel, cl::NullRange, items, group_);
  }

  // The median time of a launch, after a round to warm up.
  template <class Enqueue>
  [[nodiscard]] double time(std::size_t launches, const Enqueue& enqueue) const {
    std::vector<double> samples(rounds_ + 1);
    for (double& sample : samples) sample = seconds_per_launch(launches, enqueue, [&] { queue_.finish(); });
    return median({samples.begin() + 1, samples.end()});
  }

  Session session_;
  std::size_t rounds_;
  cl::Context context_;
  cl::CommandQueue queue_;
  cl::Program program_;
  std::size_t group_;
};

}  // namespace

nlohmann::json measure_device_limits(const Device& device, std::size_t bytes, std::size_t rounds) {
  const Probe probe(device, rounds);
  fmt::print("\nLimits of the device\n");
  return {{"copy_bytes_per_second", probe.copies(bytes)},
          {"broadcast_reads_per_second", probe.broadcasts()},
          {"transfer_bytes_per_second", probe.transfers(std::min(bytes, 64 * mebibyte))},
          {"launch_seconds", probe.latencies()}};
}

}  // namespace clfft::client::bench
