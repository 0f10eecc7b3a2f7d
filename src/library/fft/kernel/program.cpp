// Reduces each launch to one kernel: its parameters, its local arrays, and the share of a pass that a work-group takes.
// pass_code.cpp writes what the group does with it.
#include "fft/kernel/program.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "codegen/vectors.hpp"
#include "fft/kernel/pass_code.hpp"
#include "fft/kernel/tickets.cl.hpp"
#include "runtime/counters.hpp"
#include "runtime/hints.hpp"

namespace clfft::fft {
namespace {

using namespace codegen;  // NOLINT(google-build-using-namespace)

class KernelWriter {
 public:
  KernelWriter(KernelContext kernel, std::span<const Pass> passes) : kernel_(std::move(kernel)), passes_(passes) {}

  // Appends the kernel to the source.
  Signature write(const std::string& name, std::string& source) {
    declare_local_arrays();
    if (const Count groups = passes_.front().sweeps.front().hints.resident_groups; groups > 0)
      block_.line("{}", runtime::resident_groups_hint(groups));
    if (threads_ > 1 || passes_.size() > 1) block_.line("const int thread = get_local_id(0);");
    if (passes_.size() > 1)
      write_joined();
    else
      write_pass(kernel_, passes_[0],
                 {block_.bounded("group", passes_[0].groups(kernel_.schedule.chunk_items) - 1), {}});
    // Even an idle buffer adds a fourteenth to the time of a launch on NVIDIA's driver.
    for (int index = 0; const char* table : {"constants", "constants_again"}) {
      if (block_.text().find(table) != std::string::npos)
        kernel_.parameters.use({Parameter::What::constants, Buffer::input, index});
      ++index;
    }
    source += kernel_.parameters.struct_definition(name + "_numbers") + text(name);
    return {name, kernel_.parameters.list()};
  }

 private:
  // As tickets.cl explains.
  void write_joined() {
    using enum Parameter::What;
    Parameters& parameters = kernel_.parameters;
    const std::string scratch = parameters.use({memory, Buffer::counters}), count = parameters.use({items});
    block_.line("__global uint* const counters = (__global uint*)({} + {});", scratch,
                parameters.use({offset, Buffer::counters}));
    const std::string slot_count = parameters.use({slots});
    locals_ += "  __local clfft_task task;\n";
    block_.line("if (thread == 0) task = clfft_begin_task(counters, {}, {});", count, slot_count);
    block_.line("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);");
    const Count last_item = kernel_.schedule.chunk_items - 1;
    const Item item{block_.bounded("task.item", last_item), block_.bounded("task.slot", last_item)};
    // PoCL 3 loses the masks of work-items after a barrier in a branch, but not after one in a loop.
    const bool in_loops = device_.driver == runtime::Driver::pocl;
    for (std::size_t i = 0; i < passes_.size(); ++i)
      block_.scope(in_loops ? fmt::format("for (volatile int once = task.pass == {}; once; once = 0)", i)
                            : fmt::format("{}if (task.pass == {})", i == 0 ? "" : "else ", i),
                   [&] {
                     write_pass(kernel_, passes_[i], {block_.bounded("task.tile", passes_[i].groups(1) - 1), item});
                     block_.line("barrier(CLK_GLOBAL_MEM_FENCE);");
                   });
    block_.line("if (thread == 0) clfft_end_task(counters, {}, {}, task);", count, slot_count);
  }

  // PoCL compiles a kernel three times over, so there the body is a function of its own. Intel's vectoriser crashes
  // on some such functions.
  [[nodiscard]] std::string text(const std::string& name) const {
    std::vector<std::string> declarations = kernel_.parameters.declarations(name + "_numbers");
    const std::string kernel = fmt::format(
        "\n__kernel __attribute__((reqd_work_group_size({}, 1, 1)))\nvoid {}({}) {{\n{}{}"
        "  const size_t group = get_group_id(0), groups = get_num_groups(0);\n",
        threads_, name, fmt::join(declarations, ",\n    "), locals_,
        kernel_.schedule.starts_early ? runtime::wait_for_earlier_launches : "");
    if (!device_.is_cpu || device_.driver != runtime::Driver::pocl || threads_ > 1 || passes_.size() > 1)
      return fmt::format("{}{}}}\n", kernel, block_.text());
    declarations.insert(declarations.end(), local_parameters_.begin(), local_parameters_.end());
    declarations.insert(declarations.end(), {"size_t group", "size_t groups"});
    std::vector<std::string> names = declarations;
    for (std::string& declaration : names) declaration.erase(0, declaration.rfind(' ') + 1);
    // Unless it is told, Clang halves vectors of 512 bits.
    return fmt::format(
        "\n__attribute__((noinline, min_vector_width({5}))) void {0}_group({1}) {{\n{2}}}\n{3}  {0}_group({4});\n}}\n",
        name, fmt::join(declarations, ",\n    "), block_.text(), kernel, fmt::join(names, ", "),
        8 * block_.scalar_bytes() * block_.lanes());
  }

