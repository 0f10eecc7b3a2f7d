/** @file
 * The job queue of clFFT.jobs.h in C++17. Programs include clFFT.hpp.
 *
 *     clfft::JobQueue jobs;
 *     const cl_ulong id = jobs.submit(clfft::Job(plan).in_out(signal));
 *     jobs.take(id).check();
 */
#ifndef CLFFT_JOBS_HPP
#define CLFFT_JOBS_HPP

#include <cstddef>
#include <exception>
#include <functional>
#include <iterator>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "clFFT.jobs.h"
#include "clFFT.plan.hpp"

namespace clfft {

/** Elements on the host that someone else owns. Any contiguous container that is not a temporary converts to it. */
template <class Void>
struct HostArray {
  /** No array. */
  HostArray() = default;

  /** `count` elements from `first` on. */
  template <class T>
  HostArray(T* first, std::size_t count) : data(first), bytes(count * sizeof(T)) {}

  /** All of a container. */
  template <class Container, class = decltype(std::data(std::declval<Container&>()))>
  HostArray(Container& all) : HostArray(std::data(all), std::size(all)) {}

  Void* data = nullptr; /**< The first byte. */
  cl_ulong bytes = 0;   /**< The size. */
};

using HostInput = HostArray<const void>; /**< One that is only read. */
using HostOutput = HostArray<void>;      /**< One that is written. */

/** See clfftJob. Arguments are added in their order. */
class Job {
 public:
  /** A run of the plan: forward, with an alpha of 1. */
  explicit Job(const Plan& plan) {
    fields_.plan = plan.handle();
    fields_.direction = CLFFT_FORWARD;
    fields_.alpha = 1;
  }

  /** A launch of the kernel `name`. Without a local size, the driver chooses. */
  Job(std::string source, std::string name, const Sizes& global, const Sizes& local = {})
      : source_(std::move(source)), name_(std::move(name)) {
    if (!local.empty() && local.size() != global.size())
      throw Error(CLFFT_INVALID_WORK_DIMENSION, "the global and local sizes have different dimensions");
    fields_.dimensions = static_cast<cl_uint>(global.size());
    for (std::size_t i = 0; i < global.size() && i < std::size(fields_.globalSize); ++i) {
      fields_.globalSize[i] = global[i];
      fields_.localSize[i] = local.empty() ? 0 : local[i];
    }
  }

  /** Adds an array that is copied to the device. */
  Job& in(HostInput array) { return add({array.data, array.bytes, CLFFT_ACCESS_IN}); }
  /** Adds an array that is copied back. */
  Job& out(HostOutput array) { return add({array.data, array.bytes, CLFFT_ACCESS_OUT}); }
  /** Adds an array that is copied both ways. */
  Job& in_out(HostOutput array) { return add({array.data, array.bytes, CLFFT_ACCESS_IN_OUT}); }
  /** Adds a kernel's `__local` pointer. */
  Job& local(cl_ulong bytes) { return add({nullptr, bytes, CLFFT_ACCESS_LOCAL}); }

  /** Adds a kernel's parameter by value. */
  template <class T>
  Job& value(const T& parameter) {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>);
    values_.emplace_back(reinterpret_cast<const char*>(&parameter), sizeof parameter);
    return add({nullptr, sizeof parameter, CLFFT_ACCESS_VALUE});
  }

  /** The arrays added from now on are the callbacks' userdata. */
  Job& then_userdata() {
    before_userdata_ = arguments_.size();
    return *this;
  }

  /** Sets clfftJob::device. */
  Job& on(cl_device_id device) { return set(fields_.device, device); }
  /** Sets clfftJob::deviceType. */
  Job& on_type(cl_device_type types) { return set(fields_.deviceType, types); }
  /** Sets clfftJob::userData. */
  Job& tag(void* user_data) { return set(fields_.userData, user_data); }
  /** Sets clfftJob::direction. */
  Job& direction(clfftDirection way) { return set(fields_.direction, way); }
  /** Sets clfftJob::batch. */
  Job& batch(cl_ulong count) { return set(fields_.batch, count); }
  /** Sets clfftJob::alpha and clfftJob::beta. */
  Job& scalars(double alpha, double beta) { return set(fields_.alpha, alpha).set(fields_.beta, beta); }
  /** Sets clfftJob::firstStep and clfftJob::stepCount. */
  Job& steps(cl_ulong first, cl_ulong count) { return set(fields_.firstStep, first).set(fields_.stepCount, count); }

 private:
  friend class JobQueue;

  Job& add(const clfftJobArgument& argument) {
    arguments_.push_back(argument);
    return *this;
  }

  template <class T>
  Job& set(T& field, T to) {
    field = to;
    return *this;
  }

  [[nodiscard]] cl_ulong submit_to(clfftJobQueueHandle queue) const {
    std::vector<clfftJobArgument> arguments = arguments_;
    auto next_value = values_.begin();
    for (clfftJobArgument& argument : arguments)
      if (argument.access == CLFFT_ACCESS_VALUE) argument.data = (next_value++)->data();

    clfftJob job = fields_;
    job.size = sizeof job;
    job.argumentCount = static_cast<cl_uint>(before_userdata_.value_or(arguments.size()));
    job.arguments = arguments.data();
    job.userdataCount = static_cast<cl_uint>(arguments.size()) - job.argumentCount;
    job.userdata = job.arguments + job.argumentCount;
    job.kernelSource = source_.empty() ? nullptr : source_.c_str();
    job.kernelName = name_.c_str();
    cl_ulong id = 0;
    check(clfftSubmitJob(queue, &job, &id));
    return id;
  }

  clfftJob fields_{};
  std::string source_, name_;
  std::vector<clfftJobArgument> arguments_;
  std::vector<std::string> values_;
  std::optional<std::size_t> before_userdata_;
};

