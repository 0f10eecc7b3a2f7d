#include "fft/kernel/lookahead.hpp"

#include <algorithm>
#include <span>

#include "fft/planner/steps.hpp"

namespace clfft::fft {

using codegen::Index;

void fit_to_stages(Box& box, const View& view) {
  for (const Stage& stage : view.stages) {
    std::size_t axis = 0;
    Count stored = 1;
    if (const auto* remap = std::get_if<Remap>(&stage)) {
      axis = remap->axis;
      for (const auto& [first, end, step, shift, sign] : remap->pieces)
        stored = std::max({stored, step * first + shift + 1, step * (end - 1) + shift + 1});
    } else {
      stored = std::get<Fold>(stage).length / 2 + 1;
    }
    const Strides& form = view.coordinates[axis];
    for (std::size_t dim = 0; dim < form.size(); ++dim)
      if (form[dim] != 0 && box.extents[dim] > 1) box.extents[dim] = form[dim] == 1 ? stored : 1;
  }
}

Lookahead::Lookahead(codegen::Block& block, const Terminal& side, const Box& box, Count work)
    : block_(block), port_(side.port), work_(work), last_(box.last), cursor_(block.fresh_name()) {
  const Strides strides = side.view->strides();
  corner_ = evaluate(strides, {box.corner, {}});
  Count run = 1;
  for (const std::size_t dim : memory_order(*side.view)) {
    if (rows_.empty() && strides[dim] == run)
      run *= box.extents[dim];
    else if (box.extents[dim] > 1)
      rows_.push_back({box.extents[dim], strides[dim]});
  }
  constexpr Count line_bytes = 64;
  const Count reals = line_bytes / (port_.real.half ? 2 : block.scalar_bytes());
  const Count line = port_.layout == Layout::interleaved ? reals / 2 : reals;
  rows_.insert(rows_.begin(), {ceil_div(run, line), line});
  for (const Digit& row : rows_) lines_ *= row.radix;
  block.line("{} {} = 0;", codegen::index_type(lines_), cursor_);
}

void Lookahead::fetch(Index line) const {
  Index offset = corner_;
  for (const Digit& row : std::span(rows_).first(rows_.size() - 1)) {
    const auto [higher, digit] = block_.divide(line, row.radix);
    offset = offset + digit * row.stride;
    line = higher;
  }
  offset = offset + line * rows_.back().stride;  // a last batch runs over by a few lines, which does no harm
  if (last_) offset = block_.bounded(fmt::format("{0} < {1} ? {0} : {1}", offset.text(), last_->text()), offset.max());
  block_.line("CLFFT_PREFETCH({});", port_.real.at(block_, offset * (port_.layout == Layout::interleaved ? 2 : 1)));
  if (port_.layout == Layout::planar) block_.line("CLFFT_PREFETCH({});", port_.imaginary.at(block_, offset));
}

void Lookahead::fetch_all(Count threads) const {
  block_.scope(fmt::format("for ({0} = get_local_id(0); {0} < {1}; {0} += {2})", cursor_, lines_, threads),
               [&] { fetch(Index::variable(cursor_, lines_ - 1)); });
}

void Lookahead::fetch_share(Count work) const {
  // A batch that divides a row, or is whole rows, finds its lines at constant distances.
  Count count = ceil_div(work * lines_, work_);
  const Count row = rows_.front().radix;
  if (rows_.size() > 1)
    while (row % count != 0 && count % row != 0) ++count;
  const Count batches = ceil_div(lines_, count);
  block_.scope(fmt::format("if ({} < {})", cursor_, lines_), [&] {
    const Index batch = block_.bounded(fmt::format("(uint){} / {}", cursor_, count), batches - 1);
    for (Count i = 0; i < count; ++i) fetch(batch * count + i);
    block_.line("{} += {};", cursor_, count);
  });
}

}  // namespace clfft::fft
