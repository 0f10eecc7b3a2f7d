#include "fft/quick/quick.hpp"

#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "fft/quick/tasks.hpp"

namespace clfft::fft::quick {
namespace {

using runtime::Slot;

constexpr Count alignment = 128;
constexpr std::array kernel_names{"clfft_sweep", "clfft_move", "clfft_gather"};  // in the order of `Work`

Count reals_of(const Shape& shape) { return product(shape.counts) / shape.counts.back() * (shape.is_real ? 1 : 2); }

// The axes from the closest in the input to the farthest. Arrays in scratch keep that order.
std::vector<std::size_t> memory_order(const Problem& problem) {
  const std::vector<Axis> axes = all_axes(problem);
  std::vector<std::size_t> order(axes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t a) {
    return std::pair{axes[a].in.stride == 0 || axes[a].length == 1, axes[a].in.stride};
  });
  return order;
}

Stored stored_side(const Problem& problem, const Side& side, Placement Axis::* placement, Slot first_plane) {
  const Count bytes = stored_bytes(side.storage, scalar_bytes(problem.precision));
  const Layout layout = stored_layout(side);
  Stored array{first_plane, first_plane + bytes, {}, bytes, layout == Layout::real, side.storage};
  if (layout == Layout::planar) array.im = runtime::operand(first_plane.index + 1);
  for (const Axis& axis : all_axes(problem))
    array.strides.push_back((axis.*placement).stride * (layout == Layout::interleaved ? 2 : 1));
  return array;
}

// A strided tile of a GPU must be some columns wide, to use whole sectors of memory.
Reach reach_of(const Geometry& geometry, Precision precision) {
  const Count columns = geometry.lanes > 1 ? 1 : 16 / scalar_bytes(precision);
  return {geometry.tile_cells, std::max(geometry.tile_cells / columns, radices.back())};
}

class QuickTransform : public runtime::Baked {
 public:
  QuickTransform(Problem problem, const runtime::DeviceInfo& device)
      : problem_(std::move(problem)),
        writer_{{device, problem_.precision}, device.compute_units, Constants(problem_.precision), {}} {
    const Reach reach = reach_of(writer_.geometry, problem_.precision);
    const std::vector<Leg> legs = route_of(problem_, reach);
    program.sources = {sweep_and_move_source(device, problem_.precision)};
    if (has_frames(problem_) || problem_.out.power)
      program.sources.push_back(gather_source(device, problem_.precision));
    choose_chunk(legs, device);
    if (problem_.kind == Kind::convolution) plan_filter(reach);
    const Slot output = runtime::operand(plane_count(problem_.in) + (problem_.filter_at_enqueue ? 1 : 0));
    stops_ = stops_of(problem_, legs, runtime::operand(0), output, chunk_items_);
    for (std::size_t i = 0; i < stops_.size(); ++i) {
      runtime::Kernel& kernel = program.kernels[stops_[i].kernel];
      kernel.pass = static_cast<int>(i);
      program.pass_names.push_back(fmt::format("pass {}", i + 1));
      program.description += fmt::format("pass {}: the quick kernel {}, on {} elements along axis {}\n", i + 1,
                                         kernel.name, stops_[i].errand.task.length, legs[i].axis);
    }
    std::vector<bool> together(legs.front().origin.size(), legs.size() > 1);
    together[legs.front().axis] = true;
    together.back() = false;
    sides_may_coincide_ = (legs.size() > 1 && chunk_items_ == batch()) || blocks_overlay(problem_, together);
    if (program.scratch_bytes > device.max_buffer_bytes) return;  // it will be dropped, so spare the tables
    constants_ = program.add_table(writer_.constants.image(device.max_buffer_bytes));
    tasks_ = program.add_table(std::move(all_tasks_));
  }

  void prepare(runtime::Executor& executor) override {
    const Count filters = problem_.filter_per_item ? batch() : 1;
    for (Count first = 0; first < filters; first += chunk_items_)
      transform_filters(executor, {first, first, 0, std::min(chunk_items_, filters - first)});
  }

  void check(const runtime::Operands& operands) const override {
    const auto in = operands.buffers.first(plane_count(problem_.in));
    const auto out = operands.buffers.last(plane_count(problem_.out));
    if (!sides_may_coincide_ && std::ranges::find_first_of(in, out, &runtime::Buffer::starts_with) != in.end())
      throw base::Error(CLFFT_INVALID_ARG_VALUE,
                        "the input buffer is also the output, but the two sides lie differently in it");
    if (out.size() == 2 && out[0].starts_with(out[1]))
      throw base::Error(CLFFT_INVALID_ARG_VALUE, "the result's real and imaginary planes are the same memory");
  }

