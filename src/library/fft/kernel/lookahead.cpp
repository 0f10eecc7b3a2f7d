#include "fft/kernel/lookahead.hpp"

#include <cmath>

#include "fft/planner/steps.hpp"

namespace clfft::fft {

using codegen::Index;

Lookahead::Lookahead(codegen::Block& block, const Terminal& reader, const std::vector<Index>& corner,
                     const std::vector<Count>& extents, Index last, Count line_bytes, Count work, bool writing)
    : block_(block), port_(reader.port), work_(work), writing_(writing), last_(std::move(last)), cursor_(block.fresh_name()) {
  const Form strides = reader.view->strides();
  corner_ = evaluate(strides, {corner, {}});
  Count run = 1;
  for (const std::size_t dim : memory_order(*reader.view)) {
    if (rows_.empty() && strides[dim] == run)
      run *= extents[dim];
    else if (extents[dim] > 1)
      rows_.push_back({extents[dim], strides[dim]});
  }
  const Count scalars = line_bytes / (port_.real.half ? 2 : block.scalar_bytes());
  const Count line = port_.layout == Layout::interleaved ? scalars / 2 : scalars;
  rows_.insert(rows_.begin(), {ceil_div(run, line), line});
  for (const Digit& row : rows_) lines_ *= row.radix;
  block.line("{} {} = 0;", codegen::index_type(lines_), cursor_);
}

void Lookahead::fetch(Index line) const {
  Index offset = corner_;
  for (const Digit& row : rows_) {
    const auto [higher, digit] = block_.divide(line, row.radix);
    offset = offset + digit * row.stride;
    line = higher;
  }
  if (last_ != -1)
    offset = block_.bounded(fmt::format("{0} < {1} ? {0} : {1}", offset.text(), last_.text()), offset.max());
  block_.line("CLFFT_PREFETCH({1}, {0:d});", writing_, port_.real.at(block_, offset * (port_.layout == Layout::interleaved ? 2 : 1)));
  if (port_.layout == Layout::planar) block_.line("CLFFT_PREFETCH({1}, {0:d});", writing_, port_.imaginary.at(block_, offset));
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
