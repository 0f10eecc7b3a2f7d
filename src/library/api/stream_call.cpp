// The call that cuts a batch on the host into jobs.
#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <utility>

#include "api/fft_plan.hpp"
#include "api/job_queue.hpp"

using namespace clfft;
using namespace clfft::api;

namespace {

// One plane of a batch on the host, in bytes.
struct HostPlane {
  std::span<std::byte> bytes;
  fft::Count item = 0, distance = 0;
  bool in = false, out = false;

  [[nodiscard]] fft::Count span_of(fft::Count items) const { return (items - 1) * distance + item; }

  [[nodiscard]] jobs::Array part(fft::Count first, fft::Count items) const {
    return {bytes.subspan(static_cast<std::size_t>(first * distance), static_cast<std::size_t>(span_of(items))), in,
            out};
  }
};

bool has_gaps(const fft::Problem& problem) {
  std::vector<fft::Axis> axes = fft::all_axes(problem);
  std::ranges::sort(axes, {}, [](const fft::Axis& axis) { return axis.out.stride; });
  fft::Count covered = 1;
  for (const fft::Axis& axis : axes) {
    if (axis.out.window.count == 1) continue;
    if (axis.out.stride != covered) return true;
    covered = base::exact_product(covered, axis.out.window.count).value_or(0);
    if (covered == 0) return true;
  }
  return false;
}

// The planes of one side, cut down to the `batch` items that are to be transformed.
std::vector<HostPlane> host_planes(const fft::Problem& problem, bool output, fft::Count batch,
                                   const clfftStream& stream) {
  const auto placement = output ? &fft::Axis::out : &fft::Axis::in;
  const fft::Side& side = output ? problem.out : problem.in;
  const fft::Count element = fft::element_bytes(side, problem.precision);
  const bool apart = output && !problem.in_place;
  const char* const name = apart ? "the output" : "the input";
  const cl_ulong given = apart ? stream.outputBytes : stream.inputBytes;
  const fft::Count needed = fft::span(problem, placement, batch);
  if (needed > count_of(given, name) / element)
    throw Error(CLFFT_INVALID_BUFFER_SIZE, "{} holds {} bytes, and the plan needs {} elements of {} bytes", name, given,
                needed, element);

  HostPlane plane{.bytes = {}, .item = fft::span(problem, placement, 1) * element, .in = !output, .out = output};
  plane.distance = batch == 1 ? plane.item : (problem.batch_axes.back().*placement).stride * element;
  // What lies in the gaps of an output goes to the device and back.
  plane.in = plane.in || has_gaps(problem);

  std::vector<HostPlane> planes(plane_count(side), plane);
  for (std::size_t i = 0; i < planes.size(); ++i)
    planes[i].bytes = host_bytes(apart ? stream.output[i] : stream.input[i], needed * element, name);
  return planes;
}

bool overlap(const HostPlane& a, const HostPlane& b) {
  const std::less<const std::byte*> before;
  return before(a.bytes.data(), b.bytes.data() + b.bytes.size()) &&
         before(b.bytes.data(), a.bytes.data() + a.bytes.size());
}

// Chunks are transformed in any order, so what one writes, no other may read or write.
std::vector<HostPlane> host_planes(const fft::Problem& problem, fft::Count batch, const clfftStream& stream) {
  if (problem.in.callback || problem.out.callback)
    throw Error(CLFFT_NOTIMPLEMENTED, "only its callbacks know where this plan's batch can be cut; submit it as jobs");
  if (problem.filter_per_item || problem.filter_at_enqueue)
    throw Error(CLFFT_NOTIMPLEMENTED,
                "a stream needs filters that the plan keeps and all its items share; submit jobs");
  std::vector<HostPlane> planes = host_planes(problem, false, batch, stream);
  const std::vector<HostPlane> outputs = host_planes(problem, true, batch, stream);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (!problem.in_place) {
      planes.push_back(outputs[i]);
      continue;
    }
    if (batch > 1 && planes[i].distance != outputs[i].distance)
      throw Error(CLFFT_INVALID_PLAN, "in place, inputs lie {} bytes apart and results {}", planes[i].distance,
                  outputs[i].distance);
    if (outputs[i].item > planes[i].item) planes[i] = outputs[i];
    planes[i].in = planes[i].out = true;
  }
  for (const HostPlane& plane : planes) {
    if (!plane.out) continue;
    if (plane.item > plane.distance)
      throw Error(CLFFT_INVALID_PLAN, "a result spans {} bytes, and the next begins {} bytes on", plane.item,
                  plane.distance);
    if (std::ranges::count_if(planes, [&](const HostPlane& other) { return overlap(plane, other); }) > 1)
      throw Error(CLFFT_INVALID_ARG_VALUE, "an array that is written overlaps another");
  }
  return planes;
}

