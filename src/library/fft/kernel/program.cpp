// Reduces each pass to one kernel: its parameters and local arrays, the tile that a work-group takes, and what it
// prefetches. tile_code.cpp writes the steps.
#include "fft/kernel/program.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "codegen/callbacks.hpp"
#include "fft/kernel/tile_code.hpp"
#include "fft/planner/cost.hpp"
#include "fft/planner/steps.hpp"
#include "runtime/hints.hpp"

namespace clfft::fft {
namespace {

using namespace codegen;  // NOLINT(google-build-using-namespace)
using What = Parameter::What;

// By the steps of one tile, and of one work-group.
Count elements_handled(const Sweep& sweep) {
  Count total = 0;
  for (const Step& step : sweep.steps) total += step.iterations() * elements(step);
  return total;
}

Count elements_handled(const Pass& pass) {
  Count total = 0;
  for (const Sweep& sweep : pass.sweeps) total += pass.tiles_in_group(sweep) * elements_handled(sweep);
  return total;
}

Adapter adapter_of(const Problem& problem, const Callback& callback, bool post) {
  return {callback, post, problem.precision == Precision::f32 ? "float2" : "double2",
          (post ? problem.out : problem.in).layout};
}

class KernelWriter {
 public:
  KernelWriter(const Problem& problem, const Schedule& schedule, const Pass& pass, const runtime::DeviceInfo& device,
               Constants& constants)
      : problem_(problem),
        pass_(pass),
        device_(device),
        constants_(constants),
        block_(problem.precision == Precision::f64, pass.sweeps.front().tiling.lane_dim ? schedule.recipe.lanes : 1),
        most_items_(schedule.chunk_items) {}

  // Appends the kernel to the source.
  Signature write(const std::string& name, std::string& source) {
    declare_local_arrays();
    const BoundView source_view = bind(pass_.sweeps.front().reader, false);
    const BoundView target_view = bind(pass_.sweeps.back().writer, true);
    if (problem_.kind == Kind::convolution && pass_.target().buffer != Buffer::spectrum)
      parameter(fmt::format("__global const {}* restrict spectrum", block_.real_type()), {What::spectrum});
    parameter("long item_count", {What::items});
    if (pass_.threads() > 1) block_.line("const int thread = get_local_id(0);");
    items_ = block_.bounded("item_count", most_items_);
    const Index group = block_.bounded("group", pass_.groups(most_items_) - 1);
    const std::vector<Index> origins = origins_of(group);
    const std::vector<Prefetch> prefetches = prefetch_later_group(group, source_view, target_view);

    for (const Sweep& sweep : pass_.sweeps) {
      block_.line("// {}", describe(sweep));
      TileContext context{block_,
                          constants_,
                          sweep,
                          device_.is_cpu,
                          &sweep == &pass_.sweeps.front() ? source_view : bind_block(sweep.reader),
                          &sweep == &pass_.sweeps.back() ? target_view : bind_block(sweep.writer),
                          tile_port(),
                          spectrum_port(),
                          origins,
                          {},
                          prefetches};
      for (const Dim& dim : sweep.dims) context.ends.push_back((dim.per_item ? items_ : Index(1)) * dim.extent);
      loop_over_tiles(context, memory_order(sweep.reader));
    }
    // Even an idle buffer adds a fourteenth to the time of a launch on NVIDIA's driver.
    for (const char* table : {"constants", "constants_again"})
      if (block_.text().find(table) != std::string::npos)
        parameter(fmt::format("__global const {}* restrict {}", block_.real_type(), table), {What::constants});
    source += text(name);
    return {name, meanings_};
  }

