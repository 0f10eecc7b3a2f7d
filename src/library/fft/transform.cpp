#include "fft/transform.hpp"

#include "fft/executable.hpp"
#include "fft/planner/aliasing.hpp"
#include "fft/planner/planner.hpp"
#include "fft/tuning.hpp"
#include "runtime/error.hpp"

namespace clfft::fft {
namespace {

void check_callback_memory(const Problem& problem, const runtime::DeviceInfo& device) {
  const Count available = device.local_bytes + device.local_reserve;
  for (const Side* side : {&problem.in, &problem.out})
    if (side->callback && side->callback->local_bytes > available)
      throw runtime::Error(CLFFT_INVALID_ARG_VALUE,
                           "the callback {} asks for {} bytes of local memory, and the device has {}",
                           side->callback->name, side->callback->local_bytes, available);
}

// Before planning, which takes long for a huge length with many divisors. Whatever the plan, the device must hold both
// sides of one transform, unless callbacks stand for them, and the whole of an axis that is too long for one tile.
void check_size(const Problem& problem, const runtime::DeviceInfo& device) {
  Count bytes = 0;
  for (const Axis& axis : problem.axes) bytes = std::max(bytes, axis.length * scalar_bytes(problem.precision));
  for (const auto& [side, placement] : {std::pair{&problem.in, &Axis::in}, {&problem.out, &Axis::out}})
    if (!side->callback) bytes = std::max(bytes, span(problem, placement, 1) * element_bytes(*side, problem.precision));
  if (bytes > device.memory_bytes)
    throw runtime::Error(CLFFT_MEM_OBJECT_ALLOCATION_FAILURE,
                         "one transform needs at least {} bytes of memory, and the device has {}", bytes,
                         device.memory_bytes);
}

// Before tables are computed for a transform that no buffer could hold.
void check_memory(const Schedule& schedule, const runtime::DeviceInfo& device) {
  if (const Count bytes = schedule.scratch_bytes(1); bytes > device.max_buffer_bytes)
    throw runtime::Error(CLFFT_MEM_OBJECT_ALLOCATION_FAILURE,
                         "one transform needs {} bytes of scratch, and the device's largest buffer holds {}", bytes,
                         device.max_buffer_bytes);
}

bool coincide(const runtime::BufferAt& a, const runtime::BufferAt& b) {
  return a.memory() != nullptr && a.memory() == b.memory() && a.offset == b.offset;
}

Executable baked(const Problem& problem, runtime::Device device, const BakeOptions& options) {
  check_callback_memory(problem, device.info);
  check_size(problem, device.info);
  for (;;) {  // only a built kernel tells how many work-items it can have
    std::optional<Recipe> recipe = remembered_recipe(problem, device);
    Schedule schedule = recipe ? follow(*recipe, problem, device.info) : plan(problem, device.info);
    check_memory(schedule, device.info);
    if (!recipe && options.measure) schedule = follow(measured_recipe(problem, device), problem, device.info);
    Executable executable(problem, std::move(schedule), device, options.dump_path);
    const std::optional<runtime::DeviceInfo> tighter = executable.tighter_limits(device);
    if (!tighter) return executable;
    device.info = *tighter;
  }
}

}  // namespace

struct Transform::State {
  Executable executable;
  Count batch;
  // A callback may address anything, so nothing is known to be wrong.
  bool sides_may_coincide = executable.problem().in_place || executable.problem().in.callback ||
                            executable.problem().out.callback ||
                            sides_can_coincide(executable.problem(), executable.schedule());
};

Transform::Transform(const Problem& problem, const runtime::Device& device, const BakeOptions& options)
    : state_(new State{baked(normalised(problem), device, options), problem.batch_axes.back().length}) {}

Transform::~Transform() = default;

void Transform::enqueue(runtime::Chain& chain, const Operands& operands) {
  for (const runtime::BufferAt& in : operands.in)
    if (!state_->sides_may_coincide && (coincide(in, operands.out[0]) || coincide(in, operands.out[1])))
      throw runtime::Error(CLFFT_INVALID_ARG_VALUE,
                           "the input buffer is also the output, but the two sides lie differently in it");
  if (!state_->executable.problem().out.callback && coincide(operands.out[0], operands.out[1]))
    throw runtime::Error(CLFFT_INVALID_ARG_VALUE, "the result's real and imaginary planes are the same memory");
  state_->executable.enqueue(chain, operands);
}

Count Transform::scratch_bytes() const { return state_->executable.scratch_bytes(); }

int Transform::pass_count() const { return static_cast<int>(state_->executable.schedule().passes.size()); }

std::string Transform::description() const {
  return describe(state_->executable.schedule(), state_->batch) +
         fmt::format("tables: {} bytes\n", state_->executable.constant_bytes());
}

}  // namespace clfft::fft
