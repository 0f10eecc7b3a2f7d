#include "mpi/pipeline.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

namespace clfft::mpi {
namespace {

constexpr std::size_t chunks_in_flight = 3;

template <class Bytes>
Count most_of_any_chunk(const Route& route, const Bytes& bytes_of) {
  Count most = 0;
  for (const Step& step : route.steps)
    for (const Chunk& chunk : step.chunks)
      if (step.exchanges) most = std::max(most, bytes_of(step, chunk));
  return most;
}

Count packed_bytes(const Step& step, const Chunk& chunk) {
  return step.transforms() ? step.result_of(chunk).bytes() : 0;
}
Count sent_bytes(const Step& /*step*/, const Chunk& chunk) { return total_bytes(chunk.sent); }
Count received_bytes(const Step& /*step*/, const Chunk& chunk) { return total_bytes(chunk.received); }

// The end of all that is in the queue, for another queue or the host to wait for.
cl::Event end_of(const cl::CommandQueue& queue) {
  cl::Event end;
  queue.enqueueMarkerWithWaitList(nullptr, &end);
  queue.flush();
  return end;
}

void hold_until(const cl::CommandQueue& queue, const cl::Event& event) {
  const std::vector<cl::Event> events{event};
  if (event() != nullptr) queue.enqueueBarrierWithWaitList(&events);
}

bool has_ended(const cl::Event& event) { return event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() <= CL_COMPLETE; }

// Where the device is the CPU, its kernels need the core that polls.
template <class Condition>
void poll_until(const Condition& holds) {
  while (!holds()) std::this_thread::yield();
}

template <class Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

Pipeline::Slot::Slot(const cl::CommandQueue& queue, const Route& route)
    : packed(allocate(queue.getInfo<CL_QUEUE_CONTEXT>(), most_of_any_chunk(route, packed_bytes), "send buffer")),
      outgoing(queue, most_of_any_chunk(route, sent_bytes)),
      incoming(queue, most_of_any_chunk(route, received_bytes)) {}

Pipeline::Pipeline(const Problem& problem, const Route& route, const cl::Context& context, const cl::Device& device)
    : computing_(context, device), downloads_(context, device), uploads_(context, device) {
  std::size_t most_chunks = 0;
  for (const Step& step : route.steps) most_chunks = std::max(most_chunks, step.chunks.size());
  while (slots_.size() < std::min(chunks_in_flight, most_chunks)) slots_.emplace_back(downloads_, route);
  for (const Step& step : route.steps) {
    Stage& stage = stages_.emplace_back(step);
    if (step.transforms() && !step.source.box.empty())
      stage.transform.emplace(problem, step, &step == &route.steps.back(), computing_);
    if (step.exchanges) stage.exchange.emplace(step, problem.message_bytes);
  }
}

void Pipeline::connect(MPI_Comm comm) {
  for (Stage& stage : stages_)
    if (stage.exchange) stage.exchange->connect(comm);
}

void Pipeline::check_queue(const cl::CommandQueue& queue) const {
  if (queue.getInfo<CL_QUEUE_DEVICE>()() != computing_.getInfo<CL_QUEUE_DEVICE>()())
    throw Error(CLFFT_DEVICE_MISMATCH, "the queue is on another device than the plan was baked for");
  if (queue.getInfo<CL_QUEUE_CONTEXT>()() != computing_.getInfo<CL_QUEUE_CONTEXT>()())
    throw Error(CLFFT_INVALID_CONTEXT, "the queue belongs to another context than the plan was baked for");
}

// Keeps the first failure for the end of the run, and gives the device no more work after it.
template <class Work>
void Pipeline::on_device(const cl::CommandQueue& queue, cl_double clfftMpiTimes::* account, const Work& work) {
  if (failure_) return;
  try {
    if (times_ == nullptr) return work();
    times_->*account += seconds_of([&] {
      work();
      queue.finish();
    });
  } catch (...) {
    failure_ = std::current_exception();
  }
}

DeviceArray Pipeline::outgoing_of(const Step& step, std::size_t index) {
  return {step.transforms() ? clfftBuffer{slot_of(index).packed(), 0} : operands_.at(step.source_home),
          step.result_of(step.chunks[index])};
}

void Pipeline::compute(const Stage& stage, const Chunk& chunk, const clfftBuffer& result) {
  if (!stage.transform || chunk.box.empty()) return;
  stage.transform->enqueue(computing_, operands_.direction, chunk, operands_.at(stage.step.source_home), result);
}

// All of a slot is free once its last chunk has been uploaded, and all later uses follow from the transform.
void Pipeline::produce(const Stage& stage, std::size_t index) {
  const Chunk& chunk = stage.step.chunks[index];
  const DeviceArray outgoing = outgoing_of(stage.step, index);
  Slot& slot = slot_of(index);
  on_device(computing_, &clfftMpiTimes::computing, [&] {
    hold_until(computing_, slot.uploaded);
    compute(stage, chunk, outgoing.buffer);
  });
  on_device(downloads_, &clfftMpiTimes::staging, [&] {
    hold_until(downloads_, end_of(computing_));
    for (const Array& message : chunk.sent) download(downloads_, outgoing, message, slot.outgoing);
    slot.downloaded = end_of(downloads_);
  });
}

void Pipeline::send(Stage& stage, std::size_t index) {
  Exchange& exchange = *stage.exchange;
  const Slot& slot = slot_of(index);
  on_device(downloads_, &clfftMpiTimes::staging, [&] {
    if (index > 0) poll_until([&] { return exchange.has_arrived(index - 1) || has_ended(slot.downloaded); });
    slot.downloaded.wait();
  });
  if (times_ == nullptr) return exchange.start(index, slot.outgoing.data(), slot.incoming.data());
  times_->exchange += seconds_of([&] {
    exchange.start(index, slot.outgoing.data(), slot.incoming.data());
    poll_until([&] { return exchange.has_arrived(index); });
  });
}

void Pipeline::deliver(Stage& stage, std::size_t index) {
  const Chunk& chunk = stage.step.chunks[index];
  const DeviceArray target{operands_.at(stage.step.target_home), stage.step.target};
  Slot& slot = slot_of(index);
  poll_until([&] { return stage.exchange->has_arrived(index); });
  on_device(uploads_, &clfftMpiTimes::staging, [&] {
    copy_box(uploads_, outgoing_of(stage.step, index), chunk.kept, target);
    for (const Array& message : chunk.received) upload(uploads_, slot.incoming, message, target);
    slot.uploaded = end_of(uploads_);
  });
}

void Pipeline::run_stage(Stage& stage) {
  const std::size_t count = stage.step.chunks.size();
  if (!stage.exchange) {
    on_device(computing_, &clfftMpiTimes::computing, [&] {
      for (const Chunk& chunk : stage.step.chunks) compute(stage, chunk, operands_.at(stage.step.target_home));
      end_of(computing_).wait();
    });
    return;
  }
  for (std::size_t beat = 0; beat < count + 2; ++beat) {
    if (beat < count) produce(stage, beat);
    if (beat >= 1 && beat - 1 < count) send(stage, beat - 1);
    if (beat >= 2) deliver(stage, beat - 2);
  }
  on_device(uploads_, &clfftMpiTimes::staging, [&] { slot_of(count - 1).uploaded.wait(); });
}

void Pipeline::run(const Operands& operands, clfftMpiTimes* times) {
  operands_ = operands;
  times_ = times;
  failure_ = nullptr;
  for (Slot& slot : slots_) slot.uploaded = cl::Event();
  try {
    for (Stage& stage : stages_) run_stage(stage);
  } catch (...) {
    failure_ = std::current_exception();
  }
  if (!failure_) return;
  // The caller may free its buffers as soon as we return.
  for (const cl::CommandQueue* queue : {&computing_, &downloads_, &uploads_}) clFinish((*queue)());
  std::rethrow_exception(failure_);
}

}  // namespace clfft::mpi