 private:
  // PoCL compiles a kernel three times over, so there the body is a function of its own. Intel's vectoriser crashes
  // on some such functions.
  [[nodiscard]] std::string text(const std::string& name) const {
    const std::string kernel = fmt::format(
        "\n__kernel __attribute__((reqd_work_group_size({}, 1, 1)))\nvoid {}({}) {{\n{}"
        "  const size_t group = get_group_id(0), groups = get_num_groups(0);\n",
        pass_.threads(), name, fmt::join(parameters_, ",\n    "), locals_);
    if (!device_.is_cpu || device_.driver != runtime::Driver::pocl || pass_.threads() > 1)
      return fmt::format("{}{}}}\n", kernel, block_.text());
    std::vector<std::string> declarations = parameters_;
    declarations.insert(declarations.end(), local_parameters_.begin(), local_parameters_.end());
    declarations.insert(declarations.end(), {"size_t group", "size_t groups"});
    std::vector<std::string> names = declarations;
    for (std::string& declaration : names) declaration.erase(0, declaration.rfind(' ') + 1);
    return fmt::format("\n__attribute__((noinline)) void {0}_group({1}) {{\n{2}}}\n{3}  {0}_group({4});\n}}\n", name,
                       fmt::join(declarations, ",\n    "), block_.text(), kernel, fmt::join(names, ", "));
  }

  void parameter(std::string declaration, Parameter meaning) {
    parameters_.push_back(std::move(declaration));
    meanings_.push_back(meaning);
  }

  void declare_local(const std::string& type, const char* name, Count size) {
    if (size == 0) return;
    locals_ +=
        fmt::format("  __local {} {}[{}] __attribute__((aligned({})));\n", type, name, size, device_.is_cpu ? 64 : 16);
    local_parameters_.push_back(fmt::format("__local {}* restrict {}", type, name));
  }

  void declare_local_arrays() {
    Count tile_size = 0;
    for (const Sweep& sweep : pass_.sweeps) tile_size = std::max(tile_size, sweep.tile.size);
    declare_local(block_.real_type(), "tile", tile_size * 2 * block_.lanes());
    declare_local(block_.real_type(), "block", pass_.block_size * 2);
    for (const Array* array : {&pass_.source(), &pass_.target()})
      if (const Callback* callback = callback_of(problem_, *array))
        declare_local("char", "callback_memory", callback->local_bytes);
  }

  // A vector tile holds the real parts of a place's lanes, then their imaginary parts.
  [[nodiscard]] Port tile_port() const {
    const Plane plane{"tile", "__local", false, false, true};
    return {block_.lanes() == 1 ? Layout::interleaved : Layout::planar, plane, plane, 0, block_.lanes(), false, {}};
  }

  [[nodiscard]] static Port spectrum_port() {
    const Plane plane{"spectrum", "__global", false, true, true};
    return {Layout::interleaved, plane, plane, 0, 1, false, {}};
  }

  // Between the sweeps of a fused pass.
  [[nodiscard]] BoundView bind_block(const View& view) const {
    const Plane plane{"block", "__local"};
    return {&view, {Layout::planar, plane, plane, 0, pass_.block_size, false, {}}, {}, {}};
  }

  Plane plane_parameter(const Array& array, const std::string& name, bool target, int index) {
    parameter(fmt::format("__global char* {}_buffer", name), {What::buffer, target, index});
    parameter(fmt::format("long {}_offset", name), {What::buffer_offset, target, index});
    block_.line("__global {0}* const {1} = (__global {0}*)({1}_buffer + {1}_offset);",
                array.half ? "half" : block_.real_type(), name);
    Plane plane{name, "__global", array.half, false, array.layout == Layout::interleaved};
    plane.whole_lines = device_.has_ptx && pass_.sweeps.front().hints.whole_lines;
    return plane;
  }

  Real gain_parameter(const std::string& name, What what, bool target) {
    parameter(fmt::format("{} {}", block_.real_type(), name), {what, target});
    return {block_, name, 1};
  }

