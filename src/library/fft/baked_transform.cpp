#include "fft/baked_transform.hpp"

#include <algorithm>
#include <cmath>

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
        sharing_(problem_.in_place ? Sharing::as_usual : sharing_of(problem_, schedule_)) {
    Code code = write_code(problem_, schedule_, device);
    program.sources = {std::move(code.source)};
    for (std::size_t i = 0; i < schedule_.launch_count(); ++i) {
      add_kernel(std::move(code.signatures[i]), schedule_.launch(i), static_cast<int>(i));
      program.pass_names.push_back(fmt::format("pass {}", i + 1));
    }
    for (const Pass& pass : schedule_.filter_passes)
      add_kernel(std::move(code.signatures[kernels_.size()]), {&pass, 1}, -1);

    const Count batch = problem_.batch_axes.back().length;
    program.scratch_bytes = schedule_.scratch_bytes(batch);
    program.counter_bytes = schedule_.counter_bytes(batch);
    program.description = describe(schedule_, batch) + fmt::format("tables: {} bytes\n", code.constants.size());
    constants_ = program.add_table(std::move(code.constants));
    if (problem_.filter_at_enqueue) {
      constexpr Count alignment = 256;
      const Count bytes = schedule_.spectrum_bytes() * filter_items(std::min(batch, schedule_.chunk_items));
      spectrum_ = runtime::scratch + round_up(program.scratch_bytes, alignment);
      program.scratch_bytes = spectrum_.offset + bytes;
      program.description += fmt::format("more scratch, for the spectra of a run's filters: {} bytes\n", bytes);
    } else {
      spectrum_ = program.add_table({schedule_.spectrum_bytes() * filter_items(batch), nullptr});
    }
  }

  void prepare(Executor& executor) override {
    const Count items = filter_items(problem_.batch_axes.back().length);
    for (Count first = 0; first < items; first += schedule_.chunk_items) transform_filters(executor, first, items);
  }

  void check(const Operands& operands) const override {
    const auto out = operands.buffers.last(plane_count(problem_.out));
    // A callback may address anything, so nothing is known to be wrong.
    if (sharing_ == Sharing::impossible && !problem_.in.callback && !problem_.out.callback &&
        !sides_are_apart(operands))
      throw base::Error(CLFFT_INVALID_ARG_VALUE,
                        "the input buffer is also the output, but the two sides lie differently in it");
    if (!problem_.out.callback && out.size() == 2 && out[0].starts_with(out[1]))
      throw base::Error(CLFFT_INVALID_ARG_VALUE, "the result's real and imaginary planes are the same memory");
  }

  void enqueue(Executor& executor, const Operands& operands) override {
    const bool apart = sides_are_apart(operands);
    const bool works_in_output = schedule_.works_in_output(apart);
    const bool falling = !apart && sharing_ == Sharing::items_falling;
    const Count step = falling || (!apart && sharing_ == Sharing::items_rising) ? 1 : schedule_.chunk_items;
    for (Count done = 0; done < operands.batch; done += step) {
      const Count first = falling ? operands.batch - 1 - done : done, end = std::min(first + step, operands.batch);
      if (problem_.filter_at_enqueue && (problem_.filter_per_item || done == 0))
        transform_filters(executor, problem_.filter_per_item ? first : 0, filter_items(end));
      for (std::size_t i = 0; i < schedule_.launch_count(); ++i)
        launch(executor, i, {first, end, operands.alpha, operands.backward, works_in_output});
    }
  }

 private:
  // All that a launch's arguments depend on.
  struct Chunk {
    Count first = 0, end = 1;  // of its items
    double scale = 1;
    bool backward = false;
    bool works_in_output = false;
    bool operator==(const Chunk&) const = default;
  };

  // A small transform is usually run again and again, so each kernel keeps its last launch.
  struct KernelState {
    std::vector<Parameter> parameters;
    std::span<const Pass> passes;
    std::optional<Chunk> chunk;
    Count groups;
    std::vector<runtime::Argument> arguments;
  };

  [[nodiscard]] bool sides_are_apart(const Operands& operands) const {
    const auto in = operands.buffers.first(plane_count(problem_.in));
    const auto out = operands.buffers.last(plane_count(problem_.out));
    return std::ranges::find_first_of(in, out, &runtime::Buffer::starts_with) == in.end();
  }

  void add_kernel(Signature signature, std::span<const Pass> passes, int number) {
    program.add_kernel(std::move(signature.name), passes.front().threads(), number);
    program.kernels.back().starts_early = schedule_.starts_early;
    program.kernels.back().struct_members = std::ranges::count_if(signature.parameters, &Parameter::is_number);
    kernels_.push_back({std::move(signature.parameters), passes, {}, 0, {}});
  }

  // How many of so many items have filters of their own.
  [[nodiscard]] Count filter_items(Count items) const { return problem_.filter_per_item ? items : 1; }

  void transform_filters(Executor& executor, Count first, Count items) {
    for (std::size_t i = schedule_.launch_count(); i < kernels_.size(); ++i) launch(executor, i, {first, items});
  }

  [[nodiscard]] Slot filter_slot(Buffer buffer, const Chunk& chunk) const {
    const Count skipped = problem_.filter_per_item ? chunk.first : 0;
    if (buffer == Buffer::spectrum)
      return spectrum_ + (problem_.filter_at_enqueue ? 0 : skipped * schedule_.spectrum_bytes());
    const Slot filter = problem_.filter_at_enqueue
                            ? runtime::operand(plane_count(problem_.in))
                            : runtime::setting(userdata_count(problem_.in) + userdata_count(problem_.out));
    return filter + skipped * problem_.batch_axes.back().filter_stride * filter_element_bytes(problem_);
  }

  [[nodiscard]] Count items_in(const Chunk& chunk) const {
    return std::min(schedule_.chunk_items, chunk.end - chunk.first);
  }

  [[nodiscard]] Count elements_before(const Chunk& chunk, Buffer side) const {
    const Axis& batch = problem_.batch_axes.back();
    return chunk.first * (side == Buffer::input ? batch.in : batch.out).stride;
  }

  [[nodiscard]] Slot slot_of(Buffer buffer, int plane, const Chunk& chunk) const {
    if (buffer == Buffer::work && chunk.works_in_output) buffer = Buffer::output;
    if (is_scratch(buffer))
      return runtime::scratch + schedule_.scratch_offset(buffer, problem_.batch_axes.back().length);
    if (!is_side(buffer)) return filter_slot(buffer, chunk);
    const bool input = buffer == Buffer::input;
    // A callback sees the whole batch, and is told the chunk's place in elements instead.
    const Count skipped = callback_of(problem_, buffer) != nullptr ? 0 : elements_before(chunk, buffer);
    return runtime::operand(plane + (input ? 0 : plane_count(problem_.in) + (problem_.filter_at_enqueue ? 1 : 0))) +
           skipped * element_bytes(input ? problem_.in : problem_.out, problem_.precision);
  }

  // Kernels compute forward transforms only; conjugating makes the backward ones.
  [[nodiscard]] double gain(Buffer buffer, bool imaginary, const Chunk& chunk) const {
    double scale = 1;
    bool conjugates = chunk.backward;
    if (buffer == Buffer::spectrum) {
      for (const Axis& axis : problem_.axes) scale /= static_cast<double>(axis.length);
      conjugates = problem_.correlate;
    } else if (buffer == Buffer::output) {
      scale = chunk.scale;
      if (problem_.out.power) scale = problem_.out.power->magnitude ? std::abs(scale) : scale * scale;
      if (problem_.paired_frames > 0) scale /= 2;
      conjugates = chunk.backward || problem_.kind == Kind::convolution;
    }
    return imaginary && conjugates ? -scale : scale;
  }

  [[nodiscard]] runtime::Argument argument_for(Parameter parameter, const Chunk& chunk) const {
    using enum Parameter::What;
    const auto [what, buffer, index] = parameter;
    switch (what) {
      case memory:
        return runtime::MemoryOf{slot_of(buffer, index, chunk)};
      case offset:
        return runtime::OffsetOf{slot_of(buffer, index, chunk)};
      case first_offset:
        return elements_before(chunk, buffer);
      case userdata:
        return runtime::MemoryOf{
            runtime::setting(index + (buffer == Buffer::output ? userdata_count(problem_.in) : 0))};
      case real_gain:
      case imaginary_gain:
        return runtime::real_argument(gain(buffer, what == imaginary_gain, chunk), problem_.precision);
      case constants:
        return runtime::MemoryOf{constants_};
      case spectrum:
        return runtime::MemoryOf{spectrum_};
     case slots:
        return schedule_.uses_scratch(chunk.works_in_output) ? schedule_.slots() : 0;
      case items:
        break;
    }
    return items_in(chunk);
  }

  void launch(Executor& executor, std::size_t index, const Chunk& chunk) {
    KernelState& kernel = kernels_[index];
    if (kernel.chunk != chunk) {
      kernel.arguments.resize(kernel.parameters.size());
      std::ranges::transform(kernel.parameters, kernel.arguments.begin(),
                             [&](Parameter parameter) { return argument_for(parameter, chunk); });
      kernel.groups = groups_of(kernel.passes, items_in(chunk));
      kernel.chunk = chunk;
    }
    executor.launch({index, kernel.groups, kernel.arguments});
  }

  Problem problem_;
  Schedule schedule_;
  Sharing sharing_;
  std::vector<KernelState> kernels_;
  Slot constants_, spectrum_;
};

}  // namespace

std::unique_ptr<runtime::Baked> baked_transform(Problem problem, Schedule schedule, const runtime::DeviceInfo& device) {
  return std::make_unique<BakedTransform>(std::move(problem), std::move(schedule), device);
}

}  // namespace clfft::fft
