#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>

#include "runtime/backend.hpp"
#include "runtime/opencl/bindings.hpp"

namespace clfft::runtime {

// Whether the command has ended, well or badly.
[[nodiscard]] bool finished(const cl::Event& event);

// The commands of one operation, each after the one before on any kind of queue, the first after a wait list.
//
// A driver holds about a kilobyte for each pending launch, so a long chain waits for its own earlier ones. It does so
// only once it has seen one of them start: until then it may be held up by an event that the caller has yet to set.
class Chain : public Queue {
 public:
  // Launches that are enqueued without a wait. At most twice as many are pending in a chain that is under way.
  static constexpr std::int64_t stretch = 1024;

  enum class Events : std::uint8_t { none, last, timed };  // which of them the owner will ask for

  // The queue is not retained, and must outlive the chain.
  explicit Chain(const cl::CommandQueue& queue, std::span<const cl_event> wait_list = {}, Events events = Events::none);
  Chain(cl::CommandQueue&&, std::span<const cl_event> = {}, Events = Events::none) = delete;

  [[nodiscard]] cl_context context() const override;
  [[nodiscard]] const void* device_id() const override;
  [[nodiscard]] DeviceInfo device() const override;
  [[nodiscard]] std::vector<Handle> load(const Program& program, const std::string& dump_path) const override;

  void launch(const Handle& loaded, const Kernel& kernel, Count groups, std::span<const Value> values) override;
  void fill(const Buffer& buffer, std::uint8_t byte) override;
  void read(const Buffer& buffer, std::span<std::byte> bytes) override;
  void finish() override { queue_.finish(); }

  [[nodiscard]] std::optional<std::uint64_t> order() const override;
  void will_mark() override { events_ = std::max(events_, Events::last); }
  [[nodiscard]] Handle mark() override;
  [[nodiscard]] Progress progress(const Handle& mark) const override;
  void wait_for(const Handle& mark) override { wait_for(*Borrowed<cl::Event>(mark.get())); }

  [[nodiscard]] std::unique_ptr<Queue> side_queue(bool timed) const override;

  // The next command also waits for `event`, which may belong to another queue.
  void wait_for(const cl::Event& event);

  // The kernel's arguments are set. Its time counts towards `pass`, or towards none where that is negative.
  void launch(const cl::Kernel& kernel, std::int64_t groups, std::int64_t group_size, int pass);

  // Completes when every command so far has. Costs a marker under Events::none.
  [[nodiscard]] cl::Event last();

  // Waits for the chain and sums the device time by pass. Needs Events::timed and a profiling queue.
  [[nodiscard]] std::vector<double> seconds_by_pass() override;

 private:
  // As OpenCL takes a wait list: null when empty.
  [[nodiscard]] const cl_event* wait_list() const;
  void advance(cl::Event event);
  void keep_pace();
  void add_up_times();

  const cl::CommandQueue& queue_;
  std::unique_ptr<cl::CommandQueue> own_queue_;  // of a side queue
  Events events_;
  bool in_order_;
  cl::Event last_;       // null unless it stands for all that the chain has enqueued or been told to wait for
  cl::Event first_;      // the earliest at hand that follows all that the chain has been told to wait for
  cl::Event milestone_;  // of the launch that began this stretch
  std::int64_t launches_ = 0;
  std::vector<std::pair<int, cl::Event>> timed_;  // not yet in seconds_
  std::vector<double> seconds_;

  // What the next command waits for. A list of any usual length stays off the heap.
  std::array<std::byte, 64 * sizeof(cl_event)> arena_;
  std::pmr::monotonic_buffer_resource memory_{arena_.data(), arena_.size()};
  std::pmr::vector<cl::Event> waits_{&memory_};
};

}  // namespace clfft::runtime
