#include "ops/swat/search.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "ops/kernels.hpp"
#include "ops/swat/packing.hpp"
#include "ops/swat/swat_cells.cl.hpp"
#include "ops/swat/swat_cpu.cl.hpp"
#include "ops/swat/swat_gpu.cl.hpp"
#include "ops/swat/swat_sweep.cl.hpp"
#include "ops/swat/swat_words.cl.hpp"

namespace clfft::ops::swat {
namespace {

constexpr Count line_bytes = 128;
constexpr Count gpu_tile_steps = 256;
constexpr Count measured_side = Count{1} << 14;  // the queries, and the bytes of each, that one launch measures

// How a worker is laid out.
struct Mapping {
  Mapping(const Search& search, const DeviceInfo& device, Count subjects, Count cells_in_word)
      : serial(device.is_cpu), halves(cells_in_word) {
    if (serial) return;
    // Fewer lanes spend less of a round waiting for each other, and that outweighs some conflicts of banks.
    if (halves == 2) lanes /= 2;
    lanes = std::min(lanes, device.max_group_size);
    width = std::min({width, device.max_group_size / lanes, ceil_div(subjects, halves)});
    // The profile, the rows that lanes pass on, and each one's best score.
    const Count entry_bytes = halves == 1 ? 4 : 1, least_rows = 16 / entry_bytes;
    const auto local_bytes = [&] {
      return entry_bytes * (search.scoring.letters + 1) * lanes * rows + 68 * threads() + 16;
    };
    while (local_bytes() > device.local_bytes && rows > least_rows) rows /= 2;
    while (local_bytes() > device.local_bytes && threads() > 1) (lanes > 1 ? lanes : width) /= 2;
  }

  [[nodiscard]] Count threads() const { return serial ? 1 : width * lanes; }
  // No more than run at once, or the long jobs that the rest start with would be left to the end. A work-item
  // takes up to 128 registers.
  [[nodiscard]] Count workers_per_unit() const { return serial ? 1 : 4 * halves; }
  // Of work in one launch, as swat_cells.cl counts it: some 30 ms on a core or on an H100.
  [[nodiscard]] Count share() const { return Count{1} << (serial ? 21 : 18); }
  [[nodiscard]] Count kept_bytes() const { return serial ? 0 : round_up(8 * (rows + 1) * threads(), line_bytes); }

  bool serial;
  Count halves;      // the subjects whose cells share a word
  Count width = 16;  // words side by side, which make a bundle
  Count lanes = 8;   // of a GPU's team, whose reads of 16 bytes each cover all the banks once
  Count rows = 16;   // of each lane
};

std::vector<std::int32_t> padded_matrix(const Scoring& scoring) {
  const Count side = scoring.letters + 1;
  std::vector<std::int32_t> padded(side * side);
  for (Count row = 0; row < scoring.letters; ++row)
    for (Count column = 0; column < scoring.letters; ++column)
      padded[row * side + column] = scoring.row(row)[column] + scoring.open;
  padded.back() = scoring.open;
  return padded;
}

// Where each worker's part of the scratch starts, and where the last ends. Very long sequences get fewer workers.
std::vector<Count> areas_of(const Search& search, const Mapping& mapping, const Bundles& bundles,
                            const DeviceInfo& device) {
  const Count budget = std::min(device.max_buffer_bytes, Count{1} << 31);
  const Count workers =
      std::min(bundles.size() * search.query_count, device.compute_units * mapping.workers_per_unit());
  std::vector<Count> areas{round_up(4 * (3 + search.query_count), line_bytes)};
  for (Count worker = 0; worker < workers; ++worker) {
    // A cell and a gap for each subject: of each row, with one to spare for alignment, or of each column.
    const Count places =
        mapping.serial ? search.query_length + 1 : bundles.steps(worker / search.query_count) * Bundles::step_residues;
    const Count end = areas.back() + line_bytes + mapping.kept_bytes() + 8 * mapping.width * places;
    if (worker > 0 && end > budget) break;
    areas.push_back(end);
  }
  return areas;
}

// The work of a CPU's step beside its rows.
Count overhead_of(const Scoring& scoring) { return 4 * scoring.letters; }

// Enough if every query has the full length; those left over end at once. In a turn, either the workers spend all their
// shares, or no job is left to draw and each in hand gains two shares.
Count turns_of(const Search& search, const Mapping& mapping, const Bundles& bundles, Count workers) {
  const auto shares = [&](Count bundle) {
    const Count steps = bundles.steps(bundle);
    const Count work = mapping.serial ? 2 * (search.query_length + overhead_of(search.scoring)) * steps
                                      : ceil_div(search.query_length, mapping.lanes * mapping.rows) * mapping.rows *
                                            (steps + mapping.lanes * ceil_div(steps, gpu_tile_steps));
    return static_cast<double>(work) / static_cast<double>(mapping.share());
  };
  double all = 0;
  for (Count bundle = 0; bundle < bundles.size(); ++bundle) all += shares(bundle);
  return 2 + static_cast<Count>(all * static_cast<double>(search.query_count) / static_cast<double>(workers) +
                                shares(0) / 2);
}

Source source_of(const Scoring& scoring, const Mapping& mapping, bool lifted, const Target& target) {
  Source source(target, Precision::f32);
  source.define("LETTERS", scoring.letters).define("GLOBAL", scoring.global).define("WIDTH", mapping.width);
  source.define("SHARE", mapping.share()).add(cl_swat_cells);
  if (!mapping.serial) {
    source.define("LANES", mapping.lanes).define("ROWS", mapping.rows).define("TILE_STEPS", gpu_tile_steps);
    source.define("HALVES", mapping.halves).define("LIFTED", lifted).define("HAS_PTX", target.device.has_ptx);
    source.define("HEADER_BYTES", line_bytes).define("KEPT_BYTES", mapping.kept_bytes());
    return source.add(cl_swat_words).add(cl_swat_gpu);
  }
  for (const std::string type : {"short", "int"}) {
    source.define("SCORE", type).define("VECTOR", type + "16").define("CONVERT", "convert_" + type + "16");
    source.define("SWEEP", "sweep_" + type).add(cl_swat_sweep);
  }
  return source.define("OVERHEAD", overhead_of(scoring)).add(cl_swat_cpu);
}

// The kernels and tables for some of the subjects. Parts run one after another, and share the scratch.
class Part {
 public:
  Part(const Search& search, std::vector<std::int32_t> subjects, const std::optional<Packing>& packing,
       const Target& target, Program& program)
      : search_(search),
        mapping_(search, target.device, std::ssize(subjects), packing ? 2 : 1),
        bias_(packing ? packing->bias : 0),
        lift_(packing ? packing->lift : 0) {
    source_of(search.scoring, mapping_, lift_ > 0, target).add_to(program);
    measure_ = Kernel(program, "measure_queries", mapping_.threads(), 0);
    align_ = Kernel(program, "search", mapping_.threads(), 1);

    const Count bundle = mapping_.width * mapping_.halves;
    Bundles bundles(search.database, std::move(subjects), bundle, static_cast<std::uint8_t>(search.scoring.letters));
    std::vector<Count> areas = areas_of(search, mapping_, bundles, target.device);
    jobs_ = bundles.size() * search.query_count;
    workers_ = std::ssize(areas) - 1;
    turns_ = turns_of(search, mapping_, bundles, workers_);
    program.scratch_bytes = std::max(program.scratch_bytes, areas.back());
    areas_ = program.add_table(std::move(areas));
    matrix_ = program.add_table(padded_matrix(search.scoring));
    residues_ = program.add_table(std::move(bundles.residues));
    first_steps_ = program.add_table(std::move(bundles.first_steps));
    members_ = program.add_table(std::move(bundles.members));
    program.description += fmt::format("align: {} jobs of {} subjects for {} workers, {}\n", jobs_, bundle, workers_,
                                       mapping_.serial ? "a subject in each lane of a vector"
                                                       : fmt::format("{} lanes of {} rows for each{}", mapping_.lanes,
                                                                     mapping_.rows, packing ? " two, in 16 bits" : ""));
  }

