#include "fft/executable.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/program_cache.hpp"

namespace clfft::fft {
namespace {

template <class Number>
std::uint64_t bits_of(Number number) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &number, sizeof number);
  return bits;
}

}  // namespace

Executable::Executable(Problem problem, Schedule schedule, const runtime::Device& device, const std::string& dump_path)
    : problem_(std::move(problem)), schedule_(std::move(schedule)) {
  Program program = write_program(problem_, schedule_, device.info);
  const cl::Program built = runtime::built_program(device, program.source, dump_path);
  for (const Signature& kernel : program.kernels) kernels_.push_back({{built, kernel.name.c_str()}, kernel.arguments});
  for (const Signature& kernel : program.filter_kernels)
    filter_kernels_.push_back({{built, kernel.name.c_str()}, kernel.arguments});

  constant_bytes_ = std::ssize(program.constants);
  if (constant_bytes_ > 0)
    constants_ = cl::Buffer(device.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, program.constants.size(),
                            program.constants.data());
  if (const Count bytes = schedule_.item_bytes[static_cast<std::size_t>(Buffer::spectrum)]; bytes > 0)
    spectrum_ = cl::Buffer(device.context, CL_MEM_READ_WRITE, bytes);
}

std::optional<runtime::DeviceInfo> Executable::tighter_limits(const runtime::Device& device) const {
  std::optional<runtime::DeviceInfo> tighter;
  const auto check = [&](const std::vector<Kernel>& kernels, const std::vector<Pass>& passes) {
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      const auto limit =
          static_cast<Count>(kernels[i].handle.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device.handle));
      if (passes[i].threads() <= limit || device.info.kernels_understate_group_size) continue;
      if (!tighter) tighter = device.info;
      tighter->max_group_size = std::min(tighter->max_group_size, std::max<Count>(limit, 1));
    }
  };
  check(kernels_, schedule_.passes);
  check(filter_kernels_, schedule_.filter_passes);
  return tighter;
}

Executable::Location Executable::locate(const Array& array, int plane, const Operands& operands, Chunk chunk) const {
  if (is_scratch(array.buffer))
    return {operands.scratch.memory, operands.scratch.offset + schedule_.scratch_offset(array.buffer, operands.batch)};
  if (array.buffer == Buffer::spectrum) return {spectrum_, 0};
  if (array.buffer == Buffer::filter) return {operands.filter.memory, operands.filter.offset};
  const bool input = array.buffer == Buffer::input;
  const runtime::BufferAt& buffer = (input ? operands.in : operands.out).at(plane);
  // A callback sees the whole batch, and is told the chunk's place in elements instead.
  const Count skipped = callback_of(problem_, array) != nullptr ? 0 : chunk.first * array.strides.back();
  return {buffer.memory,
          buffer.offset + skipped * element_bytes(input ? problem_.in : problem_.out, problem_.precision)};
}

// Kernels compute forward transforms only; conjugating makes the backward ones.
double Executable::gain(const Array& array, bool imaginary, const Operands& operands) const {
  const bool backward = problem_.kind == Kind::real_backward || (problem_.kind == Kind::complex && operands.backward);
  double scale = 1;
  bool conjugates = backward;
  if (array.buffer == Buffer::spectrum) {
    for (const Axis& axis : problem_.axes) scale /= static_cast<double>(axis.length);
    conjugates = problem_.correlate;
  } else if (array.buffer == Buffer::output) {
    scale = operands.scale;
    conjugates = backward || problem_.kind == Kind::convolution;
  }
  return imaginary && conjugates ? -scale : scale;
}

void Executable::launch(runtime::Chain& chain, Kernel& kernel, const Pass& pass, const Operands& operands, Chunk chunk,
                        int number) const {
  using What = Argument::What;
  for (cl_uint i = 0; i < kernel.arguments.size(); ++i) {
    const auto [what, target, index] = kernel.arguments[i];
    const Array& array = target ? pass.target() : pass.source();
    // Calls to the driver are most of a small transform's time. A caller's buffer may be new under an old handle.
    const auto set = [&](const auto& value) { kernel.handle.setArg(i, value); };
    const auto update = [&](auto scalar) {
      if (const auto bits = bits_of(scalar); kernel.held[i] != bits) {
        set(scalar);
        kernel.held[i] = bits;
      }
    };
    switch (what) {
      case What::buffer:
        set(locate(array, index, operands, chunk).memory);
        break;
      case What::buffer_offset:
        update(cl_long{locate(array, index, operands, chunk).offset});
        break;
      case What::first_offset:
        update(cl_long{chunk.first * array.strides.back()});
        break;
      case What::userdata: {
        const std::vector<cl::Buffer>& userdata = target ? operands.post_userdata : operands.pre_userdata;
        set(index < std::ssize(userdata) ? userdata[index] : cl::Buffer());
        break;
      }
      case What::real_gain:
      case What::imaginary_gain:
        if (const double value = gain(array, what == What::imaginary_gain, operands);
            problem_.precision == Precision::f64)
          update(value);
        else
          update(static_cast<float>(value));
        break;
      case What::constants:
      case What::spectrum:
        if (!kernel.held[i]) set(what == What::constants ? constants_ : spectrum_);
        kernel.held[i] = 0;
        break;
      case What::items:
        update(cl_long{chunk.count});
        break;
    }
  }
  chain.launch(kernel.handle, pass.groups(chunk.count), pass.threads(), number);
}

// A preparation that failed, with the wait list of its transform, is made again.
void Executable::prepare_spectrum(runtime::Chain& chain, const Operands& operands) {
  if (spectrum_ready_() != nullptr && spectrum_ready_.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() >= CL_COMPLETE) {
    chain.wait_for(spectrum_ready_);
    return;
  }
  for (std::size_t i = 0; i < filter_kernels_.size(); ++i)
    launch(chain, filter_kernels_[i], schedule_.filter_passes[i], operands, {0, 1}, -1);
  spectrum_ready_ = chain.last();
}

void Executable::enqueue(runtime::Chain& chain, const Operands& operands) {
  if (problem_.kind == Kind::convolution) prepare_spectrum(chain, operands);
  for (Count first = 0; first < operands.batch; first += schedule_.chunk_items)
    for (std::size_t i = 0; i < kernels_.size(); ++i)
      launch(chain, kernels_[i], schedule_.passes[i], operands,
             {first, std::min(schedule_.chunk_items, operands.batch - first)}, static_cast<int>(i));
}

}  // namespace clfft::fft
