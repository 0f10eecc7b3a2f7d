#pragma once

#include <algorithm>
#include <optional>
#include <type_traits>
#include <variant>
#include <vector>

#include "fft/math/tables.hpp"
#include "fft/tile.hpp"
#include "fft/view.hpp"

namespace clfft::fft {

// A step holds a few elements of one dimension in registers. Before its transform they have time coordinates, and
// after it frequency coordinates.
struct Domain {
  bool frequency = false;
  std::optional<Count> limit;  // coordinates from here on are zeros on the way in and dropped on the way out
};

// The factors w^(k n step), w = exp(-2 pi i / order), for all k and n below their extents. planner/twiddles.cpp chooses
// how they are stored, once the steps are known.
struct TwiddleTable {
  Count order = 1, step = 1;
  Count k_extent = 1, n_extent = 1;
  bool n_fastest = false;  // entries that differ in n are neighbours, rather than those that differ in k
  Count base = 1;          // k = low + base * high, with a table for each part; k_extent where there is one table
};

// The transform of the elements in hand, then the twiddles towards the dimension's remaining digits.
struct Butterfly {
  TwiddleTable twiddles;
};

// The twiddles between two factors of an axis: k and n are the coordinates along their dimensions.
struct Twiddle {
  std::size_t k_dim, n_dim;
  TwiddleTable table;
};

// Multiplies each element by an entry of a table, such as Bluestein's chirp or the phases of a DCT.
struct Multiply {
  Strides index;
  Table table;
};

// Multiplies by the filter's spectrum and conjugates, so that running forward steps backwards inverts them.
struct ApplyFilter {
  Strides index;
};

// Rader's diagonal, and the two sums that involve element 0.
struct RaderProduct {
  std::vector<Count> lengths;  // as rader_diagonal() takes them
};

// From the transform of pairs of reals to the transform of the reals.
struct Untangle {};

// Drops the upper half of an odd number of reals' transform. Transposed, counts the lower half twice.
struct Halve {};

// Arithmetic on the values that a step holds; kernel/operations.cpp writes its code. Every use of the variant is a
// std::visit without a default, so a new operation does not compile until each has it.
struct Operation {
  std::variant<Butterfly, Twiddle, Multiply, ApplyFilter, RaderProduct, Untangle, Halve> what;
  Domain domain;            // whose coordinates it sees
  bool transposed = false;  // as a matrix, because its sweep runs backwards
};

// Lets a visitor treat some operations alike, and still name each of them.
template <class T, class... Listed>
concept OneOf = (std::is_same_v<T, Listed> || ...);

// One of the nested loops that take a step across the tile.
struct Loop {
  enum class Role : std::uint8_t {
    whole,  // another dimension
    done,   // the digits of the step's dimension that are transformed already
    rest,   // and those still to come
  };
  std::size_t dim;
  Count extent;
  Order order = Order::time;
  Role role = Role::whole;
};

// Reads elements, operates on them and writes them back to the same places of the tile. So a step needs no second
// buffer and suits any number of work-items. A sweep's first step reads memory instead, and its last writes memory.
struct Step {
  enum class Kind : std::uint8_t {
    copy,      // one element
    digit,     // the elements that differ in one digit
    untangle,  // elements j and M - j
  };
  Kind kind = Kind::copy;
  std::size_t dim = 0;
  Count radix = 1, done = 1, rest = 1;  // of a digit: its radix, and the products of the radices before and after it
  bool twiddled = false;                // whether twiddles lead from that digit to those after it
  Order order = Order::time;            // of an untangled dimension
  std::vector<Loop> loops;              // fastest first
  Domain entry, exit;                   // of the elements that it reads, and of those that it writes
  std::vector<Operation> operations;
  Count unroll = 1;  // iterations whose accesses are issued together

  // Whether it finds its places in a table, for Rader's algorithm.
  [[nodiscard]] bool permutes() const { return std::ranges::count(loops, Order::rader, &Loop::order) > 0; }
  [[nodiscard]] Count iterations() const {
    Count count = 1;
    for (const Loop& loop : loops) count *= loop.extent;
    return count;
  }
};

}  // namespace clfft::fft
