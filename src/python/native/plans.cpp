// What all plans do, and the settings of transforms.
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "binding.hpp"

namespace clfft::python {
namespace {

using Axes = std::vector<std::array<cl_ulong, 3>>;
using Memories = std::vector<const Memory*>;

template <class T>
cl_uint count_of(const std::vector<T>& list) {
  return static_cast<cl_uint>(list.size());
}

std::vector<clfftAxis> described(const Axes& axes) {
  std::vector<clfftAxis> list;
  for (const auto& [length, in, out] : axes) list.push_back({length, in, out});
  return list;
}

void create_transform(Plan* self, Address context, const Axes& axes, const Axes& batch_axes, bool is_double,
                      bool in_place, bool backward, double scale, int effort) {
  clfftPlanHandle handle = 0;
  check(clfftCreatePlanFromAxes(&handle, pointer_at<cl_context>(context), count_of(axes), described(axes).data(),
                                count_of(batch_axes), described(batch_axes).data()));
  const auto statuses = {clfftSetPlanPrecision(handle, is_double ? CLFFT_DOUBLE : CLFFT_SINGLE),
                         clfftSetResultLocation(handle, in_place ? CLFFT_INPLACE : CLFFT_OUTOFPLACE),
                         clfftSetPlanScaleDouble(handle, CLFFT_FORWARD, scale),
                         clfftSetPlanScaleDouble(handle, CLFFT_BACKWARD, scale),
                         clfftSetPlanEffort(handle, static_cast<clfftEffort>(effort))};
  for (const clfftStatus status : statuses) {
    if (status != CLFFT_SUCCESS) clfftDestroyPlan(&handle);
    check(status);
  }
  new (self) Plan();
  self->handle = handle;
  self->is_transform = true;
  self->direction = backward ? CLFFT_BACKWARD : CLFFT_FORWARD;
}

void set_callback(const Plan& plan, bool is_post, const std::string& name, const std::string& source,
                  cl_ulong local_bytes, const Memories& userdata, bool wide_offsets) {
  std::vector<cl_mem> buffers;
  for (const Memory* memory : userdata) {
    if (place_of(memory).offset != 0) throw nb::value_error("userdata must begin where its buffer does");
    buffers.push_back(place_of(memory).memory);
  }
  auto callback = blank<clfftCallback>();
  callback.type = is_post ? POSTCALLBACK : PRECALLBACK;
  callback.name = name.c_str();
  callback.source = source.c_str();
  callback.localBytes = local_bytes;
  callback.userdataCount = count_of(buffers);
  callback.userdata = buffers.data();
  callback.wideOffsets = wide_offsets ? CL_TRUE : CL_FALSE;
  check(clfftSetPlanCallbackEx(plan.handle, &callback));
}

// Each run brings the filters.
void set_filter(const Plan& plan, int mode, int layout, const std::vector<cl_ulong>& lengths, cl_ulong bank_axes) {
  auto filter = blank<clfftFilter>();
  filter.mode = static_cast<clfftFilterMode>(mode);
  filter.layout = static_cast<clfftLayout>(layout);
  filter.rank = count_of(lengths);
  filter.lengths = lengths.data();
  filter.bankAxes = bank_axes;
  filter.atEnqueue = CL_TRUE;
  check(clfftSetPlanFilter(plan.handle, &filter));
}

void set_frames(const Plan& plan, bool of_output, cl_ulong samples, const std::vector<double>& window, cl_ulong hop,
                cl_ulong padding, int ends, cl_ulong count, cl_ulong distance, cl_uint taps, bool removes_mean) {
  auto frames = blank<clfftFrames>();
  frames.samples = samples;
  frames.length = window.size();
  frames.window = window.data();
  frames.hop = hop;
  frames.padding = padding;
  frames.ends = static_cast<clfftEnds>(ends);
  frames.count = count;
  frames.distance = distance;
  frames.taps = taps;
  frames.removeMean = removes_mean ? CL_TRUE : CL_FALSE;
  check(clfftSetPlanFrames(plan.handle, of_output ? CLFFT_OUTPUT : CLFFT_INPUT, &frames));
}

void set_power(const Plan& plan, bool magnitude, bool one_sided, bool sums) {
  auto power = blank<clfftPower>();
  power.magnitude = magnitude ? CL_TRUE : CL_FALSE;
  power.oneSided = one_sided ? CL_TRUE : CL_FALSE;
  power.group = sums ? CLFFT_ALL_FRAMES : 0;
  check(clfftSetPlanPower(plan.handle, &power));
}

// Gives the bytes of the scratch and of the tables, the passes, and the steps.
std::array<cl_ulong, 4> bake(const Plan& plan, Address queue) {
  auto* on = pointer_at<cl_command_queue>(queue);
  check(clfftBakePlan(plan.handle, 1, &on, nullptr, nullptr));
  std::size_t scratch = 0;
  cl_ulong tables = 0, steps = 1;
  cl_uint passes = 0;
  check(clfftGetTmpBufSize(plan.handle, &scratch));
  check(clfftGetPlanTableSize(plan.handle, &tables));
  check(clfftGetPlanPassCount(plan.handle, &passes));
  if (!plan.is_transform) check(clfftGetPlanStepCount(plan.handle, &steps));
  return {scratch, tables, passes, steps};
}

std::string description(const Plan& plan) {
  std::size_t needed = 0;
  check(clfftGetPlanDescription(plan.handle, 0, nullptr, &needed));
  std::vector<char> text(needed);
  check(clfftGetPlanDescription(plan.handle, needed, text.data(), nullptr));
  return text.data();
}

struct Numbers {
  double alpha = 0, beta = 0;
  cl_ulong first_step = 0, step_count = 0;
};

// A transform's arrays are its input, its output and perhaps its filters. With a wait list, even an empty one, it gives
// an event.
Address enqueue(const Plan& plan, Address queue, const Memories& arrays, const Memory* scratch, const Numbers* numbers,
                const std::optional<std::vector<Address>>& wait_list) {
  std::vector<cl_event> waits;
  for (const Address event : wait_list.value_or(std::vector<Address>())) waits.push_back(pointer_at<cl_event>(event));
  cl_event done = nullptr;
  const auto submit = [&](const auto& call, const auto& descriptor) {
    check(call(plan.handle, pointer_at<cl_command_queue>(queue), &descriptor, count_of(waits),
               waits.empty() ? nullptr : waits.data(), wait_list ? &done : nullptr));
    return address_of(done);
  };
  if (plan.is_transform) {
    auto operands = blank<clfftOperands>();
    operands.direction = plan.direction;
    operands.input[0] = place_of(arrays.at(0));
    operands.output[0] = place_of(arrays.at(1));
    if (arrays.size() > 2) operands.filter = place_of(arrays[2]);
    operands.scratch = place_of(scratch);
    return submit(clfftEnqueueOperands, operands);
  }
  std::vector<clfftBuffer> buffers(arrays.size());
  std::ranges::transform(arrays, buffers.begin(), place_of);
  const auto [alpha, beta, first_step, step_count] = numbers != nullptr ? *numbers : Numbers();
  return submit(clfftEnqueueOperator, clfftArguments{sizeof(clfftArguments), count_of(buffers), buffers.data(),
                                                     place_of(scratch), alpha, beta, first_step, step_count});
}

// As enqueue(), in one step from capsules of DLPack on a GPU.
void transform(const Plan& plan, Address stream, nb::handle source, nb::handle target, nb::handle scratch) {
  const auto place_in = [](nb::handle capsule) {
    const nb::dlpack::dltensor& tensor = tensor_in(capsule);
    return clfftBuffer{clfftCudaMemory(tensor.data), tensor.byte_offset};
  };
  auto operands = blank<clfftOperands>();
  operands.direction = plan.direction;
  operands.input[0] = place_in(source);
  operands.output[0] = place_in(target);
  if (!scratch.is_none()) operands.scratch = place_in(scratch);
  const WithoutGil waits;
  check(clfftEnqueueOperands(plan.handle, clfftCudaQueue(pointer_at<clfftCudaStream>(stream)), &operands, 0, nullptr,
                             nullptr));
}

}  // namespace

// On CUDA this waits for the device.
Plan::~Plan() {
  if (handle == 0 || is_disowned()) return;
  const WithoutGil waits;
  clfftDestroyPlan(&handle);
}

void bind_plans(nb::module_& module) {
  const nb::call_guard<WithoutGil> waits;
  nb::class_<Numbers>(module, "Numbers").def(nb::init<double, double, cl_ulong, cl_ulong>());
  nb::class_<Plan>(module, "Plan")
      .def("__init__", create_transform)
      .def("set_layouts",
           [](const Plan& plan, int in, int out) {
             check(clfftSetLayout(plan.handle, static_cast<clfftLayout>(in), static_cast<clfftLayout>(out)));
           })
      .def(
          "set_trig_kind",
          [](const Plan& plan, cl_uint rank, int kind) {
            check(clfftSetPlanTrigKinds(plan.handle, rank, std::vector(rank, static_cast<clfftTrigKind>(kind)).data()));
          })
      .def("set_input_window",
           [](const Plan& plan, const std::vector<cl_ulong>& counts) {
             check(clfftSetPlanWindow(plan.handle, CLFFT_INPUT, count_of(counts), nullptr, counts.data()));
           })
      .def("set_input_storage",
           [](const Plan& plan, int storage) {
             check(clfftSetPlanStorage(plan.handle, CLFFT_INPUT, static_cast<clfftStorage>(storage)));
           })
      .def("set_filter", set_filter)
      .def("set_frames", set_frames)
      .def("set_power", set_power)
      .def("set_callback", set_callback)
      .def("bake", bake, waits)
      .def("description", description)
      .def("transform", transform, nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
      .def("enqueue", enqueue, nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg().none(), waits);
}

}  // namespace clfft::python
