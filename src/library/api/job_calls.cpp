// The calls that create a job queue, give it jobs and take their results.
#include <algorithm>
#include <utility>

#include "api/job_queue.hpp"
#include "jobs/kernel_work.hpp"
#include "runtime/opencl/device.hpp"

using namespace clfft;
using namespace clfft::api;

namespace {

std::vector<cl::Device> default_devices() {
  std::vector<cl::Device> all = runtime::all_devices();
  if (all.empty()) throw Error(CLFFT_DEVICE_NOT_FOUND, "no OpenCL device is installed; PoCL runs on any CPU");
  std::ranges::stable_sort(
      all, {}, [](const cl::Device& device) { return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0; });
  return all;
}

std::vector<cl::Device> devices_of(const clfftJobQueue& description) {
  if (description.deviceCount == 0) return default_devices();
  const auto given = array_at(description.devices, description.deviceCount, "the devices");
  std::vector<cl::Device> devices;
  for (const cl_device_id device : given) {
    if (device == nullptr) throw Error(CLFFT_INVALID_DEVICE, "device {} of the list is NULL", devices.size());
    if (std::ranges::count(given, device) > 1)
      throw Error(CLFFT_INVALID_DEVICE, "device {} of the list comes again later", devices.size());
    devices.emplace_back(device, true);
  }
  return devices;
}

std::span<const clfftJobArgument> job_arguments(const clfftJobArgument* list, cl_uint count, std::string_view what) {
  return count == 0 ? std::span<const clfftJobArgument>() : array_at(list, count, what);
}

jobs::Array array_of(const clfftJobArgument& argument, std::size_t index) {
  const clfftAccess access = one_of(argument.access, CLFFT_ACCESS_IN, CLFFT_ACCESS_IN_OUT, "access to an array");
  return {host_bytes(argument.data, argument.bytes, fmt::format("argument {}", index)), access != CLFFT_ACCESS_OUT,
          access != CLFFT_ACCESS_IN};
}

void add_plan(jobs::Job& job, const clfftJob& given, ReplicaCache& cache) {
  for (const auto list : {job_arguments(given.arguments, given.argumentCount, "the arguments"),
                          job_arguments(given.userdata, given.userdataCount, "the userdata")})
    for (const clfftJobArgument& argument : list) job.arrays.push_back(array_of(argument, job.arrays.size()));
  const Call call{{}, {}, {}, given.direction, given.batch, given.alpha, given.beta, given.firstStep, given.stepCount};
  const std::shared_ptr<Plan> plan = find_as<Plan>(given.plan);
  const std::scoped_lock lock(plan->calls);
  job.work = plan_work(cache.of(plan), call, given.userdataCount);
}

void add_kernel(jobs::Job& job, const clfftJob& given) {
  if (given.dimensions < 1 || given.dimensions > 3)
    throw Error(CLFFT_INVALID_WORK_DIMENSION, "a kernel has 1 to 3 dimensions, and not {}", given.dimensions);
  jobs::Launch launch{given.kernelSource,
                      &pointee(given.kernelName, "the kernel's name"),
                      {given.globalSize, given.globalSize + given.dimensions},
                      {given.localSize, given.localSize + given.dimensions},
                      {}};
  if (std::ranges::count(launch.global, 0U) > 0) throw Error(CLFFT_INVALID_GLOBAL_WORK_SIZE, "a global size is 0");
  if (const auto unset = std::ranges::count(launch.local, 0U); unset == given.dimensions)
    launch.local.clear();
  else if (unset > 0)
    throw Error(CLFFT_INVALID_WORK_GROUP_SIZE, "some of the local sizes are 0, and some are not");

  for (const clfftJobArgument& argument : job_arguments(given.arguments, given.argumentCount, "the arguments")) {
    const std::size_t index = launch.parameters.size();
    if (argument.access == CLFFT_ACCESS_VALUE) {
      constexpr cl_ulong largest = 1 << 16;  // far beyond what any device takes
      if (argument.bytes == 0 || argument.bytes > largest)
        throw Error(CLFFT_INVALID_ARG_SIZE, "argument {} is a value of {} bytes", index, argument.bytes);
      const auto bytes = host_bytes(argument.data, argument.bytes, fmt::format("argument {}", index));
      launch.parameters.emplace_back(jobs::Launch::Value(bytes.begin(), bytes.end()));
    } else if (argument.access == CLFFT_ACCESS_LOCAL) {
      launch.parameters.emplace_back(cl::Local(argument.bytes));
    } else {
      job.arrays.push_back(array_of(argument, index));
      launch.parameters.emplace_back(jobs::Launch::NextArray{});
    }
  }
  job.work = jobs::kernel_work(std::move(launch));
}

jobs::Job job_of(const clfftJob& given, ReplicaCache& cache) {
  if ((given.plan != 0) == (given.kernelSource != nullptr))
    throw Error(CLFFT_INVALID_ARG_VALUE, "a job has a plan or a kernel's source, and this has {}",
                given.plan != 0 ? "both" : "neither");
  jobs::Job job;
  job.device = given.device;
  if (given.deviceType != 0) job.types = given.deviceType;
  if (given.plan != 0)
    add_plan(job, given, cache);
  else
    add_kernel(job, given);
  return job;
}

clfftJobResult told(const jobs::Result& result) {
  const auto& [device, failure, seconds] = result.outcome;
  const bool cancelled = result.id != 0 && device == nullptr;
  const clfftStatus status = status_of([&, thrown = failure] {
    if (cancelled) throw Error(CLFFT_INVALID_OPERATION, "job {} was cancelled", result.id);
    if (thrown) std::rethrow_exception(thrown);
  });
  return {0,
          result.id,
          result.tag,
          status,
          static_cast<cl_bool>(cancelled),
          status == CLFFT_SUCCESS ? "" : clfftGetLastMessage(),
          device,
          seconds.set_up,
          seconds.upload,
          seconds.execute,
          seconds.download};
}

}  // namespace