  void enqueue(Executor& executor) {
    const Scoring& scoring = search_.scoring;
    const Count count = search_.query_count, length = search_.query_length;
    for (Count first = 0; first < count; first += measured_side)
      for (Count from = 0; from < length; from += measured_side)
        measure_.launch(executor, ceil_div(std::min(measured_side, count - first), mapping_.threads()), operand(0),
                        count, length, scratch, workers_, first, from, std::min(from + measured_side, length));
    for (Count turn = 0; turn < turns_; ++turn)
      align_.launch(executor, workers_, operand(0), count, length, operand(1), search_.database.size(), matrix_,
                    Count{scoring.open}, Count{scoring.extend}, scoring.amplitude, residues_, first_steps_, members_,
                    jobs_, scratch, areas_, bias_, lift_, turn);
  }

 private:
  const Search& search_;  // the operator's, which outlives its kernels
  Mapping mapping_;
  Count bias_, lift_;
  Count jobs_ = 0, workers_ = 0, turns_ = 0;
  Slot areas_, matrix_, residues_, first_steps_, members_;
  Kernel measure_, align_;
};

class BakedSearch : public Baked {
 public:
  BakedSearch(const Search& search, const Target& target) {
    program.pass_names = {"measure queries", "align"};
    std::vector<std::int32_t> subjects(search.database.size());
    std::iota(subjects.begin(), subjects.end(), 0);
    if (target.device.has_packed_max) {
      const Packing packing(search);
      const auto packed = std::ranges::partition(subjects, [&](Count subject) { return !packing.holds(subject); });
      // A packed job takes a little longer than a plain one, so it pays only where jobs queue for a compute unit.
      const Count bundle = Mapping(search, target.device, std::ssize(subjects), 1).width;
      if (std::ssize(packed) * search.query_count > bundle * target.device.compute_units) {
        parts_.emplace_back(search, std::vector(packed.begin(), packed.end()), packing, target, program);
        subjects.erase(packed.begin(), packed.end());
      }
    }
    if (!subjects.empty()) parts_.emplace_back(search, std::move(subjects), std::nullopt, target, program);
  }

  void enqueue(Executor& executor, const Operands& /*operands*/) override {
    for (Part& part : parts_) part.enqueue(executor);
  }

 private:
  std::vector<Part> parts_;
};

}  // namespace

std::unique_ptr<Baked> bake(const Search& search, const Target& target) {
  return std::make_unique<BakedSearch>(search, target);
}

}  // namespace clfft::ops::swat