  // The kernels transform forward. Conjugating before and after makes that backward, and a real result needs no second
  // conjugation. A convolution's first one follows its product.
  void enqueue(runtime::Executor& executor, const runtime::Operands& operands) override {
    const bool goes_back = operands.backward || problem_.kind == Kind::convolution;
    const Gains gains{operands.backward, operands.alpha, goes_back && problem_.out.layout != Layout::real};
    for (Count first = 0; first < operands.batch; first += chunk_items_) {
      const Count items = std::min(chunk_items_, operands.batch - first);
      if (problem_.filter_at_enqueue && (problem_.filter_per_item || first == 0))
        transform_filters(executor, {first, 0, 0, problem_.filter_per_item ? items : 1});
      run(executor, stops_, {first, first, problem_.filter_at_enqueue ? 0 : first, items}, gains);
    }
  }

 private:
  // Where it begins in each array, in items.
  struct Chunk {
    Count in_source, in_target, in_spectra, items;
  };

  // One launch of a route.
  struct Stop {
    Errand errand;
    std::size_t kernel;
    Count task_index;
    bool by_spectrum;
  };

  // At the two ends of a route.
  struct Gains {
    bool conjugates_source;
    double scale;
    bool conjugates_target;
  };

  [[nodiscard]] Count batch() const { return problem_.batch_axes.back().length; }

  // Legs write the two halves of the scratch in turn. These are their sizes for one item.
  [[nodiscard]] std::array<Count, 2> half_bytes(const std::vector<Leg>& legs) const {
    std::array<Count, 2> bytes{};
    for (std::size_t i = 0; i + 1 < legs.size(); ++i)
      bytes.at(i % 2) = std::max(bytes.at(i % 2), reals_of(legs[i].target) * scalar_bytes(problem_.precision));
    return bytes;
  }

  // A CPU's chunk stays in its cache. A GPU's is as small as it can be without adding launches that count.
  void choose_chunk(const std::vector<Leg>& legs, const runtime::DeviceInfo& device) {
    constexpr Count gpu_bytes = 256 << 20, core_bytes = 2 << 20, fewest_interleaved = 64, spare_bytes = 256;
    const auto [even, odd] = half_bytes(legs);
    const Count item_bytes = even + odd + (problem_.filter_at_enqueue ? std::max(even, odd) : 0);
    chunk_items_ = batch();
    if (item_bytes == 0 || !items_are_apart(problem_)) return;
    const auto is_farther = [&](const Axis& axis) { return axis.in.stride > problem_.batch_axes.back().in.stride; };
    const Count fewest = std::ranges::any_of(problem_.axes, is_farther) ? fewest_interleaved : 1;
    const Count wanted = (device.is_cpu ? core_bytes * device.compute_units : gpu_bytes) / item_bytes;
    const Count most = std::min(std::max(wanted, fewest), (device.max_buffer_bytes - spare_bytes) / item_bytes);
    chunk_items_ = ceil_div(batch(), ceil_div(batch(), std::max<Count>(most, 1)));
  }

  // The spectra of filters that come with a run lie at the start of the scratch, for one chunk at a time.
  void plan_filter(Reach reach) {
    const Problem filter = filter_problem(problem_);
    for (const Axis& axis : all_axes(filter)) writer_.spectrum_strides.push_back(axis.out.stride);
    const Count held = span(filter, &Axis::out, problem_.filter_at_enqueue ? chunk_items_ : batch());
    const Count bytes = held * 2 * scalar_bytes(filter.precision);
    spectrum_ = problem_.filter_at_enqueue ? runtime::scratch : program.add_table({bytes, nullptr});
    first_half_ = problem_.filter_at_enqueue ? round_up(bytes, alignment) : 0;
    const Slot values = problem_.filter_at_enqueue ? runtime::operand(plane_count(problem_.in)) : runtime::setting(0);
    filter_stops_ =
        stops_of(filter, route_of(filter, reach), values, spectrum_, problem_.filter_per_item ? chunk_items_ : 1);
  }

  void transform_filters(runtime::Executor& executor, Chunk chunk) {
    double scale = 1;
    for (const Axis& axis : problem_.axes) scale /= static_cast<double>(axis.length);
    run(executor, filter_stops_, chunk, {false, scale, problem_.correlate});
  }

