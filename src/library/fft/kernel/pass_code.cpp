// Reduces a pass to the code of one work-group: the arrays that it reaches, the tile that it takes, and what it
// prefetches. tile_code.cpp writes the steps.
#include "fft/kernel/pass_code.hpp"

#include <algorithm>

#include "fft/kernel/carry.hpp"
#include "fft/kernel/tile_code.hpp"
#include "fft/planner/cost.hpp"
#include "fft/planner/endpoint.hpp"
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

class PassWriter {
 public:
  PassWriter(KernelContext& kernel, const Pass& pass, const Share& share)
      : kernel_(kernel),
        pass_(pass),
        share_(share),
        most_items_(share.item ? 1 : kernel.schedule.chunk_items),
        items_(share.item ? Index(1) : block_.bounded(use({What::items}), most_items_)) {}

  void write() {
    BoundView source = bind(pass_.sweeps.front().reader, false);
    BoundView target = bind(pass_.sweeps.back().writer, true);
    const std::vector<Index> origins = origins_of(share_.group);
    if (pass_.turns == 1) return write_sweeps(source, target, origins, prefetch_later_group(source, target));
    clear_carry(block_, pass_);
    // A turn ends with its barrier, since PoCL 3 fails to compile some loops that end with a branch.
    const auto synchronise = [&] {
      if (pass_.threads() > 1) block_.line("barrier(CLK_LOCAL_MEM_FENCE);");
    };
    synchronise();
    block_.repeat(pass_.turns, true, [&](const Index& turn) {
      source.array.turn = target.array.turn = turn;
      bind_carry(block_, pass_, origins, target);
      std::vector<Prefetch> prefetches;
      if (!prefetches_by_tile()) add_prefetch(prefetches, pass_.sweeps.front(), source, origins, 1);
      write_sweeps(source, target, origins, prefetches);
      synchronise();
    });
  }

 private:
  void write_sweeps(const BoundView& source, const BoundView& target, const std::vector<Index>& origins,
                    const std::vector<Prefetch>& prefetches) {
    for (const Sweep& sweep : pass_.sweeps) {
      block_.line("// {}", describe(sweep));
      const bool filters = sweep.product && std::holds_alternative<ApplyFilter>(sweep.product->what);
      TileContext context{block_,
                          kernel_.constants,
                          sweep,
                          device_.is_cpu,
                          &sweep == &pass_.sweeps.front() ? source : bind_block(sweep.reader),
                          &sweep == &pass_.sweeps.back() ? target : bind_block(sweep.writer),
                          tile_port(),
                          filters ? spectrum_port() : Port(),
                          origins,
                          {},
                          prefetches};
      for (const Dim& dim : sweep.dims) context.ends.push_back((dim.per_item ? items_ : Index(1)) * dim.extent);
      loop_over_tiles(context, memory_order(sweep.reader));
    }
  }

  std::string use(Parameter parameter) { return kernel_.parameters.use(parameter); }

  // A vector tile holds the real parts of a place's lanes, then their imaginary parts.
  [[nodiscard]] Port tile_port() const {
    const Plane plane{"tile", "__local", Storage::native, false, true};
    return {block_.lanes() == 1 ? Layout::interleaved : Layout::planar, plane, plane, 0, block_.lanes(), false, {}};
  }

  // Only the spectra of each item, and those in scratch, begin anywhere but at the start of their buffer.
  [[nodiscard]] Port spectrum_port() {
    Plane plane{use({What::spectrum}), "__global", Storage::native, true, true};
    if (kernel_.problem.filter_per_item || kernel_.problem.filter_at_enqueue)
      plane.pointer =
          fmt::format("({} + {} / {})", plane.pointer, use({What::offset, Buffer::spectrum}), block_.scalar_bytes());
    return {Layout::interleaved, plane, plane, 0, 1, false, {}};
  }

  // Between the sweeps of a fused pass.
  [[nodiscard]] BoundView bind_block(const View& view) const {
    const Plane plane{"block", "__local"};
    return bound_to(view, {Layout::planar, plane, plane, 0, pass_.block_size, false, {}});
  }

  [[nodiscard]] BoundView bound_to(const View& view, const Port& port) const {
    BoundView result;
    result.view = &view;
    result.array.array = &view.array;
    result.array.constants = &kernel_.constants;
    result.array.port = port;
    return result;
  }

  // The elements before a batch item, as a term to add.
  [[nodiscard]] std::string skipping(const Array& array) const {
    const std::optional<Item>& item = share_.item;
    if (!item) return "";
    const Index slot = is_scratch(array.buffer) ? item->slot : item->number;
    return fmt::format(" + ({})", (slot * array.strides.back()).text());
  }

  Plane declare_plane(const Array& array, const std::string& name, bool target, int index) {
    // Frames that overlap read the same samples, and no pass writes them meanwhile.
    const bool read_only = !target && (array.framing || array.buffer == Buffer::means);
    Plane plane{name, "__global", array.storage, read_only, array.layout == Layout::interleaved};
    const std::string memory = use({What::memory, array.buffer, index});
    const std::string offset = use({What::offset, array.buffer, index});
    // A callback sees the whole batch, and is told the item's place in elements instead.
    const std::string skipped = callback_of(kernel_.problem, array.buffer) ? "" : skipping(array);
    block_.line("__global {0}* const {1} = (__global {0}*)({2} + {3}){4}{5};", plane.type(block_), name, memory, offset,
                skipped, !skipped.empty() && array.layout == Layout::interleaved ? " * 2L" : "");
    const Hints& hints = pass_.sweeps.front().hints;
    plane.whole_lines = device_.has_ptx && hints.whole_lines;
    plane.once = device_.has_ptx && (target ? hints.writes_once : hints.reads_once);
    return plane;
  }