fft::Count items_per_chunk(const std::vector<HostPlane>& planes, cl_ulong wanted_bytes) {
  constexpr fft::Count usual_bytes = fft::Count{16} << 20;
  const fft::Count bytes = wanted_bytes == 0 ? usual_bytes : count_of(wanted_bytes, "a chunk");
  fft::Count widest = 1;
  for (const HostPlane& plane : planes) widest = std::max(widest, plane.distance);
  return std::max<fft::Count>(bytes / widest, 1);
}

// A batch, and the plan for a chunk of it.
struct Streaming {
  std::vector<HostPlane> planes;
  fft::Count batch = 0, chunk = 0;
  std::shared_ptr<Replicas> replicas;
};

Streaming streaming_of(clfftPlanHandle handle, const clfftStream& stream, ReplicaCache& cache) {
  const std::shared_ptr<FftPlan> plan = find_as<FftPlan>(handle);
  const std::scoped_lock lock(plan->calls);
  const fft::Problem problem = plan->problem();
  if (problem.kind == fft::Kind::complex) static_cast<void>(is_backward(stream.direction));
  Streaming streaming;
  streaming.batch = batch_of(stream.batch, problem);
  streaming.planes = host_planes(problem, streaming.batch, stream);
  streaming.chunk = std::min(items_per_chunk(streaming.planes, stream.chunkBytes), problem.batch_axes.back().length);
  streaming.replicas = cache.of(plan, static_cast<std::uint64_t>(streaming.chunk));
  return streaming;
}

jobs::Job chunk_job(const Streaming& streaming, clfftDirection direction, fft::Count first, fft::Count items) {
  Call call;
  call.direction = direction;
  call.batch = static_cast<std::uint64_t>(items);
  jobs::Job job;
  job.work = plan_work(streaming.replicas, call);
  for (const HostPlane& plane : streaming.planes) job.arrays.push_back(plane.part(first, items));
  return job;
}

void run_stream(jobs::Queue& queue, const Streaming& streaming, const clfftStream& stream) {
  // A small batch is still shared among the devices.
  const fft::Count chunk =
      std::min(streaming.chunk, fft::ceil_div(streaming.batch, static_cast<fft::Count>(queue.device_count())));
  jobs::Mailbox mailbox;
  std::map<std::uint64_t, fft::Count> under_way;
  for (fft::Count next = 0, done = 0; done < streaming.batch;) {
    // Enough that no device runs dry, and few enough that a failure stops the rest.
    while (next < streaming.batch && under_way.size() < 2 * queue.lane_count()) {
      const fft::Count items = std::min(chunk, streaming.batch - next);
      under_way.emplace(mailbox.submit(queue, chunk_job(streaming, stream.direction, next, items)), items);
      next += items;
    }
    const jobs::Result result = mailbox.take(0, std::numeric_limits<double>::infinity()).value();
    if (result.outcome.failure) std::rethrow_exception(result.outcome.failure);
    if (result.outcome.device == nullptr) throw Error(CLFFT_INVALID_OPERATION, "the queue's jobs were cancelled");
    done += under_way.extract(result.id).mapped();
    if (stream.progress) stream.progress(done, streaming.batch, stream.userData);
  }
}

}  // namespace

clfftStatus clfftStreamTransform(clfftJobQueueHandle queue, clfftPlanHandle plan, const clfftStream* stream) {
  return status_of([&] {
    const std::shared_ptr<JobQueue> self = job_queue_of(queue);
    const clfftStream& given = descriptor_at(stream, "the clfftStream");
    run_stream(self->queue, streaming_of(plan, given, self->replicas), given);
  });
}
