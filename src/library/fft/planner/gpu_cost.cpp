#include <algorithm>
#include <cmath>

#include "fft/planner/cost.hpp"
#include "fft/planner/steps.hpp"

namespace clfft::fft {
namespace {

constexpr Count warp = 32, sector = 32, line = 128;

// Bytes that neighbouring work-items of a step touch in a row.
Count coalesced_bytes(const Step& step, const View& view, const Mapping& mapping) {
  const Form strides = view.strides();
  const Count bytes = element_bytes(view, mapping);
  Count run = view.pairing && strides[*view.pairing] == 1 ? 2 * bytes : bytes;
  for (const Loop& loop : step.loops) {
    if (strides[loop.dim] * bytes * (view.pairing == loop.dim ? 2 : 1) != run) break;
    run *= loop.extent;
  }
  return run;
}

}  // namespace

double gpu_tile_cost(const Sweep& sweep, const Mapping& mapping) {
  const Count threads = sweep.tiling.threads;
  const double words = static_cast<double>(mapping.scalar_bytes) / 4;
  double memory = 0, issue = 0, transfers = 0, latency = 0, registers = 0;
  for (const View* view : {&sweep.reader, &sweep.writer}) {
    const Footprint print = footprint(sweep, *view, mapping);
    const double waste = print.gap == 0 ? 0 : print.gap % sector == 0 && print.run % sector == 0 ? 10 : 30;
    memory += print.bytes / 15 * (1 + waste / static_cast<double>(print.run));
    const Step& step = view == &sweep.reader ? sweep.steps.front() : sweep.steps.back();
    const Count run = coalesced_bytes(step, *view, mapping);
    transfers += print.bytes / static_cast<double>(std::min(run, line)) * (view == &sweep.writer && run < 64 ? 2 : 1);
  }
  for (const Step& step : sweep.steps) {
    const Work work = work_of(step);
    const auto count = static_cast<double>(elements(step));
    const bool first = &step == &sweep.steps.front(), last = &step == &sweep.steps.back();
    const double tile_accesses = count * ((first ? 0 : 1) + (last ? 0 : 1));
    const double instructions = work.arithmetic * words + work.table_reads + 4 * count + 15;
    const auto rounds = static_cast<double>(ceil_div(step.repetitions(), threads));
    const auto warps = static_cast<double>(ceil_div(step.repetitions(), std::min(threads, warp)));
    issue += warps * instructions / 4;
    transfers += warps * (tile_accesses + work.table_reads) * 2 * words;
    latency += rounds * (2 * instructions + (first ? 800 * std::min(1.0, count / 16) : 150)) + 100;
    registers = std::max(registers, 2.6 * count * words + 24);
  }
  const double fitting = 65536 / (registers * static_cast<double>(round_up(threads, warp)));
  const double resident = std::min({32.0, std::floor(2048 / static_cast<double>(threads)), std::floor(fitting),
                                    std::floor(static_cast<double>(mapping.local_bytes) /
                                               (1.05 * static_cast<double>(sweep.tile.size * mapping.element_bytes) + 1000))});
  const double spills = std::max(1.0, 1 / fitting);
  double sum = 0;
  for (const double term : {memory, issue * spills, transfers * spills, (latency + 0.5 * (issue + transfers + 0.4 * memory)) / std::max(resident, 1.0)})
    sum += std::pow(term, 4);
  return std::pow(sum, 0.25);
}

}  // namespace clfft::fft
