#include "ops/gemm/multiplier.hpp"

#include <algorithm>
#include <array>

#include "ops/gemm/product.cl.hpp"
#include "ops/gemm/serial_product.cl.hpp"
#include "ops/gemm/shared_product.cl.hpp"
#include "ops/sizes.hpp"

namespace clfft::ops {
namespace {

using Tile = Multiplier::Tile;

constexpr Count least_group = 64, least_local_bytes = 12 << 10;

Count group_of(const Tile& tile) { return tile.rows / tile.own_rows * (tile.columns / tile.own_columns); }

// The largest that fits, keeps every compute unit busy and is mostly inside C.
Tile shared_tile(const DenseMapping& mapping, const Matrix& c, Count batch) {
  constexpr std::array tiles{Tile{64, 128, 8, 8, 8}, Tile{64, 64, 8, 4, 8}, Tile{32, 32, 8, 4, 4}};
  return *std::find_if(tiles.begin(), tiles.end() - 1, [&](const Tile& tile) {
    const Count bytes = 2 * tile.depth * (tile.rows + tile.columns + 8) * scalar_bytes(mapping.precision);
    const Count count = ceil_div(c.rows, tile.rows) * ceil_div(c.columns, tile.columns);
    return group_of(tile) <= mapping.device.max_group_size && bytes <= mapping.device.local_bytes &&
           count * batch >= mapping.device.compute_units && count * tile.rows * tile.columns / 2 < c.rows * c.columns;
  });
}

// As much as half of the local memory holds, which on a CPU is its second cache level.
Tile serial_tile(const DenseMapping& mapping, const Matrix& c, Count batch) {
  const Count scalar = scalar_bytes(mapping.precision);
  const Count own_rows = mapping.lanes * scalar == 64 ? 12 : 6;  // that fill 32 or 16 registers
  Tile tile{192, 1024 / scalar, 128, own_rows, 2 * mapping.lanes};
  const auto bytes = [&] { return scalar * (tile.depth * (own_rows + tile.columns) + tile.rows * tile.columns); };
  const auto count = [&] { return ceil_div(c.rows, tile.rows) * ceil_div(c.columns, tile.columns) * batch; };
  while (tile.rows > 48 && count() < 2 * mapping.device.compute_units) tile.rows /= 2;
  while (bytes() > mapping.device.local_bytes * 2 / 3) {
    if (tile.columns > tile.own_columns)
      tile.columns /= 2;
    else if (tile.depth > mapping.lanes && tile.depth >= tile.rows)
      tile.depth /= 2;
    else if (tile.rows > own_rows)
      tile.rows /= 2;
    else
      break;
  }
  return tile;
}

// The least tile takes under 128 vectors of local memory.
Count serial_vector_bytes(const DeviceInfo& device) {
  return floor_power_of_two(std::clamp<Count>(std::min(device.vector_bytes, device.local_bytes / 128), 16, 64));
}

}  // namespace

DenseMapping::DenseMapping(const DeviceInfo& info, Precision real)
    : device(info),
      precision(real),
      serial(info.is_cpu || info.max_group_size < least_group || info.local_bytes < least_local_bytes),
      threads(serial ? 1 : least_group),
      lanes(serial ? serial_vector_bytes(info) / scalar_bytes(real) : 1) {}

void DenseMapping::introduce(Source& source) const {
  source.define("THREADS", threads)
      .define("LANES", lanes)
      .define("lanes", serial ? fmt::format("real{}", lanes) : "real");
  source.add(serial ? fmt::format("#define VLOAD(p) vload{0}(0, p)\n#define VSTORE(x, p) vstore{0}(x, 0, p)\n", lanes)
                    : "#define VLOAD(p) (*(p))\n#define VSTORE(x, p) (*(p) = (x))\n");
  source.add(cl_product);
}

Multiplier::Multiplier(const std::string& name, const DenseMapping& mapping, const Matrix& a, const Matrix& b,
                       const Matrix& c, Count batch)
    : name_("clfft_" + name),
      mapping_(mapping),
      batch_(batch),
      swapped_(c.column_stride != 1),
      a_along_k_(swapped_ ? b.row_stride == 1 : a.column_stride == 1),
      b_along_k_(swapped_ ? a.row_stride != 1 : b.column_stride != 1),
      tile_((mapping.serial ? serial_tile : shared_tile)(mapping, swapped_ ? c.transposed() : c, batch)) {}

Count Multiplier::threads() const { return mapping_.serial ? 1 : group_of(tile_); }

void Multiplier::write(Source& source, Hooks hooks) const {
  source.add(fmt::format("#undef NAMED\n#define NAMED(suffix) {}##suffix\n", name_));
  source.define("BM", tile_.rows).define("BN", tile_.columns).define("BK", tile_.depth);
  source.define("TM", tile_.own_rows).define("TN", tile_.own_columns);
  source.define("A_ALONG_K", a_along_k_).define("B_ALONG_K", b_along_k_);
  source.define("A_HOOKED", hooks.a && !swapped_).define("B_HOOKED", hooks.a && swapped_).define("C_HOOKED", hooks.c);
  source.add(mapping_.serial ? cl_serial_product : cl_shared_product);
}

void Multiplier::bind(Program& program, int pass) { kernel_ = Kernel(program, name_, threads(), pass); }

Count Multiplier::tiles(const Matrix& c) const {
  return ceil_div(swapped_ ? c.columns : c.rows, tile_.rows) * ceil_div(swapped_ ? c.rows : c.columns, tile_.columns) *
         batch_;
}

void Multiplier::enqueue(Executor& executor, double alpha, const View& a, const View& b, double beta, const View& c,
                         const Operands& operands, Count slices) {
  const View result = swapped_ ? c.transposed() : c;
  kernel_.launch(executor, tiles(c) * slices, swapped_ ? b.transposed() : a, swapped_ ? a.transposed() : b, result,
                 result.rows, result.columns, alpha == 0 ? 0 : a.columns, slices, Scalar{alpha, mapping_.precision},
                 Scalar{beta, mapping_.precision}, Userdata{operands});
}

std::string Multiplier::description() const {
  return fmt::format("tiles of {} x {} x {}, {} x {} sums in each of {} work-items", tile_.rows, tile_.columns,
                     tile_.depth, tile_.own_rows, tile_.own_columns, threads());
}

}  // namespace clfft::ops