  // Declares the parameters through which the kernel reaches the pass's source or target.
  BoundView bind(const View& view, bool target) {
    const Array& array = view.array;
    const std::string name = target ? "target" : "source";
    BoundView result{&view, {}, {}, {}};
    Port& port = result.port;
    port.layout = array.layout;
    port.real = plane_parameter(array, name, target, 0);
    port.imaginary =
        array.layout == Layout::planar ? plane_parameter(array, name + "_imaginary", target, 1) : port.real;
    port.imaginary_start = array.layout == Layout::interleaved ? 1 : 0;
    if (const Callback* callback = callback_of(problem_, array))
      attach(*callback, port, name, target);
    else
      port.pairs_may_align = view.pairing && view.strides()[*view.pairing] == 1 && !device_.is_cpu;
    if (array.boundary && target) result.real_gain = gain_parameter(name + "_real_gain", What::real_gain, target);
    if (array.boundary && array.layout != Layout::real)
      result.imaginary_gain = gain_parameter(name + "_imaginary_gain", What::imaginary_gain, target);
    return result;
  }

  void attach(const Callback& callback, Port& port, const std::string& name, bool post) {
    parameter(fmt::format("long {}_first", name), {What::first_offset, post});
    std::string userdata;
    for (int i = 0; i < callback.userdata_count; ++i) {
      parameter(fmt::format("__global char* {}_data{}", name, i), {What::userdata, post, i});
      userdata += fmt::format(", {}_data{}", name, i);
    }
    port.callback = [=, adapter = adapter_of(problem_, callback, post),
                     planes = port.real.pointer + ", " + port.imaginary.pointer](const std::string& offset,
                                                                                 const std::string& value) {
      return fmt::format("{0}({1}, ({2}){3}_first + ({2})({4}){5}{6}{7})", adapter.name(), planes,
                         adapter.offset_type(), name, offset, userdata, post ? ", " + value : "",
                         adapter.callback.local_bytes > 0 ? ", callback_memory" : "");
    };
  }

  // Neighbouring work-groups take neighbouring tiles. The batch comes last, since only a run knows its extent.
  std::vector<Index> origins_of(Index rest) {
    const Sweep& sweep = pass_.sweeps.front();
    const auto is_strided = [&](const View& view) { return !sweep.transforms(memory_order(view).front()); };
    std::vector<std::size_t> dims =
        memory_order(is_strided(sweep.reader) || !is_strided(sweep.writer) ? sweep.reader : sweep.writer);
    std::ranges::stable_partition(dims, [&](std::size_t dim) { return !sweep.dims[dim].per_item; });
    std::vector<Index> origins(dims.size());
    for (const std::size_t dim : dims) {
      if (!pass_.spreads(sweep.dims[dim])) continue;
      const Block::Division parts = block_.divide(rest, sweep.tiles_along(dim, most_items_));
      origins[dim] = parts.remainder * sweep.tiling.columns[dim];
      rest = parts.quotient;
    }
    return origins;
  }

  // Rather than all the data of a later work-group.
  [[nodiscard]] bool prefetches_by_tile() const {
    return pass_.block_size * 2 * block_.scalar_bytes() > streamed_block_bytes;
  }

  // Of the tile or block that begins at `corner`. Only a callback knows which memory it will touch.
  void add_prefetch(std::vector<Prefetch>& prefetches, const Sweep& sweep, const BoundView& side,
                    const std::vector<Index>& corner) {
    const View& view = *side.view;
    if (!runtime::can_prefetch(device_) || side.port.callback || view.array.buffer == Buffer::local) return;
    const bool by_tile = prefetches_by_tile();
    Box box{corner, {}, {}};
    Point last;
    for (std::size_t dim = 0; dim < sweep.dims.size(); ++dim) {
      const Dim& d = sweep.dims[dim];
      const Count in_tile = tile_extent(sweep, view, dim), whole = sweep.transforms(dim) ? in_tile : d.extent;
      box.extents.push_back(by_tile || pass_.spreads(d) ? in_tile : whole);
      last.coordinates.push_back((d.per_item ? items_ : Index(1)) * whole - 1);
    }
    if (!by_tile && pass_.sweeps.size() > 1) fit_to_stages(box, view);
    if (!device_.is_cpu) box.last = index_of(view.strides(), last);
    prefetches.emplace_back(block_, side, box, by_tile ? elements_handled(sweep) : elements_handled(pass_));
  }