  // Declares the pointers through which the kernel reaches an array.
  Port declare_port(const Array& array, const std::string& name, bool target) {
    Port port;
    port.layout = array.layout;
    port.real = declare_plane(array, name, target, 0);
    port.imaginary = array.layout == Layout::planar ? declare_plane(array, name + "_imaginary", target, 1) : port.real;
    port.imaginary_start = array.layout == Layout::interleaved ? 1 : 0;
    return port;
  }

  BoundView bind(const View& view, bool target) {
    const Array& array = view.array;
    BoundView result = bound_to(view, declare_port(array, target ? "target" : "source", target));
    BoundArray& bound = result.array;
    if (const Callback* callback = callback_of(kernel_.problem, array.buffer))
      attach(*callback, bound.port, array);
    else
      bound.port.pairs_may_align = view.pairing && view.strides()[*view.pairing] == 1 && !device_.is_cpu;
    if (array.framing && !array.framing->means.empty())
      bound.means = declare_port({Buffer::means, own_layout(array), Storage::native, false, {}}, "means", false);
    if (array.boundary && target) bound.real_gain = Real(block_, use({What::real_gain, array.buffer}), 1);
    if (array.boundary && array.layout != Layout::real)
      bound.imaginary_gain = Real(block_, use({What::imaginary_gain, array.buffer}), 1);
    return result;
  }

  void attach(const Callback& callback, Port& port, const Array& array) {
    const bool post = array.buffer == Buffer::output;
    const std::string first = use({What::first_offset, array.buffer}) + skipping(array);
    std::string userdata;
    for (int i = 0; i < callback.userdata_count; ++i) userdata += ", " + use({What::userdata, array.buffer, i});
    port.callback = [=, adapter = adapter_of(kernel_.problem, callback, post),
                     planes = port.real.pointer + ", " + port.imaginary.pointer](const std::string& offset,
                                                                                 const std::string& value) {
      return fmt::format("{0}({1}, ({2})({3}) + ({2})({4}){5}{6}{7})", adapter.name(), planes, adapter.offset_type(),
                         first, offset, userdata, post ? ", " + value : "",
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

  // The elements by which a turn's frames lie from where the view's strides put them.
  [[nodiscard]] static Index frame_shift(const View& view, const Index& turn) {
    const Array& array = view.array;
    const Index start = array.framing ? array.framing->frames.start * array.strides[0] : 0;
    return view.first_turn ? start + (turn + *view.first_turn) * array.strides[1] : start;
  }

  // Of the tile or block that begins at `corner`. Only a callback knows which memory it will touch.
  void add_prefetch(std::vector<Prefetch>& prefetches, const Sweep& sweep, const BoundView& side,
                    const std::vector<Index>& corner, Count turns_ahead = 0) {
    const View& view = *side.view;
    if (!runtime::can_prefetch(device_) || side.array.port.callback || view.array.buffer == Buffer::local) return;
    // Frames and runs reach past their array, whose end is known here only for the input.
    const bool overhangs = view.array.framing || view.first_turn;
    if (overhangs && !device_.is_cpu && view.array.buffer != Buffer::input) return;
    const bool by_tile = prefetches_by_tile();
    Box box{corner, {}, {}, {}, {}};
    box.shift = frame_shift(view, side.array.turn + turns_ahead);
    Point last;
    for (std::size_t dim = 0; dim < sweep.dims.size(); ++dim) {
      const Dim& d = sweep.dims[dim];
      const Count in_tile = tile_extent(sweep, view, dim), whole = sweep.transforms(dim) ? in_tile : d.extent;
      box.extents.push_back(by_tile || pass_.spreads(d) ? in_tile : whole);
      if (view.pairing == dim && !sweep.transforms(dim)) {  // each column is two frames
        box.extents[dim] *= 2;
        box.corner[dim] = box.corner[dim] * 2;
      }
      last.coordinates.push_back((d.per_item ? items_ : Index(1)) * whole - 1);
    }
    if (!by_tile && pass_.sweeps.size() > 1) fit_to_stages(box, view);
    if (!device_.is_cpu)
      box.last = overhangs ? (items_ - 1) * view.array.strides.back() + (span(kernel_.problem, &Axis::in, 1) - 1)
                           : index_of(view.strides(), last);
    if (!device_.is_cpu && turns_ahead == 0)
      box.exists.condition = fmt::format("group + {} < groups", sweep.hints.groups_ahead);
    prefetches.emplace_back(block_, side, box, by_tile ? elements_handled(sweep) : elements_handled(pass_));
  }

  // A CPU core must own the lines that it writes, too.
  std::vector<Prefetch> prefetch_later_group(const BoundView& source, const BoundView& target) {
    const Sweep& first = pass_.sweeps.front();
    const Count distance = first.hints.groups_ahead;
    std::vector<Prefetch> prefetches;
    if (prefetches_by_tile() || distance == 0) return prefetches;
    const std::vector<Index> corner =
        origins_of(block_.bounded(fmt::format("min(group + {}, groups - 1)", distance), share_.group.max()));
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

  KernelContext& kernel_;
  const runtime::DeviceInfo& device_ = kernel_.device;
  Block& block_ = kernel_.block;
  const Pass& pass_;
  const Share& share_;
  Count most_items_;
  Index items_;
};

}  // namespace

void write_pass(KernelContext& kernel, const Pass& pass, const Share& share) {
  PassWriter(kernel, pass, share).write();
}

Adapter adapter_of(const Problem& problem, const Callback& callback, bool post) {
  return {callback, post, problem.precision == Precision::f32 ? "float2" : "double2",
          stored_layout(post ? problem.out : problem.in)};
}

}  // namespace clfft::fft
