#pragma once

#include <optional>

#include "runtime/cuda/context.hpp"

namespace clfft::runtime::cuda {

// The commands of one run on a CUDA stream. The context is current while this lives.
class Stream : public Queue {
 public:
  // The context must outlive it.
  Stream(const CudaContext& context, void* stream) : context_(context), current_(context), stream_(stream) {}

  [[nodiscard]] cl_context context() const override { return context_.handle(); }
  [[nodiscard]] const void* device_id() const override { return context_.handle(); }
  [[nodiscard]] DeviceInfo device() const override;
  [[nodiscard]] std::vector<Handle> load(const Program& program, const std::string& dump_path) const override;

  void launch(const Handle& loaded, const Kernel& kernel, Count groups, std::span<const Value> values) override;
  void fill(const Buffer& buffer, std::uint8_t byte) override;
  void read(const Buffer& buffer, std::span<std::byte> bytes) override;
  void finish() override;

  [[nodiscard]] std::optional<std::uint64_t> order() const override;
  [[nodiscard]] Handle mark() override;
  [[nodiscard]] Progress progress(const Handle& mark) const override;
  void wait_for(const Handle& mark) override;

  [[nodiscard]] std::unique_ptr<Queue> side_queue(bool timed) const override;
  [[nodiscard]] std::vector<double> seconds_by_pass() override;

 private:
  // What runs in order: a stream, or its part of a graph that is being captured.
  struct Sequence {
    std::optional<std::uint64_t> capture;
    std::uint64_t stream = 0;
    bool operator==(const Sequence&) const = default;
  };
  struct Mark {
    Sequence sequence;
    Handle event;  // null in a capture, whose commands run at times that we never learn
    bool seen_done = false;
  };
  struct Timing {
    int pass;
    Handle start, end;
  };

  [[nodiscard]] const Sequence& sequence() const;
  [[nodiscard]] Handle recorded_event(bool timed);
  void refuse_capture() const;

  const CudaContext& context_;
  CudaContext::Current current_;
  void* stream_;
  mutable std::optional<Sequence> sequence_;  // asked of the driver only by a run that needs it

  // Of a side queue.
  Handle owner_;
  bool timed_ = false;
  std::vector<Timing> timings_;  // not yet in seconds_
  std::vector<double> seconds_;
};

}  // namespace clfft::runtime::cuda
