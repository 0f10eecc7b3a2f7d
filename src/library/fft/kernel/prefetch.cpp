// Reduces a box of an array to a numbered list of cache lines, and writes the code that prefetches them.
#include "fft/kernel/prefetch.hpp"

#include <algorithm>

#include "fft/planner/steps.hpp"

namespace clfft::fft {
namespace {

// The axis that a stage rearranges, and how many elements of it the array stores.
std::pair<std::size_t, Count> stored_part(const Fold& fold) { return {0, fold.length / 2 + 1}; }
std::pair<std::size_t, Count> stored_part(const Remap& remap) {
  Count stored = 1;
  for (const auto& [first, end, step, shift, sign] : remap.pieces)
    stored = std::max({stored, step * first + shift + 1, step * (end - 1) + shift + 1});
  return {remap.axis, stored};
}

}  // namespace

using codegen::Index;

void fit_to_stages(Box& box, const View& view) {
  for (const Stage& stage : view.stages) {
    const auto [axis, stored] = std::visit([](const auto& s) { return stored_part(s); }, stage);
    const Strides& strides = view.coordinates[axis];
    for (std::size_t dim = 0; dim < strides.size(); ++dim)
      if (strides[dim] != 0 && box.extents[dim] > 1) box.extents[dim] = strides[dim] == 1 ? stored : 1;
  }
}

Prefetch::Prefetch(codegen::Block& block, const BoundView& side, const Box& box, Count work)
    : block_(block),
      port_(side.array.port),
      work_(work),
      last_(box.last),
      exists_(box.exists),
      cursor_(block.fresh_name()) {
  const Strides strides = side.view->strides();
  corner_ = index_of(strides, {box.corner, {}, {}}) + box.shift;
  Count run = 1;
  for (const std::size_t dim : memory_order(*side.view)) {
    if (rows_.empty() && strides[dim] == run)
      run *= box.extents[dim];
    else if (box.extents[dim] > 1)
      rows_.push_back({box.extents[dim], strides[dim]});
  }
  constexpr Count line_bytes = 64;
  const Count reals = line_bytes / stored_bytes(port_.real.storage, block.scalar_bytes());
  const Count line = port_.layout == Layout::interleaved ? reals / 2 : reals;
  rows_.insert(rows_.begin(), {ceil_div(run, line), line});
  for (const Digit& row : rows_) lines_ *= row.radix;
  block.line("{} {} = 0;", codegen::index_type(lines_), cursor_);
}

void Prefetch::fetch(const Index& line) const {
  Index offset = corner_ + offset_of(block_, line, rows_);  // a last burst runs over by a few lines, which does no harm
  if (last_ && offset.min() < 0) offset = block_.bounded(fmt::format("{0} > 0 ? {0} : 0", offset.text()), offset.max());
  if (last_) offset = block_.bounded(fmt::format("{0} < {1} ? {0} : {1}", offset.text(), last_->text()), offset.max());
  block_.line("CLFFT_PREFETCH({});", port_.real.at(block_, offset * (port_.layout == Layout::interleaved ? 2 : 1)));
  if (port_.layout == Layout::planar) block_.line("CLFFT_PREFETCH({});", port_.imaginary.at(block_, offset));
}

void Prefetch::fetch_all(Count threads) const {
  when(block_, exists_, [&] {
    block_.scope(fmt::format("for ({0} = get_local_id(0); {0} < {1}; {0} += {2})", cursor_, lines_, threads),
                 [&] { fetch(Index::variable(cursor_, lines_ - 1)); });
  });
}

void Prefetch::fetch_share(Count work) const {
  // A burst that divides a row, or is whole rows, finds its lines at constant distances.
  Count count = ceil_div(work * lines_, work_);
  const Count row = rows_.front().radix;
  if (rows_.size() > 1)
    while (row % count != 0 && count % row != 0) ++count;
  const Count bursts = ceil_div(lines_, count);
  block_.scope(fmt::format("if ({} < {})", cursor_, lines_), [&] {
    const Index burst = block_.bounded(fmt::format("(uint){} / {}", cursor_, count), bursts - 1);
    for (Count i = 0; i < count; ++i) fetch(burst * count + i);
    block_.line("{} += {};", cursor_, count);
  });
}

}  // namespace clfft::fft