/** See clfftJobResult. */
struct JobResult {
  cl_ulong id;             /**< The job's. */
  void* tag;               /**< What Job::tag() was given. */
  clfftStatus status;      /**< How it ended. */
  bool cancelled;          /**< It never reached a device. */
  std::string message;     /**< Empty on success. */
  cl_device_id device;     /**< Where it ran. */
  double setup_seconds;    /**< Allocating, and baking or compiling. */
  double upload_seconds;   /**< To the device. */
  double execute_seconds;  /**< On the device. */
  double download_seconds; /**< From the device. */

  /** Throws unless the job succeeded. */
  void check() const {
    if (status != CLFFT_SUCCESS) throw Error(status, message);
  }
};

// NOLINTBEGIN(readability-redundant-member-init): with `= {}`, callers can leave fields out and get no warning.

/** See clfftStream. */
struct Stream {
  HostInput input;                          /**< Left empty in place. */
  HostOutput output;                        /**< In place, the input too. */
  clfftDirection direction = CLFFT_FORWARD; /**< Read by complex transforms only. */
  /** What it throws is thrown again when the batch is done. */
  std::function<void(cl_ulong done, cl_ulong batch)> progress = {};
  HostInput input_imaginary = {};   /**< The second plane of a planar input. */
  HostOutput output_imaginary = {}; /**< The second plane of a planar output. */
  cl_ulong batch = 0;               /**< 0 for the plan's batch size. */
  cl_ulong chunk_bytes = 0;         /**< 0 for the default. */
};

// NOLINTEND(readability-redundant-member-init)

/** Owns a job queue. Its end cancels the jobs that still wait, so declare it after the arrays that they use. */
class JobQueue {
 public:
  /** See clfftJobQueue. With no devices, it takes all. */
  explicit JobQueue(const std::vector<cl_device_id>& devices = {}, cl_ulong capacity = 0, cl_uint jobs_per_device = 0) {
    const clfftJobQueue description{sizeof description, static_cast<cl_uint>(devices.size()), devices.data(), capacity,
                                    jobs_per_device};
    check(clfftCreateJobQueue(&handle_, &description));
  }
  JobQueue(const JobQueue&) = delete;
  JobQueue& operator=(const JobQueue&) = delete;
  ~JobQueue() { clfftDestroyJobQueue(&handle_); }

  /** For calls of the C interface. */
  [[nodiscard]] clfftJobQueueHandle handle() const noexcept { return handle_; }

  /** Waits for as long as the queue is full, and gives the job's id. */
  // NOLINTNEXTLINE(modernize-use-nodiscard): the id comes back with the result too.
  cl_ulong submit(const Job& job) const { return job.submit_to(handle_); }

  /** Waits for that job. */
  [[nodiscard]] JobResult take(cl_ulong id) const { return take_within(forever, id).value(); }

  /** Waits for any job. It gives nothing once the queue is closed and empty. */
  [[nodiscard]] std::optional<JobResult> take_any() const { return take_within(forever); }

  /** See clfftTakeJobResult(). */
  [[nodiscard]] std::optional<JobResult> take_within(double seconds, cl_ulong id = 0) const {
    clfftJobResult r{};
    r.size = sizeof r;
    check(clfftTakeJobResult(handle_, id, seconds, &r));
    if (r.id == 0) return std::nullopt;
    return JobResult{r.id,     r.userData,     r.status,        r.cancelled != CL_FALSE, r.message,
                     r.device, r.setupSeconds, r.uploadSeconds, r.executeSeconds,        r.downloadSeconds};
  }

  /** See clfftCloseJobQueue(). */
  void close(clfftClosing closing = CLFFT_DRAIN) const { check(clfftCloseJobQueue(handle_, closing)); }

  /** See clfftStreamTransform(). */
  void stream(const Plan& plan, const Stream& stream) const { this->stream(plan.handle(), stream); }

  /** The same for a plan of the C interface. */
  void stream(clfftPlanHandle plan, const Stream& stream) const {
    const bool in_place = stream.input.data == nullptr;
    const HostInput input = in_place ? read_only(stream.output) : stream.input;
    const HostInput imaginary = in_place ? read_only(stream.output_imaginary) : stream.input_imaginary;
    Listener listener{stream, nullptr};
    const clfftStream described{sizeof described,
                                stream.direction,
                                stream.batch,
                                {input.data, imaginary.data},
                                plane_bytes(input, imaginary),
                                {stream.output.data, stream.output_imaginary.data},
                                plane_bytes(stream.output, stream.output_imaginary),
                                stream.chunk_bytes,
                                Listener::tell,
                                &listener};
    check(clfftStreamTransform(handle_, plan, &described));
    if (listener.thrown) std::rethrow_exception(listener.thrown);
  }

 private:
  static constexpr double forever = std::numeric_limits<double>::infinity();

  struct Listener {
    const Stream& stream;
    std::exception_ptr thrown;

    static void CL_CALLBACK tell(cl_ulong done, cl_ulong batch, void* self) noexcept {
      Listener& listener = *static_cast<Listener*>(self);
      try {
        if (listener.stream.progress && !listener.thrown) listener.stream.progress(done, batch);
      } catch (...) {
        listener.thrown = std::current_exception();
      }
    }
  };

  [[nodiscard]] static HostInput read_only(HostOutput array) {
    return {static_cast<const char*>(array.data), array.bytes};
  }

  template <class Array>
  [[nodiscard]] static cl_ulong plane_bytes(Array real, Array imaginary) {
    return imaginary.data != nullptr && imaginary.bytes < real.bytes ? imaginary.bytes : real.bytes;
  }

  clfftJobQueueHandle handle_ = 0;
};

}  // namespace clfft

#endif