clfftStatus clfftCreateJobQueue(clfftJobQueueHandle* queue, const clfftJobQueue* description) {
  return status_of([&] {
    constexpr cl_ulong usual_capacity = 64;
    // One job on its way in, one running and one on its way out; the host's copying is slow enough to fill another.
    constexpr cl_uint usual_lanes = 4;
    const clfftJobQueue& given = descriptor_at(description, "the clfftJobQueue");
    if (given.jobsPerDevice > CLFFT_MAX_JOBS_PER_DEVICE)
      throw Error(CLFFT_INVALID_ARG_VALUE, "a device holds at most {} jobs, and not {}", CLFFT_MAX_JOBS_PER_DEVICE,
                  given.jobsPerDevice);
    publish(queue, std::make_shared<JobQueue>(devices_of(given), given.capacity == 0 ? usual_capacity : given.capacity,
                                              given.jobsPerDevice == 0 ? usual_lanes : given.jobsPerDevice));
  });
}

clfftStatus clfftCloseJobQueue(clfftJobQueueHandle queue, clfftClosing closing) {
  return status_of([&] {
    job_queue_of(queue)->close(one_of(closing, CLFFT_DRAIN, CLFFT_CANCEL, "way of closing") == CLFFT_CANCEL);
  });
}

clfftStatus clfftDestroyJobQueue(clfftJobQueueHandle* queue) {
  return status_of([&] {
    job_queue_of(pointee(queue, "the handle"))->close(true);
    remove_object(*queue);
    *queue = 0;
  });
}

clfftStatus clfftSubmitJob(clfftJobQueueHandle queue, const clfftJob* job, cl_ulong* id) {
  return status_of([&] {
    const std::shared_ptr<JobQueue> self = job_queue_of(queue);
    const clfftJob& given = descriptor_at(job, "the clfftJob");
    const cl_ulong number = self->results.submit(self->queue, job_of(given, self->replicas), given.userData);
    if (id) *id = number;
  });
}

clfftStatus clfftTakeJobResult(clfftJobQueueHandle queue, cl_ulong id, cl_double seconds, clfftJobResult* result) {
  return status_of([&] {
    const std::shared_ptr<JobQueue> self = job_queue_of(queue);
    const ResultAt place(result, "the clfftJobResult");
    if (!(seconds >= 0)) throw Error(CLFFT_INVALID_ARG_VALUE, "one cannot wait for {} seconds", seconds);
    place.set(told(self->results.take(id, seconds).value_or(jobs::Result{})));
  });
}
