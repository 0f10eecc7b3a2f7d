#include "mpi/geometry.hpp"

#include <algorithm>
#include <utility>

namespace clfft::mpi {

Box Box::block(std::size_t axis, Count thickness, Count index) const {
  Box part = *this;
  part.count[axis] = std::clamp<Count>(count[axis] - index * thickness, 0, thickness);
  if (part.count[axis] > 0) part.first[axis] += index * thickness;
  return part;
}

Box intersection(const Box& a, const Box& b) {
  Box common;
  for (const std::size_t axis : natural_order) {
    const Count end = std::min(a.first[axis] + a.count[axis], b.first[axis] + b.count[axis]);
    common.first[axis] = std::max(a.first[axis], b.first[axis]);
    common.count[axis] = std::max<Count>(end - common.first[axis], 0);
  }
  return common;
}

Order with_slowest(std::size_t axis) {
  Order order = natural_order;
  std::shift_left(order.begin() + axis, order.end(), 1);
  order.back() = axis;
  return order;
}

Array Array::packed(const Box& box, const Order& order, Count element_bytes, Count offset) {
  Array array{box, order, {}, element_bytes, offset};
  Count stride = 1;
  for (const std::size_t axis : order) array.strides[axis] = std::exchange(stride, stride * box.count[axis]);
  return array;
}

Count Array::offset_of(const Box& inside) const {
  Count elements = 0;
  for (const std::size_t axis : order) elements += (inside.first[axis] - box.first[axis]) * strides[axis];
  return offset + elements * element_bytes;
}

Box Distribution::box_of(int rank) const {
  Box box{{}, lengths};
  for (const std::size_t axis : natural_order) {
    const auto [parts, rank_stride] = cuts[axis];
    box = box.block(axis, blocks_in(lengths[axis], parts), rank / rank_stride % parts);
  }
  return box;
}

}  // namespace clfft::mpi
