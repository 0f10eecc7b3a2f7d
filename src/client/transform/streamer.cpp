#include "transform/streamer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "system/sizes.hpp"
#include "system/timing.hpp"

namespace clfft::client::transform {
namespace {

constexpr std::size_t chunk_bytes = 16 * mebibyte;

std::vector<cl_device_id> handles_of(const std::vector<Device>& devices) {
  std::vector<cl_device_id> handles(devices.size());
  std::ranges::transform(devices, handles.begin(), [](const Device& device) { return device.handle(); });
  return handles;
}

// Calls move(input, output) on each of a batch's chunks.
template <class Move>
void for_each_chunk(std::span<const std::byte> input, std::span<std::byte> output, std::size_t batch,
                    const Move& move) {
  const std::size_t in = input.size() / batch, out = output.size() / batch;
  const std::size_t chunk = std::max<std::size_t>(chunk_bytes / std::max(in, out), 1);
  for (std::size_t first = 0; first < batch; first += chunk) {
    const std::size_t items = std::min(chunk, batch - first);
    move(input.subspan(first * in, items * in), output.subspan(first * out, items * out));
  }
}

}  // namespace

bool fits(const Device& device, const Job& job) {
  const Problem& problem = job.problem;
  const std::size_t scalars = std::max(job.placement.input.item_scalars(), job.placement.output.item_scalars());
  const std::size_t bytes = checked_product(checked_product(scalars, problem.batch), problem.scalar_bytes());
  return bytes <= std::min(device.handle.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
                           device.handle.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>() / 4);
}

Streamer::Streamer(const std::vector<Device>& devices, const Job& job)
    : job_(job),
      device_count_(devices.size()),
      first_(devices.at(0)),
      plan_(first_, job.problem, job.placement, job.stages),
      queue_(handles_of(devices)) {
  plan_.set_scale(job.scale);
  check(clfftSetPlanEffort(plan_.handle(), job.tune ? CLFFT_MEASURE : CLFFT_ESTIMATE));
}

void Streamer::stream(std::span<const std::byte> input, std::span<std::byte> output,
                      std::function<void(cl_ulong, cl_ulong)> progress) const {
  queue_.stream(plan_.handle(),
                {.input = input,
                 .output = output,
                 .direction = job_.problem.backward() ? CLFFT_BACKWARD : CLFFT_FORWARD,
                 .progress = std::move(progress),
                 .batch = input.size() / job_.problem.scalar_bytes() / job_.placement.input.item_scalars(),
                 .chunk_bytes = chunk_bytes});
}

template <class Real>
void Streamer::transform(const std::vector<Real>& input, std::vector<Real>& output,
                         const std::function<void(cl_ulong, cl_ulong)>& progress) {
  output.resize(input.size() / job_.placement.input.item_scalars() * job_.placement.output.item_scalars());
  stream(std::as_bytes(std::span(input)), std::as_writable_bytes(std::span(output)), progress);
  check_sample(input, output);
}

// FFTW in a wider precision would take many times as long as the transform. Every result is checked for being finite.
template <class Real>
void Streamer::check_sample(const std::vector<Real>& input, const std::vector<Real>& output) {
  constexpr std::size_t sample_scalars = std::size_t{1} << 20U;
  const std::size_t in = job_.placement.input.item_scalars(), out = job_.placement.output.item_scalars();
  const std::size_t items = input.size() / in;
  const std::size_t step = input.size() / sample_scalars + 1;
  std::vector<Real> inputs, results;
  for (std::size_t item = 0; item < items; ++item) {
    const auto from = std::span(input).subspan(item * in, in), to = std::span(output).subspan(item * out, out);
    if (((items - 1 - item) % step != 0 && all_finite(to)) || !all_finite(from)) continue;
    inputs.insert(inputs.end(), from.begin(), from.end());
    results.insert(results.end(), to.begin(), to.end());
    if (!all_finite(to)) break;
  }
  if (inputs.empty() || !job_.has_finite_filters()) return;
  outcome_.error = std::max(outcome_.error.value_or(0), error_of(job_, inputs, results));
  outcome_.checked += inputs.size() / in;
  outcome_.passed = *outcome_.error <= tolerance_of(job_);
}

// The transfers are given the better of two ways: the queue's, around a kernel that does nothing, and the driver's.
void Streamer::time(std::span<const std::byte> input, std::span<std::byte> output) {
  const auto by_queue = [&] {
    std::size_t jobs = 0;
    for_each_chunk(input, output, job_.problem.batch, [&](auto from, auto to) {
      queue_.submit(clfft::Job("kernel void rest(global int* a, global int* b) {}", "rest", {1}).in(from).out(to));
      ++jobs;
    });
    while (jobs-- > 0) queue_.take_any().value().check();
  };
  const cl::CommandQueue direct(first_.queue(), true);
  cl::Buffer buffer;
  const auto by_driver = [&] {
    for_each_chunk(input, output, job_.problem.batch, [&](auto from, auto to) {
      if (buffer() == nullptr) buffer = cl::Buffer(first_.allocate(std::max(from.size(), to.size()))(), true);
      direct.enqueueWriteBuffer(buffer, CL_FALSE, 0, from.size(), from.data());
      direct.enqueueReadBuffer(buffer, CL_FALSE, 0, to.size(), to.data());
    });
    direct.finish();
  };
  outcome_.seconds = outcome_.transfer_seconds = std::numeric_limits<double>::infinity();
  by_queue();
  for (std::size_t repeat = 0; repeat < job_.repeats; ++repeat) {
    outcome_.seconds = std::min(outcome_.seconds, seconds_of([&] { stream(input, output); }));
    outcome_.transfer_seconds = std::min({outcome_.transfer_seconds, seconds_of(by_queue), seconds_of(by_driver)});
  }
}

template void Streamer::transform(const std::vector<float>&, std::vector<float>&,
                                  const std::function<void(cl_ulong, cl_ulong)>&);
template void Streamer::transform(const std::vector<double>&, std::vector<double>&,
                                  const std::function<void(cl_ulong, cl_ulong)>&);

}  // namespace clfft::client::transform
