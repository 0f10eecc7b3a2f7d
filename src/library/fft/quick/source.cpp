#include "fft/quick/source.hpp"

#include <algorithm>

#include "fft/kernel/butterfly.hpp"
#include "fft/quick/gathering.cl.hpp"
#include "fft/quick/moving.cl.hpp"
#include "fft/quick/sweeping.cl.hpp"
#include "fft/quick/tasks.cl.hpp"

namespace clfft::fft::quick {
namespace {

constexpr Count column_bytes = 3 * sizeof(Count);  // of `Starts` in tasks.cl

// As padded() in sweeping.cl.
Count with_padding(Count cells) { return cells + cells / 16 + cells / 256; }

// A macro that transforms the cells x[0], x[1] and so on.
std::string butterfly_macro(Count radix, bool is_double, int lanes) {
  codegen::Block block(is_double, lanes);
  const auto part = [&](Count i, const char* name) {
    return codegen::Real(block, block.capture(block.real_type(lanes), fmt::format("x[{}].{}", i, name)), lanes);
  };
  codegen::Values values;
  for (Count i = 0; i < radix; ++i) values.push_back({part(i, "re"), part(i, "im")});
  values = butterfly(values);
  for (Count i = 0; i < radix; ++i)
    block.line("x[{0}].re = {1}, x[{0}].im = {2};", i, values[i].re.text(block, lanes),
               values[i].im.text(block, lanes));
  std::string macro = fmt::format("#define BUTTERFLY{} {{ \\\n", radix);
  for (const char letter : block.text()) macro += letter == '\n' ? " \\\n" : std::string(1, letter);
  return macro + "}\n";
}

std::string shared_source(const runtime::DeviceInfo& device, base::Precision precision) {
  const Geometry geometry(device, precision);
  const bool is_double = precision == base::Precision::f64;
  const int lanes = static_cast<int>(geometry.lanes);
  const codegen::Block types(is_double, lanes);
  std::string text = is_double ? device.double_pragma() : "";
  const auto define = [&](const char* name, const auto& value) { text += fmt::format("#define {} {}\n", name, value); };
  text += fmt::format("typedef {} real;\ntypedef {} real2;\ntypedef {} lanes;\n", types.real_type(), types.real_type(2),
                      types.real_type(lanes));
  define("LANES", lanes);
  define("THREADS", geometry.threads);
  define("MOST_COLUMNS", geometry.most_columns);
  define("TILE_CELLS", with_padding(geometry.tile_cells));
  define("HAS_HALVES", is_double ? 0 : 1);
  define("SYNCHRONISE", geometry.threads > 1 ? "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)" : "");
  define("UNROLL", "_Pragma(\"unroll\")");
  define("INLINE", "__attribute__((always_inline))");
  // PoCL compiles a kernel three times over, but not the functions that it calls.
  define("OUTLINE", device.driver == runtime::Driver::pocl ? "__attribute__((noinline))" : "INLINE");
  return text + cl_tasks;
}

}  // namespace

// A GPU's tile is small enough for several to share a compute unit, and a CPU's for a core's own cache.
Geometry::Geometry(const runtime::DeviceInfo& device, base::Precision precision) {
  constexpr Count fewest_cells = radices.back(), gpu_tile_bytes = 32 << 10, cpu_tile_bytes = 512 << 10;
  const Count pair_bytes = 2 * scalar_bytes(precision);
  if (device.is_cpu)
    lanes = std::clamp<Count>(device.vector_bytes / scalar_bytes(precision), 1, 16);
  else
    threads = std::min<Count>(device.max_group_size, 256);
  while (lanes > 1 && lanes * (pair_bytes * with_padding(fewest_cells) + column_bytes) > device.local_bytes / 2)
    lanes /= 2;
  most_columns = std::clamp<Count>(device.local_bytes / 8 / column_bytes, lanes, 256);
  const Count room = (device.local_bytes - most_columns * column_bytes) / (lanes * pair_bytes);
  tile_cells = (device.is_cpu ? cpu_tile_bytes : gpu_tile_bytes) / (lanes * pair_bytes);
  tile_cells = std::min<Count>(tile_cells, 8192);
  while (tile_cells > fewest_cells && with_padding(tile_cells) > room) tile_cells /= 2;
}

std::string sweep_and_move_source(const runtime::DeviceInfo& device, base::Precision precision) {
  const auto lanes = static_cast<int>(Geometry(device, precision).lanes);
  std::string text = shared_source(device, precision), calls;
  for (const Count radix : radices) {
    text += butterfly_macro(radix, precision == base::Precision::f64, lanes);
    calls += fmt::format(" F({})", radix);
  }
  return fmt::format("{}#define FOR_EACH_RADIX(F){}\n{}{}", text, calls, cl_moving, cl_sweeping);
}

std::string gather_source(const runtime::DeviceInfo& device, base::Precision precision) {
  return shared_source(device, precision) + cl_gathering;
}

}  // namespace clfft::fft::quick