  void declare_local(const std::string& type, const char* name, Count size) {
    if (size == 0) return;
    locals_ +=
        fmt::format("  __local {} {}[{}] __attribute__((aligned({})));\n", type, name, size, device_.is_cpu ? 64 : 16);
    local_parameters_.push_back(fmt::format("__local {}* restrict {}", type, name));
  }

  void declare_local_arrays() {
    Count tile_size = 0, block_size = 0, callback_bytes = 0;
    for (const Pass& pass : passes_) {
      for (const Sweep& sweep : pass.sweeps) tile_size = std::max(tile_size, sweep.tile.size);
      block_size = std::max(block_size, pass.block_size);
      for (const Array* array : {&pass.source(), &pass.target()})
        if (const Callback* callback = callback_of(kernel_.problem, array->buffer))
          callback_bytes = std::max<Count>(callback_bytes, callback->local_bytes);
    }
    declare_local(block_.real_type(), "tile", tile_size * 2 * block_.lanes());
    declare_local(block_.real_type(), "block", block_size * 2);
    declare_local(block_.real_type(), "carry", passes_.front().carry_reals(passes_.front().sweeps.back()));
    declare_local("char", "callback_memory", callback_bytes);
  }

  KernelContext kernel_;
  std::span<const Pass> passes_;
  const runtime::DeviceInfo& device_ = kernel_.device;
  Block& block_ = kernel_.block;
  Count threads_ = passes_.front().threads();
  std::vector<std::string> local_parameters_;
  std::string locals_;
};

std::string ticket_definitions(const Schedule& schedule) {
  std::string tiles;
  for (std::size_t i = 0; i < schedule.passes.size(); ++i)
    tiles += fmt::format("(pass) == {} ? {}u : ", i, schedule.passes[i].groups(1));
  return fmt::format(
      "#define CLFFT_PASSES {}\n#define CLFFT_TILES(pass) ({}0u)\n#define CLFFT_LAG {}\n"
      "#define CLFFT_FIRST_COUNTER {}\n{}",
      schedule.passes.size(), tiles, schedule.recipe.lag, first_counter, cl_tickets);
}

}  // namespace

Code write_code(const Problem& problem, const Schedule& schedule, const runtime::DeviceInfo& device) {
  Code code;
  std::vector<Adapter> adapters;
  if (problem.in.callback) adapters.push_back(adapter_of(problem, *problem.in.callback, false));
  if (problem.out.callback) adapters.push_back(adapter_of(problem, *problem.out.callback, true));
  Constants constants(problem.precision);
  const bool is_double = problem.precision == Precision::f64;
  if (is_double) code.source += device.double_pragma();
  // With `restrict` tables, Intel's CPU compiler gets a GPU's loops with barriers wrong.
  if (device.driver == runtime::Driver::intel_cpu && !device.is_cpu) code.source += "#define restrict\n";
  code.source += runtime::hint_definitions(device, is_double);
  if (schedule.recipe.lanes > 1)
    code.source += vector_definitions(is_double, schedule.recipe.lanes, device.allows_extras);
  if (schedule.is_joined()) code.source += runtime::counter_definitions(device) + ticket_definitions(schedule);
  code.source += declarations(adapters);
  const auto write = [&](std::span<const Pass> passes, const char* prefix, std::size_t number) {
    const Block block(is_double, passes.front().sweeps.front().tiling.lane_dim ? schedule.recipe.lanes : 1);
    code.signatures.push_back(KernelWriter({problem, schedule, device, constants, block}, passes)
                                  .write(fmt::format("{}{}", prefix, number + 1), code.source));
  };
  for (std::size_t i = 0; i < schedule.launch_count(); ++i) write(schedule.launch(i), "clfft_pass", i);
  for (std::size_t i = 0; i < schedule.filter_passes.size(); ++i)
    write({&schedule.filter_passes[i], 1}, "clfft_filter_pass", i);
  code.source = with_callbacks(std::move(code.source), adapters);
  code.constants = constants.image(device.max_buffer_bytes);
  return code;
}

}  // namespace clfft::fft
