#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "api/handles.hpp"
#include "runtime/executable.hpp"

namespace clfft::api {

struct CallbackSettings {
  std::optional<base::Callback> callback;
  std::vector<runtime::Buffer> userdata;  // one for each of the callback's pointers, null where it has none
};

// Gives the buffer that stands for one of a plan's in its copy.
using Carry = std::function<runtime::Buffer(const runtime::Buffer&)>;

// One run of a plan of any kind, as the caller asks for it.
struct Call {
  std::span<const clfftBuffer> buffers;
  clfftBuffer scratch{};
  std::span<const runtime::Buffer> userdata;  // if any, in place of the pre-callback's and then the post-callback's
  clfftDirection direction = CLFFT_FORWARD;
  std::uint64_t batch = 0;
  double alpha = 0, beta = 0;
  std::uint64_t first_step = 0, step_count = 0;
};

// The life that plans of every kind share: callbacks, baking for a queue's device, and running on checked buffers.
class Plan : public Object {
 public:
  explicit Plan(runtime::ContextPointer context) : context_(std::move(context)) {}

  [[nodiscard]] const runtime::ContextPointer& context() const { return context_; }

  // Unbaked. Without `carry`, callbacks stay behind when the context is another.
  [[nodiscard]] std::shared_ptr<Plan> copy(const runtime::ContextPointer& context, Carry carry = {}) const;

  // Changes whenever a setting does.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  // These two un-bake.
  virtual void set_callback(clfftCallbackType type, CallbackSettings callback);
  void assume_device(const runtime::DeviceInfo& info);

  // Does nothing to a baked plan.
  void bake(const runtime::Queue& queue);

  // Throws CLFFT_INVALID_OPERATION unless the plan is baked.
  [[nodiscard]] const runtime::Program& program() const;

  // Throws where the settings contradict each other.
  [[nodiscard]] const runtime::Operator& posed();

  // These two bake if need be, but only once the call has been found sound.
  void enqueue(runtime::Queue& queue, const Call& call);
  void profile(runtime::Queue& queue, const Call& call, std::span<double> seconds);

 protected:
  void unbake();
  // These two are for changes that no kernel depends on. A next bake for the same device takes the kernels back.
  void unbake_for_numbers();
  void unbake_for_filter();

  CallbackSettings pre_, post_;

 private:
  [[nodiscard]] virtual std::shared_ptr<Plan> copy_settings(const runtime::ContextPointer& context,
                                                            const Carry& carry) const = 0;
  [[nodiscard]] virtual runtime::OperatorPointer pose() const = 0;
  // The call's numbers, checked.
  [[nodiscard]] virtual runtime::Operands numbers_of(const Call& call) = 0;
  // What follows the userdata among the settings.
  [[nodiscard]] virtual runtime::Buffer filter() const { return {}; }

  void check_queue(const runtime::Queue& queue) const;
  [[nodiscard]] runtime::Operands operands_of(const runtime::Queue& queue, const Call& call);
  void run(runtime::Queue& queue, runtime::Operands operands, const Call& call);

  runtime::ContextPointer context_;
  std::optional<runtime::DeviceInfo> assumed_device_;
  std::uint64_t revision_ = 0;

  // What has been made of the settings since they last changed.
  runtime::OperatorPointer operator_;
  std::vector<runtime::Need> needs_;
  std::unique_ptr<runtime::Executable> executable_, set_aside_;
  std::vector<runtime::Buffer> settings_;
  const void* device_id_ = nullptr;
  std::string device_name_;

  std::vector<runtime::Buffer> buffers_;  // of the call in progress; kept so that a run allocates nothing
};

}  // namespace clfft::api
