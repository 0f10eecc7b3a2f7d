// Reduces accesses of complex elements to loads and stores of reals, or to calls of a callback. Accesses are sorted by
// their masks, and each mask becomes one branch.
#include "fft/kernel/port.hpp"

#include <algorithm>

#include "codegen/lane_rows.hpp"

namespace clfft::fft {
namespace {

using namespace codegen;  // NOLINT(google-build-using-namespace)
using Offsets = std::vector<Index>;

// Accesses under one mask, which share one branch.
struct Branch {
  Mask mask;
  Offsets offsets;
  std::vector<std::size_t> members;
};

std::vector<Branch> branches_of(const std::vector<Access>& accesses) {
  std::vector<Branch> branches;
  for (std::size_t i = 0; i < accesses.size(); ++i) {
    if (accesses[i].mask.never) continue;
    auto branch = std::ranges::find(branches, accesses[i].mask, &Branch::mask);
    if (branch == branches.end()) branch = branches.insert(branch, {accesses[i].mask, {}, {}});
    branch->offsets.push_back(accesses[i].offset);
    branch->members.push_back(i);
  }
  return branches;
}

// The addresses of the real parts, then those of the imaginary parts.
Offsets addresses(const Port& port, const Offsets& offsets) {
  const Count width = port.layout == Layout::interleaved ? 2 : 1;
  Offsets result;
  for (const Index& offset : offsets) result.push_back(offset * width + port.real_start);
  if (port.layout != Layout::real)
    for (const Index& offset : offsets) result.push_back(offset * width + port.imaginary_start);
  return result;
}

Values load_all(Block& block, const Port& port, const Offsets& offsets) {
  const std::size_t count = offsets.size();
  Values values(count);
  if (port.callback) {
    for (std::size_t i = 0; i < count; ++i) {
      const std::string value = block.capture(block.real_type(2), port.callback(offsets[i].text(), {}));
      values[i] = {{block, value + ".x", 1}, port.layout == Layout::real ? Real() : Real(block, value + ".y", 1)};
    }
    return values;
  }
  const Offsets where = addresses(port, offsets);
  const std::size_t first_plane = port.layout == Layout::planar ? count : where.size();
  std::vector<Real> parts = port.real.load(block, std::span(where).first(first_plane));
  std::ranges::move(port.imaginary.load(block, std::span(where).subspan(first_plane)), std::back_inserter(parts));
  parts.resize(2 * count);
  for (std::size_t i = 0; i < count; ++i) values[i] = {parts[i], parts[count + i]};
  return values;
}

void store_all(Block& block, const Port& port, const Offsets& offsets, const Values& values) {
  const std::size_t count = offsets.size();
  if (port.callback) {
    for (std::size_t i = 0; i < count; ++i)
      block.line("{};", port.callback(offsets[i].text(),
                                      fmt::format("({})({}, {})", block.real_type(2), values[i].re.text(block, 1),
                                                  values[i].im.text(block, 1))));
    return;
  }
  std::vector<Real> parts;
  for (const Complex& value : values) parts.push_back(value.re);
  for (const Complex& value : values) parts.push_back(value.im);
  const Offsets where = addresses(port, offsets);
  const std::size_t first_plane = port.layout == Layout::planar ? count : where.size();
  port.real.store(block, std::span(where).first(first_plane), parts);
  port.imaginary.store(block, std::span(where).subspan(first_plane), std::span(parts).subspan(first_plane));
}

// Partial vectors and callbacks go lane by lane.
void for_active_lanes(Block& block, const Branch& branch,
                      const std::function<void(const Offsets&, const Index&)>& body) {
  block.for_each_lane([&](const Index& lane) {
    Offsets offsets;
    for (const Index& offset : branch.offsets) offsets.push_back(offset.in_lane(lane));
    when(block, in_lane({false, {}, branch.mask.lane_bits}, lane), [&] { body(offsets, lane); });
  });
}

Values load_by_lane(Block& block, const Port& port, const Branch& branch) {
  const LaneRows rows(block, branch.offsets.size(), !branch.mask.lane_bits.empty());
  for_active_lanes(block, branch,
                   [&](const Offsets& offsets, const Index& lane) { rows.set(lane, load_all(block, port, offsets)); });
  return rows.vectors(port.layout != Layout::real);
}

void store_by_lane(Block& block, const Port& port, const Branch& branch, const Values& values) {
  const LaneRows rows(block, values.size(), false);
  rows.set(values);
  for_active_lanes(block, branch, [&](const Offsets& offsets, const Index& lane) {
    store_all(block, port, offsets, rows.in_lane(lane));
  });
}

// Under the mask, moves whole values where all lanes take part, and otherwise goes lane by lane.
void write_branch(Block& block, const Port& port, const Mask& mask, const std::function<void(const Port&)>& whole,
                  const std::function<void()>& by_lane) {
  when(block, mask, [&] {
    if (port.callback && block.lanes() > 1) {
      by_lane();
    } else if (port.pairs_may_align) {
      Port aligned = port;
      aligned.real.pairs_aligned = true;
      block.scope(fmt::format("if ((size_t){} % {} == 0)", port.real.pointer, 2 * block.scalar_bytes()),
                  [&] { whole(aligned); });
      block.scope("else", [&] { whole(port); });
    } else if (mask.lane_bits.empty()) {
      whole(port);
    } else {
      block.scope(fmt::format("if ({} == {}u)", mask.lane_bits, (1U << block.lanes()) - 1), [&] { whole(port); });
      block.scope(fmt::format("else if ({} != 0)", mask.lane_bits), by_lane);
    }
  });
}

}  // namespace

Values Port::load(Block& block, const std::vector<Access>& accesses) const {
  Values values(accesses.size());
  for (const Branch& branch : branches_of(accesses)) {
    Values loaded;
    std::function<void(const Values&)> deliver = [&](const Values& result) { loaded = result; };
    // What is loaded inside a branch reaches the code after it through variables, which start as zeros.
    if (!branch.mask.always() || pairs_may_align) {
      const bool varies = callback || !branch.mask.lane_bits.empty() || branch.offsets.front().lane_step() != 0;
      const Variables variables(block, branch.offsets.size(), varies ? block.lanes() : 1, layout != Layout::real);
      loaded = variables.values();
      deliver = [variables](const Values& result) { variables.assign(result); };
    }
    write_branch(
        block, *this, branch.mask, [&](const Port& port) { deliver(load_all(block, port, branch.offsets)); },
        [&] { deliver(load_by_lane(block, *this, branch)); });
    for (std::size_t i = 0; i < loaded.size(); ++i) values[branch.members[i]] = loaded[i];
  }
  return values;
}

void Port::store(Block& block, const std::vector<Access>& accesses, const Values& values) const {
  for (const Branch& branch : branches_of(accesses)) {
    Values own;
    for (const std::size_t member : branch.members) own.push_back(values[member]);
    write_branch(
        block, *this, branch.mask, [&](const Port& port) { store_all(block, port, branch.offsets, own); },
        [&] { store_by_lane(block, *this, branch, own); });
  }
}

}  // namespace clfft::fft
