#include <algorithm>
#include <array>
#include <bit>

#include "ops/bfs/bfs.cl.hpp"
#include "ops/bfs/frontier.cl.hpp"
#include "ops/bfs/reversal.hpp"
#include "ops/bfs/steps.cl.hpp"
#include "ops/kernels.hpp"
#include "ops/sizes.hpp"

namespace clfft::ops {
namespace {

constexpr Count header_words = 32;  // of the scratch, for the step and the tallies

// How a device shares out a step. The kernels' files explain the names.
struct Mapping {
  explicit Mapping(const DeviceInfo& device)
      : walkers(device.is_cpu ? 1 : floor_power_of_two(std::min<Count>(device.max_group_size, 1024))),
        threads(std::min<Count>(walkers, 256)),
        groups(device.compute_units * 8),
        stage(std::min<Count>(device.local_bytes / 8, 4096)),
        light(serial() ? 4096 : 16),
        piece(serial() ? 4096 : 256) {}

  [[nodiscard]] bool serial() const { return walkers == 1; }

  void introduce(Source& source) const {
    source.define("SERIAL", serial()).define("THREADS", threads).define("WALKERS", walkers);
    source.define("STAGE", stage).define("LIGHT", light).define("PIECE", piece);
    source.define("TEAM", std::min<Count>(threads, 32)).define("BURST", serial() ? 1 : 4);
    source.define("GRAIN", serial() ? 128 : 1).define("SPAN", serial() ? 32 : 1);
    source.define("WALK_WORK", serial() ? 16384 : 5 * walkers);
  }

  Count walkers, threads, groups, stage, light, piece;
};

// The most that the queue of pieces can come to hold.
Count heavy_pieces(const Pattern& graph, const Mapping& mapping) {
  Count pieces = 0;
  for (Count vertex = 0; vertex < graph.rows(); ++vertex)
    if (graph.length(vertex) > mapping.light) pieces += ceil_div(graph.length(vertex), mapping.piece);
  return pieces;
}

std::vector<std::array<std::uint32_t, 2>> later_pieces(const Pattern& graph, Count length) {
  std::vector<std::array<std::uint32_t, 2>> pieces;
  for (std::uint32_t vertex = 0; vertex < graph.rows(); ++vertex)
    for (std::uint32_t piece = 1; piece * length < graph.length(vertex); ++piece) pieces.push_back({{vertex, piece}});
  return pieces;
}

class BakedBfs : public Baked {
 public:
  BakedBfs(const Pattern& graph, const Target& target)
      : mapping_(target.device),
        vertices_(graph.rows()),
        arcs_(graph.entries()),
        heavy_pieces_(heavy_pieces(graph, mapping_)) {
    Source source(target, Precision::f32);
    mapping_.introduce(source);
    source.define("HEADER_WORDS", header_words).define("ARC_SHIFT", std::bit_width(graph.offsets.back() >> 32));
    source.add(cl_frontier).add(cl_steps).add(cl_bfs).add_to(program);
    start_ = Kernel(program, "start", mapping_.threads, 0);
    steer_ = Kernel(program, "steer", mapping_.walkers, 1);
    expand_ = Kernel(program, "expand", mapping_.threads, 2);

    offsets_ = program.add_table(shared_table(graph.offsets));
    targets_ = program.add_table(shared_table(graph.indices));
    Pattern entering = reversed(graph);
    std::vector pieces = later_pieces(entering, mapping_.piece);
    piece_count_ = std::ssize(pieces);
    entries_ = program.add_table(std::move(entering.offsets));
    const auto sources = std::make_shared<Unwritten<std::uint32_t>>(std::move(entering.indices));
    sources_ = program.add_table({arcs_ * Count{sizeof(std::uint32_t)}, {sources, sources->data()}});
    pieces_ = program.add_table(std::move(pieces));
    // The header, two maps, and the queues.
    program.scratch_bytes =
        (header_words + (2 + 32) * ceil_div(vertices_, 32) + 2 * heavy_pieces_) * Count{sizeof(std::uint32_t)};
    program.pass_names = {"start", "steer", "expand"};
    program.description = fmt::format(
        "{} vertices and {} arcs\nsteer: one group of {}\nexpand: {} groups of {}; vertices of more than {} arcs in {} "
        "pieces\n",
        vertices_, arcs_, mapping_.walkers, mapping_.groups, mapping_.threads, mapping_.light, heavy_pieces_);
  }

  void enqueue(Executor& executor, const Operands& /*operands*/) override {
    const Count source = executor.read_word(operand(0));
    if (source >= vertices_)
      throw Error(CLFFT_INVALID_ARG_VALUE, "the source is {}, and must be less than {}", source, vertices_);
    const auto launch = [&](Kernel& kernel, Count groups, const auto&... more) {
      kernel.launch(executor, groups, vertices_, offsets_, targets_, operand(1), operand(2), scratch, more...);
    };
    launch(start_, mapping_.groups, source);
    launch(steer_, 1, arcs_);
    // Turns after the end do nothing. The first batch is enough for most shallow graphs.
    constexpr Count first_turns = 8, most_turns = 64;
    for (Count turns = first_turns;; turns = std::min(2 * turns, most_turns)) {
      for (Count turn = 0; turn < turns; ++turn) {
        launch(expand_, mapping_.groups, entries_, sources_, pieces_, piece_count_);
        launch(steer_, 1, arcs_);
      }
      if (executor.read_word(scratch) == 0) return;
    }
  }

 private:
  Mapping mapping_;
  Count vertices_, arcs_, heavy_pieces_, piece_count_ = 0;
  Slot offsets_, targets_, entries_, sources_, pieces_;
  Kernel start_, steer_, expand_;
};

class Bfs : public Operator {
 public:
  Bfs(const clfftBfs& bfs, const ArrayReader& reader) {
    const Count vertices = size_of(bfs.vertices, "the number of vertices");
    graph_ = pattern_of(vertices, vertices, bfs.offsets, bfs.targets, {"vertex", "targets"}, reader);
  }

  [[nodiscard]] const char* name() const override { return "bfs"; }

  [[nodiscard]] std::vector<Need> needs() const override {
    return {{"the buffer of the source", 1, sizeof(std::uint32_t)},
            {"the buffer of levels", graph_.rows(), sizeof(std::int32_t), Need::Use::plain, true},
            {"the buffer of parents", graph_.rows(), sizeof(std::int32_t), Need::Use::optional, true}};
  }

  [[nodiscard]] std::unique_ptr<Baked> bake(const Target& target) const override {
    return std::make_unique<BakedBfs>(graph_, target);
  }

 private:
  Pattern graph_;
};

}  // namespace

template <>
OperatorPointer operator_of(const clfftBfs& given, const ArrayReader& reader) {
  return std::make_shared<Bfs>(given, reader);
}

}  // namespace clfft::ops