  std::vector<Stop> stops_of(const Problem& problem, const std::vector<Leg>& legs, Slot input, Slot output,
                             Count items) {
    const auto [even, odd] = half_bytes(legs);
    const Count second_half = first_half_ + round_up(even * items, alignment), bytes = scalar_bytes(problem.precision);
    program.scratch_bytes = std::max(program.scratch_bytes, second_half + odd * items);
    const auto in_scratch = [&](std::size_t leg) {
      const Shape& shape = legs[leg].target;
      const Slot start = runtime::scratch + (leg % 2 == 0 ? first_half_ : second_half);
      Stored array{start, start + bytes, shape.counts, bytes, shape.is_real};
      Count stride = shape.is_real ? 1 : 2;
      for (const std::size_t axis : memory_order(problem)) {
        array.strides[axis] = stride;
        stride *= axis + 1 == shape.counts.size() ? items : shape.counts[axis];
      }
      return array;
    };
    std::vector<Stop> stops;
    for (std::size_t i = 0; i < legs.size(); ++i) {
      Errand errand = writer_.errand(
          legs[i], i == 0 ? stored_side(problem, problem.in, &Axis::in, input) : in_scratch(i - 1),
          i + 1 == legs.size() ? stored_side(problem, problem.out, &Axis::out, output) : in_scratch(i), items);
      const Work& work = legs[i].work;
      const std::size_t kernel = program.add_kernel(kernel_names.at(work.index()), writer_.geometry.threads, -1);
      program.kernels.back().source = std::holds_alternative<Gather>(work) ? 1 : 0;
      const bool by_spectrum = std::holds_alternative<Move>(work) && std::get<Move>(work).by_spectrum;
      all_tasks_.push_back(errand.task);
      stops.push_back({std::move(errand), kernel, std::ssize(all_tasks_) - 1, by_spectrum});
    }
    return stops;
  }

  void run(runtime::Executor& executor, const std::vector<Stop>& stops, Chunk chunk, Gains gains) {
    const Count items = chunk.items;
    using runtime::MemoryOf, runtime::OffsetOf;
    const auto real = [&](double value) { return runtime::real_argument(value, problem_.precision); };
    for (const Stop& stop : stops) {
      const bool is_first = &stop == &stops.front(), is_last = &stop == &stops.back();
      const Stored &source = stop.errand.source, &target = stop.errand.target;
      const Count read = is_first ? chunk.in_source * source.strides.back() * source.scalar_bytes : 0;
      const Count written = is_last ? chunk.in_target * target.strides.back() * target.scalar_bytes : 0;
      const Slot factors = stop.by_spectrum ? spectrum_ : constants_;
      const Count factor_offset =
          stop.by_spectrum ? chunk.in_spectra * writer_.spectrum_strides.back() : stop.errand.factor_offset;
      const double scale = is_last ? gains.scale : 1;
      const bool conjugates = is_last ? gains.conjugates_target : stop.by_spectrum;
      const std::array<runtime::Argument, 18> arguments{
          MemoryOf{source.re},
          OffsetOf{source.re + read},
          MemoryOf{source.im},
          OffsetOf{source.im + read},
          MemoryOf{target.re},
          OffsetOf{target.re + written},
          MemoryOf{target.im},
          OffsetOf{target.im + written},
          real(is_first && gains.conjugates_source ? -1 : 1),
          real(scale),
          real(conjugates ? -scale : scale),
          MemoryOf{tasks_},
          stop.task_index,
          MemoryOf{constants_},
          items,
          stop.errand.columns_of_item * items,
          MemoryOf{factors},
          OffsetOf{factors + factor_offset * 2 * scalar_bytes(problem_.precision)}};
      executor.launch({stop.kernel, stop.errand.groups(items), arguments});
    }
  }

  Problem problem_;
  TaskWriter writer_;
  std::vector<Task> all_tasks_;
  std::vector<Stop> stops_, filter_stops_;
  Count chunk_items_ = 1;
  Count first_half_ = 0;  // where it begins in the scratch
  bool sides_may_coincide_ = false;
  Slot constants_, tasks_, spectrum_;
};

}  // namespace

std::unique_ptr<runtime::Baked> baked(const Problem& problem, const runtime::DeviceInfo& device) {
  if (problem.in.callback || problem.out.callback) return nullptr;
  // The order of the axes decides the rounding. In that of the output, all layouts of an input give the same bits.
  Problem ordered = problem;
  std::ranges::stable_sort(ordered.axes.begin() + (halves_first_axis(problem) ? 1 : 0), ordered.axes.end(), {},
                           [](const Axis& axis) { return axis.out.stride; });
  auto transform = std::make_unique<QuickTransform>(std::move(ordered), device);
  return transform->program.scratch_bytes <= device.max_buffer_bytes ? std::move(transform) : nullptr;
}

}  // namespace clfft::fft::quick
