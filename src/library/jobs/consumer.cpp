#include "jobs/consumer.hpp"

#include <chrono>
#include <utility>

#include "base/error.hpp"

namespace clfft::jobs {
namespace {

// Adds its lifetime to a total.
class Stopwatch {
 public:
  explicit Stopwatch(double& seconds) : seconds_(seconds) {}
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() { seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

 private:
  double& seconds_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

template <class Step>
void timed(double& seconds, const Step& step) {
  const Stopwatch stopwatch(seconds);
  step();
}

Station station_on(std::size_t index, const cl::Device& device) {
  const cl::Context context(device);
  return {index, context, cl::CommandQueue(context, device), {}, {}};
}

}  // namespace

Consumer::Consumer(std::size_t index, const cl::Device& device, std::size_t lanes)
    : device_(device),
      type_(device.getInfo<CL_DEVICE_TYPE>()),
      budget_(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>() / 2),
      lane_budget_(budget_ / (2 * lanes)),
      station_(station_on(index, device)) {}

bool Consumer::suits(const Job& job) const {
  return (job.device == nullptr || job.device == device_()) && (job.types & type_) != 0;
}

Outcome Consumer::run(const Job& job, Lane& lane) noexcept {
  Outcome outcome{.device = device_(), .failure = nullptr, .seconds = {}};
  Seconds& seconds = outcome.seconds;
  try {
    timed(seconds.set_up, [&] { allocate(job, lane); });
    timed(seconds.upload, [&] {
      for (std::size_t i = 0; i < job.arrays.size(); ++i)
        if (job.arrays[i].in) lane.staging->upload(job.arrays[i].bytes, lane.buffers[i]);
    });
    execute(job, lane, seconds);
    timed(seconds.download, [&] {
      for (std::size_t i = 0; i < job.arrays.size(); ++i)
        if (job.arrays[i].out) lane.staging->download(lane.buffers[i], job.arrays[i].bytes);
    });
  } catch (...) {
    outcome.failure = std::current_exception();
    lane.staging.reset();
  }
  if (outcome.failure || job.bytes() > lane_budget_) lane.buffers.clear();
  return outcome;
}

// A buffer serves again only at the very same size, because a plan judges the caller's array by its buffer.
void Consumer::allocate(const Job& job, Lane& lane) const {
  if (!lane.staging) lane.staging = std::make_unique<Staging>(station_.context, device_);
  lane.buffers.resize(job.arrays.size());
  for (std::size_t i = 0; i < job.arrays.size(); ++i) {
    cl::Buffer& buffer = lane.buffers[i];
    const std::size_t bytes = job.arrays[i].bytes.size();
    if (buffer() != nullptr && buffer.getInfo<CL_MEM_SIZE>() != bytes) buffer = cl::Buffer();
    if (buffer() != nullptr || bytes == 0) continue;
    try {
      // Some drivers grant any size, and fail only at the first use.
      if (bytes > device_.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()) throw cl::Error(CL_INVALID_BUFFER_SIZE);
      buffer = cl::Buffer(station_.context, CL_MEM_READ_WRITE, bytes);
    } catch (const cl::Error& error) {
      throw base::Error(static_cast<clfftStatus>(error.err()), "{} cannot allocate the {} bytes of array {}",
                        device_.getInfo<CL_DEVICE_NAME>(), bytes, i);
    }
  }
}

void Consumer::execute(const Job& job, const Lane& lane, Seconds& seconds) {
  const std::scoped_lock lock(turn_);
  timed(seconds.set_up, [&] { job.work->set_up(station_); });
  timed(seconds.execute, [&] {
    job.work->enqueue(station_, lane.buffers);
    station_.queue.finish();
  });
}

}  // namespace clfft::jobs
