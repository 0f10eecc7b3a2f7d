#include "codegen/plane.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "codegen/vectors.hpp"

namespace clfft::codegen {
namespace {

using Names = std::vector<std::string>;

// Processors shuffle cheaply within 16 bytes, and move pieces of that size between memory and any part of a register.
constexpr int granule_bytes = 16;

// Consecutive addresses, as positions in the caller's list.
struct Run {
  Index first;
  std::vector<std::size_t> members;
};

int longest_run(const Block& block, const Index& address) {
  const std::int64_t step = std::abs(address.lane_step());
  if (step == 1 || (step == 0 && block.lanes() > 1)) return 1;
  return step <= 2 ? 2 : granule_bytes / block.scalar_bytes();
}

// Splits the addresses into runs of 4, 2 or 1. Those of one row come together, so each cache line is finished in turn.
std::vector<Run> runs_of(const Block& block, std::span<const Index> addresses) {
  std::vector<Run> runs;
  std::vector<bool> taken(addresses.size());
  const auto find = [&](const Index& address) {
    std::size_t i = 0;
    while (i < addresses.size() && (taken[i] || addresses[i] != address)) ++i;
    return i;
  };
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    while (!taken[i]) {
      Run run{addresses[i], {}};
      while (find(run.first - 1) < addresses.size()) run.first = run.first - 1;
      for (int k = 0; k < longest_run(block, run.first) && find(run.first + k) < addresses.size(); ++k)
        run.members.push_back(find(run.first + k));
      if (run.members.size() == 3) run.members.pop_back();
      for (const std::size_t member : run.members) taken[member] = true;
      runs.push_back(std::move(run));
    }
  }
  return runs;
}

std::string component(const std::string& vector, int i) { return fmt::format("{}.s{:x}", vector, i); }

// Lane l of the result is element pick(l) of one, two or four vectors laid end to end.
std::string shuffled(Block& block, const Names& vectors, const std::function<int(int)>& pick) {
  const int lanes = block.lanes();
  if (vectors.size() == 4) {
    const auto within_pair = [&](int l) { return pick(l) % (2 * lanes); };
    return shuffled(block,
                    {shuffled(block, {vectors[0], vectors[1]}, within_pair),
                     shuffled(block, {vectors[2], vectors[3]}, within_pair)},
                    [&](int l) { return pick(l) < 2 * lanes ? l : lanes + l; });
  }
  std::vector<int> picks(lanes);
  for (int l = 0; l < lanes; ++l) picks[l] = pick(l);
  return block.let(block.real_type(lanes),
                   fmt::format("clfft_shuffle({}, {}, {})", vectors.front(), vectors.back(), fmt::join(picks, ", ")));
}

// Transposes each square of `rows.size()` lanes, by as many perfect shuffles as that size has bits.
Names transposed_in_squares(Block& block, Names rows) {
  const int size = static_cast<int>(rows.size()), lanes = block.lanes();
  for (int round = 1; round < size; round *= 2) {
    Names next;
    for (int row = 0; row < size; ++row)
      next.push_back(shuffled(block, {rows[row / 2], rows[row / 2 + size / 2]}, [&](int l) {
        return (l % 2) * lanes + (l - l % size) + (row % 2) * size / 2 + (l % size) / 2;
      }));
    rows = std::move(next);
  }
  return rows;
}

// Moves runs between a plane and registers.
class Mover {
 public:
  Mover(const Plane& plane, Block& block) : plane_(plane), block_(block), lanes_(block.lanes()) {}

  [[nodiscard]] Names load(const Run& run) const {
    const int size = static_cast<int>(run.members.size());
    if (run.first.lane_step() == 0) {
      const std::string value = read(run.first, size);
      return size == 1 ? Names{value} : Names{component(value, 0), component(value, 1)};
    }
    Names vectors;
    if (is_dense(run)) {
      for (int v = 0; v < size; ++v) vectors.push_back(read(lowest(run) + Index(v) * lanes_, lanes_));
      Names members;
      for (int k = 0; k < size; ++k)
        members.push_back(shuffled(block_, vectors, [&](int l) { return rank(run, l) * size + k; }));
      return members;
    }
    for (int row = 0; row < size; ++row) {
      Names pieces;
      for (int l = row; l < lanes_; l += size) pieces.push_back(read(run.first.in_lane(l), size));
      vectors.push_back(block_.let(vector_type(), fmt::format("({})({})", vector_type(), fmt::join(pieces, ", "))));
    }
    return transposed_in_squares(block_, vectors);
  }

  void store(const Run& run, Names members) {
    const int size = static_cast<int>(members.size());
    if (lanes_ == 1) {
      write(run.first, size, fmt::format("({})({})", block_.real_type(size), fmt::join(members, ", ")));
      return;
    }
    for (std::string& member : members) member = block_.let(vector_type(), member);
    if (is_dense(run)) {
      for (int v = 0; v < size; ++v)
        write(lowest(run) + Index(v) * lanes_, lanes_, shuffled(block_, members, [&](int l) {
                const int element = v * lanes_ + l;
                return (element % size) * lanes_ + rank(run, element / size);
              }));
      return;
    }
    const Names rows = transposed_in_squares(block_, members);
    for (int l = 0; l < lanes_; ++l) {
      std::string piece = rows[l % size] + ".s";
      for (int k = 0; k < size; ++k) piece += fmt::format("{:x}", l - l % size + k);
      pieces_[l].push_back({run.first.in_lane(l), size, piece});
    }
  }