  // A CPU core must own the lines that it writes, too.
  std::vector<Prefetch> prefetch_later_group(const Index& group, const BoundView& source, const BoundView& target) {
    const Sweep& first = pass_.sweeps.front();
    const Count distance = first.hints.groups_ahead;
    std::vector<Prefetch> prefetches;
    if (prefetches_by_tile() || distance == 0) return prefetches;
    const std::vector<Index> corner =
        origins_of(block_.bounded(fmt::format("min(group + {}, groups - 1)", distance), group.max()));
    add_prefetch(prefetches, first, source, corner);
    if (device_.is_cpu) add_prefetch(prefetches, pass_.sweeps.back(), target, corner);
    return prefetches;
  }

  void prefetch_next_tile(TileContext& context) {
    const Sweep& sweep = context.sweep;
    std::vector<Index> corner = context.origins;
    const std::vector<std::size_t> dims = memory_order(sweep.reader);
    const auto dim = std::ranges::find_if(dims, [&](std::size_t d) { return sweep.tiles_along(d, 1) > 1; });
    if (dim != dims.end()) corner[*dim] = corner[*dim] + sweep.tiling.columns[*dim];
    for (const BoundView* side : {&context.reader, &context.writer})
      add_prefetch(context.prefetches, sweep, *side, corner);
  }

  // The tiles of a fused pass that one work-group takes in turn. Any other pass has one.
  void loop_over_tiles(TileContext& context, std::vector<std::size_t> dims) {
    if (dims.empty()) {
      if (prefetches_by_tile()) prefetch_next_tile(context);
      write_tile(context);
      return;
    }
    const std::size_t dim = dims.back();
    dims.pop_back();
    if (pass_.spreads(context.sweep.dims[dim])) return loop_over_tiles(context, dims);
    block_.repeat(context.sweep.tiles_along(dim, 1), true, [&](const Index& tile) {
      context.origins[dim] = tile * context.sweep.tiling.columns[dim];
      loop_over_tiles(context, dims);
    });
  }

  const Problem& problem_;
  const Pass& pass_;
  const runtime::DeviceInfo& device_;
  Constants& constants_;
  Block block_;
  Count most_items_;
  Index items_;
  std::vector<std::string> parameters_, local_parameters_;
  std::string locals_;
  std::vector<Parameter> meanings_;
};

}  // namespace

const Callback* callback_of(const Problem& problem, const Array& array) {
  const std::optional<Callback>& callback = (array.buffer == Buffer::input ? problem.in : problem.out).callback;
  return array.boundary && is_side(array.buffer) && callback ? &*callback : nullptr;
}

Code write_code(const Problem& problem, const Schedule& schedule, const runtime::DeviceInfo& device) {
  Code code;
  std::vector<Adapter> adapters;
  if (problem.in.callback) adapters.push_back(adapter_of(problem, *problem.in.callback, false));
  if (problem.out.callback) adapters.push_back(adapter_of(problem, *problem.out.callback, true));
  Constants constants(problem.precision);
  if (problem.precision == Precision::f64) code.source += device.double_pragma();
  code.source += runtime::hint_definitions(device, problem.precision == Precision::f64);
  code.source += declarations(adapters);
  const auto write = [&](const std::vector<Pass>& passes, const char* prefix) {
    for (std::size_t i = 0; i < passes.size(); ++i)
      code.signatures.push_back(KernelWriter(problem, schedule, passes[i], device, constants)
                                    .write(fmt::format("{}{}", prefix, i + 1), code.source));
  };
  write(schedule.passes, "clfft_pass");
  write(schedule.filter_passes, "clfft_filter_pass");
  code.source = with_callbacks(std::move(code.source), adapters);
  code.constants = constants.image(device.max_buffer_bytes);
  return code;
}

}  // namespace clfft::fft
