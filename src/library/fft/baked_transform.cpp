#include "fft/baked_transform.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "fft/kernel/program.hpp"
#include "fft/planner/aliasing.hpp"

namespace clfft::fft {
namespace {

using runtime::Executor;
using runtime::Operands;
using runtime::Slot;

int userdata_count(const Side& side) { return side.callback ? side.callback->userdata_count : 0; }

class BakedTransform : public runtime::Baked {
 public:
  BakedTransform(Problem problem, Schedule schedule, const runtime::DeviceInfo& device)
      : problem_(std::move(problem)),
        schedule_(std::move(schedule)),
        // A callback may address anything, so nothing is known to be wrong.
        sides_may_coincide_(problem_.in_place || problem_.in.callback || problem_.out.callback ||
                            sides_can_coincide(problem_, schedule_)) {
    Code code = write_code(problem_, schedule_, device);
    program.sources = {std::move(code.source)};
    signatures_ = std::move(code.signatures);
    for (const Pass& pass : schedule_.passes) {
      add_kernel(pass, static_cast<int>(program.pass_names.size()));
      program.pass_names.push_back(fmt::format("pass {}", program.pass_names.size() + 1));
    }
    for (const Pass& pass : schedule_.filter_passes) add_kernel(pass, -1);

    const Count batch = problem_.batch_axes.back().length;
    program.scratch_bytes = schedule_.scratch_bytes(batch);
    program.description = describe(schedule_, batch) + fmt::format("tables: {} bytes\n", code.constants.size());
    constants_ = program.add_table(std::move(code.constants));
    spectrum_ = program.add_table({schedule_.item_bytes[static_cast<std::size_t>(Buffer::spectrum)], nullptr});
  }

  void prepare(Executor& executor) override {
    for (std::size_t i = 0; i < schedule_.filter_passes.size(); ++i)
      launch(executor, schedule_.passes.size() + i, schedule_.filter_passes[i], {}, {0, 1});
  }

  void check(const Operands& operands) const override {
    const auto in = operands.buffers.first(plane_count(problem_.in)), out = operands.buffers.subspan(in.size());
    if (!sides_may_coincide_ && std::ranges::find_first_of(in, out, &runtime::Buffer::starts_with) != in.end())
      throw base::Error(CLFFT_INVALID_ARG_VALUE,
                        "the input buffer is also the output, but the two sides lie differently in it");
    if (!problem_.out.callback && out.size() == 2 && out[0].starts_with(out[1]))
      throw base::Error(CLFFT_INVALID_ARG_VALUE, "the result's real and imaginary planes are the same memory");
  }

  void enqueue(Executor& executor, const Operands& operands) override {
    for (Count first = 0; first < operands.batch; first += schedule_.chunk_items)
      for (std::size_t i = 0; i < schedule_.passes.size(); ++i)
        launch(executor, i, schedule_.passes[i], operands,
               {first, std::min(schedule_.chunk_items, operands.batch - first)});
  }

 private:
  // Some of a batch's items.
  struct Chunk {
    Count first, count;
  };

  void add_kernel(const Pass& pass, int number) {
    program.add_kernel(signatures_[program.kernels.size()].name, pass.threads(), number);
  }

  [[nodiscard]] Slot slot_of(const Array& array, int plane, const Operands& operands, Chunk chunk) const {
    if (is_scratch(array.buffer)) return runtime::scratch + schedule_.scratch_offset(array.buffer, operands.batch);
    if (array.buffer == Buffer::spectrum) return spectrum_;
    if (array.buffer == Buffer::filter)
      return runtime::setting(userdata_count(problem_.in) + userdata_count(problem_.out));
    const bool input = array.buffer == Buffer::input;
    // A callback sees the whole batch, and is told the chunk's place in elements instead.
    const Count skipped = callback_of(problem_, array) != nullptr ? 0 : chunk.first * array.strides.back();
    return runtime::operand(plane + (input ? 0 : plane_count(problem_.in))) +
           skipped * element_bytes(input ? problem_.in : problem_.out, problem_.precision);
  }

  // Kernels compute forward transforms only; conjugating makes the backward ones.
  [[nodiscard]] double gain(const Array& array, bool imaginary, const Operands& operands) const {
    double scale = 1;
    bool conjugates = operands.backward;
    if (array.buffer == Buffer::spectrum) {
      for (const Axis& axis : problem_.axes) scale /= static_cast<double>(axis.length);
      conjugates = problem_.correlate;
    } else if (array.buffer == Buffer::output) {
      scale = operands.alpha;
      conjugates = operands.backward || problem_.kind == Kind::convolution;
    }
    return imaginary && conjugates ? -scale : scale;
  }

  [[nodiscard]] runtime::Argument argument_for(Parameter parameter, const Pass& pass, const Operands& operands,
                                               Chunk chunk) const {
    using enum Parameter::What;
    const auto [what, target, index] = parameter;
    const Array& array = target ? pass.target() : pass.source();
    switch (what) {
      case buffer:
        return runtime::MemoryOf{slot_of(array, index, operands, chunk)};
      case buffer_offset:
        return runtime::OffsetOf{slot_of(array, index, operands, chunk)};
      case first_offset:
        return chunk.first * array.strides.back();
      case userdata:
        return runtime::MemoryOf{runtime::setting(index + (target ? userdata_count(problem_.in) : 0))};
      case real_gain:
      case imaginary_gain:
        return runtime::real_argument(gain(array, what == imaginary_gain, operands), problem_.precision);
      case constants:
        return runtime::MemoryOf{constants_};
      case spectrum:
        return runtime::MemoryOf{spectrum_};
      case items:
        break;
    }
    return chunk.count;
  }

  void launch(Executor& executor, std::size_t kernel, const Pass& pass, const Operands& operands, Chunk chunk) {
    arguments_.clear();
    for (const Parameter parameter : signatures_[kernel].parameters)
      arguments_.push_back(argument_for(parameter, pass, operands, chunk));
    executor.launch({kernel, pass.groups(chunk.count), arguments_});
  }

  Problem problem_;
  Schedule schedule_;
  bool sides_may_coincide_;
  std::vector<Signature> signatures_;
  Slot constants_, spectrum_;
  std::vector<runtime::Argument> arguments_;  // kept, so that a launch allocates nothing
};

}  // namespace

std::unique_ptr<runtime::Baked> baked_transform(Problem problem, Schedule schedule, const runtime::DeviceInfo& device) {
  return std::make_unique<BakedTransform>(std::move(problem), std::move(schedule), device);
}

}  // namespace clfft::fft