  // A core joins consecutive stores to one line, so each lane's pieces are written together.
  void finish_stores() const {
    for (const std::vector<Piece>& lane : pieces_)
      for (const auto& [address, size, value] : lane) write(address, size, value);
  }

 private:
  struct Piece {
    Index address;
    int size;
    std::string value;
  };

  [[nodiscard]] std::string vector_type() const { return block_.real_type(lanes_); }

  // The lanes' runs touch one another, in rising or falling order.
  [[nodiscard]] static bool is_dense(const Run& run) {
    return std::abs(run.first.lane_step()) == std::ssize(run.members);
  }
  [[nodiscard]] int rank(const Run& run, int lane) const {
    return run.first.lane_step() > 0 ? lane : lanes_ - 1 - lane;
  }
  [[nodiscard]] Index lowest(const Run& run) const { return run.first.in_lane(rank(run, 0)); }

  [[nodiscard]] bool is_aligned_pair(const Index& address, int count) const {
    return count == 2 && plane_.pairs_aligned && address.is_multiple_of(2);
  }

  // Some compilers split vload2 and vstore2 in two, so aligned pairs go through a pointer to the pair.
  [[nodiscard]] std::string read(const Index& address, int count) const {
    const std::string at = plane_.at(block_, address), type = block_.real_type(count);
    const std::string width = count == 1 ? "" : std::to_string(count);
    const bool aligned = is_aligned_pair(address, count);
    std::string value = fmt::format("vload{}(0, {})", width, at);
    if (lanes_ > 1 && plane_.storage == base::Storage::native) value = unaligned(plane_.space + " const", type, at);
    if (plane_.storage == base::Storage::half)
      value = fmt::format("vload{}_half{}(0, {})", aligned ? "a" : "", width, at);
    else if (base::is_integer(plane_.storage))
      value = fmt::format("convert_{}({})", type,
                          aligned || count == 1
                              ? fmt::format("*({} const {}{}*)({})", plane_.space, plane_.type(block_), width, at)
                              : value);
    else if ((aligned || count == 1) && (plane_.whole_lines || plane_.once))
      value = fmt::format("clfft_read{}{}_{}({})", plane_.whole_lines ? "_lines" : "", plane_.once ? "_once" : "", type,
                          at);
    else if (aligned || count == 1)
      value = fmt::format("*({} const {}*)({})", plane_.space, type, at);
    return plane_.read_only ? block_.let(type, value) : block_.capture(type, value);
  }

  void write(const Index& address, int count, const std::string& value) const {
    const std::string at = plane_.at(block_, address), width = count == 1 ? "" : std::to_string(count);
    const bool aligned = is_aligned_pair(address, count);
    if (plane_.storage == base::Storage::half)
      block_.line("vstore{}_half{}({}, 0, {});", aligned ? "a" : "", width, value, at);
    else if ((aligned || count == 1) && plane_.once)
      block_.line("clfft_write_once_{}({}, {});", block_.real_type(count), at, value);
    else if (aligned || count == 1)
      block_.line("*({} {}*)({}) = {};", plane_.space, block_.real_type(count), at, value);
    else if (lanes_ > 1)
      block_.line("{} = {};", unaligned(plane_.space, block_.real_type(count), at), value);
    else
      block_.line("vstore{}({}, 0, {});", width, value, at);
  }

  const Plane& plane_;
  Block& block_;
  int lanes_;
  std::vector<std::vector<Piece>> pieces_{static_cast<std::size_t>(lanes_)};  // of each lane, still to be stored
};

}  // namespace

std::string Plane::type(const Block& block) const {
  constexpr std::array others{"half", "char", "uchar", "short", "ushort"};
  return storage == base::Storage::native ? block.real_type() : others.at(static_cast<std::size_t>(storage) - 1);
}

// Addresses that differ by a constant share one pointer, and the constant ends up inside the instruction. It is the
// least of the address, so that the shared pointer never lies before the array.
std::string Plane::at(Block& block, const Index& address) const {
  const Index varying = address - address.min();
  const std::string pointer_type = fmt::format("{} {}{}*", space, read_only ? "const " : "", type(block));
  const std::string base =
      varying.is_constant() ? pointer : block.let(pointer_type, fmt::format("{} + ({})", pointer, varying.text()));
  return address.min() == 0 ? base : fmt::format("{} + {}", base, address.min());
}

std::vector<Real> Plane::load(Block& block, std::span<const Index> addresses) const {
  std::vector<Real> values(addresses.size());
  for (const Run& run : runs_of(block, addresses)) {
    const Names members = Mover(*this, block).load(run);
    for (std::size_t k = 0; k < members.size(); ++k)
      values[run.members[k]] = Real(block, members[k], run.first.lane_step() == 0 ? 1 : block.lanes());
  }
  return values;
}

void Plane::store(Block& block, std::span<const Index> addresses, std::span<const Real> values) const {
  Mover mover(*this, block);
  for (const Run& run : runs_of(block, addresses)) {
    Names members;
    for (const std::size_t member : run.members) members.push_back(values[member].text(block, block.lanes()));
    mover.store(run, std::move(members));
  }
  mover.finish_stores();
}

}  // namespace clfft::codegen
