#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// Who holds which elements, and where in memory. A 2D array is a 3D one with a single plane.
namespace clfft::mpi {

using Count = std::int64_t;
using Triple = std::array<Count, 3>;

[[nodiscard]] constexpr Count blocks_in(Count length, Count block) { return (length + block - 1) / block; }

struct Box {
  Triple first{}, count{};

  [[nodiscard]] Count volume() const { return count[0] * count[1] * count[2]; }
  [[nodiscard]] bool empty() const { return volume() == 0; }

  // Block number `index` along an axis. Those past the end are empty.
  [[nodiscard]] Box block(std::size_t axis, Count thickness, Count index) const;
};

[[nodiscard]] Box intersection(const Box& a, const Box& b);

// The axes from the fastest in memory to the slowest.
using Order = std::array<std::size_t, 3>;
inline constexpr Order natural_order{0, 1, 2};
[[nodiscard]] Order with_slowest(std::size_t axis);

// A box in memory.
struct Array {
  Box box;
  Order order = natural_order;
  Triple strides{};
  Count element_bytes = 0;
  Count offset = 0;  // in bytes, of the box's corner

  [[nodiscard]] static Array packed(const Box& box, const Order& order, Count element_bytes, Count offset = 0);

  [[nodiscard]] Count bytes() const { return strides[order[2]] * box.count[order[2]] * element_bytes; }
  [[nodiscard]] Count offset_of(const Box& inside) const;
};

// An array dealt out to a grid of ranks. Rank 0 never has less than another along any axis.
struct Distribution {
  struct Cut {
    Count parts = 1;
    Count rank_stride = 1;  // between the ranks of neighbouring parts
    bool operator==(const Cut&) const = default;
  };

  Triple lengths{};
  std::array<Cut, 3> cuts{};

  [[nodiscard]] Box box_of(int rank) const;
  bool operator==(const Distribution&) const = default;
};

}  // namespace clfft::mpi
