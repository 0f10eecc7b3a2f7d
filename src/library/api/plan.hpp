#pragma once

#include <clFFT.ext.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "api/handles.hpp"
#include "fft/problem.hpp"
#include "runtime/device.hpp"
#include "runtime/scratch_pool.hpp"

namespace clfft::api {

struct CallbackSettings {
  std::optional<fft::Callback> callback;
  std::vector<cl::Buffer> userdata;  // one for each of the callback's pointers, null where it has none
};

// Gives the buffer that stands for one of a plan's in its copy.
using Carry = std::function<cl::Buffer(const cl::Buffer&)>;

[[nodiscard]] CallbackSettings carried(CallbackSettings callback, const Carry& carry);

// What a bake tells the caller.
struct Summary {
  std::int64_t scratch_bytes = 0;
  std::vector<std::string> pass_names;
  std::int64_t step_count = 1;
  std::string description;
};

// The life that plans of every kind share: baking for a queue's device, and running with events, scratch or a clock.
class Plan : public Object {
 public:
  [[nodiscard]] virtual const cl::Context& context() const = 0;

  // Unbaked. Without `carry`, callbacks stay behind when the context is another.
  [[nodiscard]] std::shared_ptr<Plan> copy(const cl::Context& context, Carry carry = {}) const;

  // Changes whenever a setting does.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  // These two un-bake.
  virtual void set_callback(clfftCallbackType type, CallbackSettings callback) = 0;
  void assume_device(const runtime::DeviceInfo& info);

  // Does nothing to a baked plan.
  void bake(const cl::CommandQueue& queue);

  // Throws CLFFT_INVALID_OPERATION unless the plan is baked.
  [[nodiscard]] const Summary& summary() const;

  // A run of a plan of any kind, on whole buffers.
  struct Call {
    std::span<const cl::Buffer> buffers;
    std::span<const cl::Buffer> userdata;  // if any, in place of the pre-callback's and then the post-callback's
    clfftDirection direction = CLFFT_FORWARD;
    std::uint64_t batch = 0;
    double alpha = 0, beta = 0;
    std::uint64_t first_step = 0, step_count = 0;
  };
  virtual void enqueue_call(const cl::CommandQueue& queue, const Call& call) = 0;

 protected:
  using Userdata = std::span<const cl::Buffer>;
  [[nodiscard]] static std::pair<Userdata, Userdata> userdata_of(Userdata given, const CallbackSettings& pre,
                                                                 const CallbackSettings& post);

  // One run, on operands that have been found sound. `launch` adds its commands, given scratch that is large enough.
  struct Run {
    const cl::CommandQueue& queue;
    clfftBuffer scratch;
    std::function<void(runtime::Chain& chain, const runtime::BufferAt& scratch)> launch;
  };

  // These two bake if need be.
  void enqueue_run(const Run& run, std::span<const cl_event> wait_list, cl_event* done);
  void profile_run(const Run& run, std::span<double> seconds);

  void check_queue(const cl::CommandQueue& queue) const;
  void unbake();

  // Where a source that is compiled goes, or empty for nowhere.
  [[nodiscard]] std::string dump_path(std::string_view family) const;

  static void require_double(const runtime::Device& device);

 private:
  struct Baked {
    cl::Device device;
    Summary summary;
    runtime::ScratchPool pool;
  };

  [[nodiscard]] virtual std::shared_ptr<Plan> copy_settings(const cl::Context& context, const Carry& carry) const = 0;
  [[nodiscard]] virtual Summary build_kernels(const runtime::Device& device) = 0;
  virtual void drop_kernels() = 0;

  [[nodiscard]] runtime::BufferAt scratch_of(const Run& run) const;
  [[nodiscard]] bool needs_pool(const runtime::BufferAt& scratch) const;
  void launch(runtime::Chain& chain, const Run& run, const runtime::BufferAt& scratch);

  std::optional<runtime::DeviceInfo> assumed_device_;
  std::unique_ptr<Baked> baked_;
  std::uint64_t revision_ = 0;
};

// Runs `body` on the plan and the queue. A second queue is refused before anything else is looked at.
template <class Kind, class Body>
[[nodiscard]] clfftStatus with_one_queue(clfftPlanHandle handle, cl_uint count, const cl_command_queue* queues,
                                         const Body& body) {
  if (count > 1)
    return status_of([&] { throw Error(CLFFT_NOTIMPLEMENTED, "a plan runs on one queue, and {} were given", count); });
  return with_object<Kind>(handle, [&](Kind& plan) { body(plan, queues ? *queues : nullptr); });
}

}  // namespace clfft::api
