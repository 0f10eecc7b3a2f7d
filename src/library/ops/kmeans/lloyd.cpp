#include <algorithm>
#include <array>

#include "ops/kernels.hpp"
#include "ops/kmeans/assignment.hpp"
#include "ops/kmeans/kmeans.cl.hpp"
#include "ops/kmeans/kmeans_direct.cl.hpp"
#include "ops/kmeans/kmeans_seeding.cl.hpp"
#include "ops/kmeans/kmeans_serial.cl.hpp"
#include "ops/kmeans/kmeans_sorted.cl.hpp"
#include "ops/kmeans/kmeans_tiled.cl.hpp"
#include "ops/sizes.hpp"

namespace clfft::ops::kmeans {
namespace {

constexpr Count scratch_alignment = 32, int_bytes = sizeof(std::int32_t);
constexpr Count run_points = 128;

class Lloyd : public Baked {
 public:
  Lloyd(const Clustering& clustering, const Target& target)
      : clustering_(clustering),
        assignment_(assignment_of(clustering, target.device)),
        points_(clustering.points.rows),
        clusters_(clustering.clusters),
        quads_(clustering.quads()),
        scalar_(scalar_bytes(clustering.precision)),
        packed_clusters_(round_up(clusters_, assignment_.block)),
        slab_(std::min({ceil_power_of_two(quads_), Count{8}, assignment_.threads})),
        // The sort has about four counters for each point.
        parts_(std::clamp<Count>(4 * points_ / std::max<Count>(clusters_, 256), 1, 1 << 16)),
        summing_groups_(assignment_.sums ? assignment_.groups : groups_for(ceil_div(points_, run_points) * quads_)) {
    Source source(target, clustering.precision);
    write_passes(source);
    if (!assignment_.sums) write_sort(source);
    if (clustering.start != CLFFT_KMEANS_GIVEN_CENTRES) write_seeding(source, target.device);
    source.add_to(program);
    program.scratch_bytes += scratch_alignment;
    bind_kernels();
    constexpr std::array methods{"in vectors", "in local memory", "in tiles"};
    program.description =
        fmt::format("assign: {} points by {} centres {}, by {}, in {} groups of {}; launches: {}\nadd: {}\n",
                    assignment_.share, assignment_.block, methods.at(static_cast<std::size_t>(assignment_.method)),
                    assignment_.products ? "products" : "differences", assignment_.groups, assignment_.threads,
                    ceil_div(assignment_.groups, assignment_.launch_groups),
                    assignment_.sums ? "while assigning" : "after a sort by label");
  }

  void enqueue(Executor& executor, const Operands& operands) override {
    const auto launch = [&](Kernel& kernel, Count groups, const auto&... more) {
      kernel.launch(executor, groups, operand(0), operand(1), operand(2), operand(3), scratch, more...);
    };
    const Userdata userdata{operands};
    const Count seeding_steps = clustering_.seeding_steps();
    if (clustering_.start == CLFFT_KMEANS_FIRST_POINTS && operands.first_step == 0) launch(take_, clusters_, userdata);
    for (Count step = operands.first_step; step < std::min(operands.end_step, seeding_steps); ++step) {
      launch(weigh_, seeding_groups_, step, Count{step == operands.first_step ? 1 : 0},
             static_cast<Count>(clustering_.seed), userdata);
      launch(take_, 1, step, userdata);
    }
    for (Count step = std::max(operands.first_step, seeding_steps); step < operands.end_step; ++step) {
      const auto in_pass = [&](Kernel& kernel, Count groups, const auto&... more) {
        launch(kernel, groups, step - seeding_steps, clustering_.threshold, more...);
      };
      if (assignment_.products) in_pass(find_origin_, groups_for(assignment_.depth));
      in_pass(pack_, groups_for(packed_clusters_));
      for (Count first = 0; first < assignment_.groups; first += assignment_.launch_groups)
        in_pass(assign_, std::min(assignment_.launch_groups, assignment_.groups - first), first, userdata);
      if (!assignment_.sums) {
        in_pass(count_, groups_for(parts_));
        in_pass(scan_parts_, clusters_);
        in_pass(scan_clusters_, 1);
        in_pass(place_, groups_for(parts_));
        in_pass(add_runs_, summing_groups_, userdata);
      }
      in_pass(move_, clusters_ * ceil_div(quads_, slab_));
      in_pass(report_, 1, operand(4));
    }
  }

 private:
  [[nodiscard]] Count groups_for(Count items) const { return ceil_div(items, assignment_.threads); }

  // The kernels find it as SCRATCH(type, name).
  void reserve(Source& source, const char* name, Count bytes) {
    source.define(fmt::format("{}_AT", name), fmt::format("{}L", program.scratch_bytes));
    program.scratch_bytes += round_up(bytes, scratch_alignment);
  }

  void write_passes(Source& source) {
    const Assignment& a = assignment_;
    const Count features = clustering_.points.columns;
    source.define("POINTS", points_).define("FEATURES", features).define("CLUSTERS", clusters_);
    source.define("LEADING", fmt::format("{}L", clustering_.points.row_stride)).define("QUADS", quads_);
    source.define("THREADS", a.threads).define("GROUPS", a.groups).define("SUMMING_GROUPS", summing_groups_);
    source.define("PRODUCTS", a.products).define("SUMS", a.sums).define("SLAB", slab_).define("RUN", run_points);
    source.define("PACKED", a.packed).define("DEPTH", a.depth).define("PACKED_CLUSTERS", packed_clusters_);
    reserve(source, "CHANGES", int_bytes);
    reserve(source, "ORIGIN", a.depth * scalar_);
    reserve(source, "BIASES", packed_clusters_ * scalar_);
    reserve(source, "PACKED", (packed_clusters_ * a.depth + 8 * a.packed) * scalar_);  // the tiles fetch a stage ahead
    reserve(source, "SQUARES", summing_groups_ * scalar_);
    const Count rows = a.sums ? a.groups * clusters_ : ceil_div(points_, run_points) + clusters_;
    reserve(source, "SUMS", rows * 4 * (quads_ + 1) * scalar_);
    if (!a.sums) reserve(source, "STARTS", (clusters_ + 1) * int_bytes);
    source.add(cl_kmeans);

    if (a.method != Assignment::Method::serial) {
      source.define("OWN", a.own).define("BLOCK", a.block).define("TEAMS", a.teams);
      source.add(a.method == Assignment::Method::direct ? cl_kmeans_direct : cl_kmeans_tiled);
      return;
    }
    const char* const integer = scalar_ == int_bytes ? "int" : "long";
    source.define("SHARE", a.share).define("LANES", a.lanes).define("lanes", fmt::format("real{}", a.lanes));
    source.define("LANE_INTEGER", integer).define("integers", fmt::format("{}{}", integer, a.lanes));
    source.define("VLOAD", fmt::format("vload{}", a.lanes)).define("VSTORE", fmt::format("vstore{}", a.lanes));
    reserve(source, "PANELS", a.groups * 2 * a.lanes * features * scalar_);
    source.add(cl_kmeans_serial);
  }

  void write_sort(Source& source) {
    reserve(source, "COUNTERS", clusters_ * parts_ * int_bytes);
    reserve(source, "ORDER", points_ * int_bytes);
    source.define("PARTS", parts_).add(cl_kmeans_sorted);
  }

  void write_seeding(Source& source, const DeviceInfo& device) {
    const Count share = round_up(ceil_div(points_, 16 * device.compute_units), assignment_.threads);
    seeding_groups_ = ceil_div(points_, share);
    reserve(source, "WEIGHTS", clustering_.seeding_steps() > 0 ? points_ * scalar_ : 0);
    reserve(source, "SPEEDS", seeding_groups_ * scalar_);
    reserve(source, "WINNERS", seeding_groups_ * int_bytes);
    source.define("SEEDING_SHARE", share).define("SEEDING_GROUPS", seeding_groups_).add(cl_kmeans_seeding);
  }

  void bind_kernels() {
    const auto pass = [&](const char* name, std::initializer_list<std::pair<Kernel*, const char*>> kernels) {
      for (const auto& [kernel, kernel_name] : kernels)
        *kernel = Kernel(program, kernel_name, assignment_.threads, static_cast<int>(program.pass_names.size()));
      program.pass_names.emplace_back(name);
    };
    if (clustering_.start == CLFFT_KMEANS_FIRST_POINTS) pass("start", {{&take_, "clfft_take_first"}});
    if (clustering_.start == CLFFT_KMEANS_PLUS_PLUS)
      pass("start", {{&weigh_, "clfft_weigh"}, {&take_, "clfft_take_winner"}});
    pass("pack", {{&find_origin_, "clfft_find_origin"}, {&pack_, "clfft_pack"}});
    pass("assign", {{&assign_, "clfft_assign"}});
    if (!assignment_.sums) {
      pass("sort", {{&count_, "clfft_count"},
                    {&scan_parts_, "clfft_scan_parts"},
                    {&scan_clusters_, "clfft_scan_clusters"},
                    {&place_, "clfft_place"}});
      pass("add", {{&add_runs_, "clfft_add_runs"}});
    }
    pass("move", {{&move_, "clfft_move"}, {&report_, "clfft_report"}});
  }

  Clustering clustering_;
  Assignment assignment_;
  Count points_, clusters_, quads_, scalar_, packed_clusters_, slab_, parts_, summing_groups_, seeding_groups_ = 0;
  Kernel weigh_, take_, find_origin_, pack_, assign_, count_, scan_parts_, scan_clusters_, place_, add_runs_, move_,
      report_;
};

}  // namespace

std::unique_ptr<Baked> bake_lloyd(const Clustering& clustering, const Target& target) {
  return std::make_unique<Lloyd>(clustering, target);
}

}  // namespace clfft::ops::kmeans
