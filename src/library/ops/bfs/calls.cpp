#include <algorithm>
#include <bit>

#include "api/arguments.hpp"
#include "api/operator_plan.hpp"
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
  explicit Mapping(const runtime::DeviceInfo& device)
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
    if (graph.length(vertex) > mapping.light) pieces += fft::ceil_div(graph.length(vertex), mapping.piece);
  return pieces;
}

std::vector<cl_uint2> later_pieces(const Pattern& graph, Count length) {
  std::vector<cl_uint2> pieces;
  for (cl_uint vertex = 0; vertex < graph.rows(); ++vertex)
    for (cl_uint piece = 1; piece * length < graph.length(vertex); ++piece) pieces.push_back({{vertex, piece}});
  return pieces;
}

// Waits for all that is in the chain.
cl_uint first_word(runtime::Chain& chain, const runtime::BufferAt& buffer) {
  const std::vector<cl::Event> after{chain.last()};
  cl_uint word = 0;
  chain.queue().enqueueReadBuffer(buffer.memory, CL_TRUE, buffer.offset, sizeof word, &word, &after);
  return word;
}

class BakedBfs : public Executable {
 public:
  BakedBfs(const Pattern& graph, const Target& target)
      : mapping_(target.device.info),
        vertices_(graph.rows()),
        arcs_(graph.entries()),
        heavy_pieces_(heavy_pieces(graph, mapping_)) {
    Source source(target, Precision::f32);
    mapping_.introduce(source);
    source.define("HEADER_WORDS", header_words).define("ARC_SHIFT", std::bit_width(graph.offsets.back() >> 32));
    const cl::Program program = source.add(cl_frontier).add(cl_steps).add(cl_bfs).build();
    start_ = Kernel(program, "start", mapping_.threads, 0);
    steer_ = Kernel(program, "steer", mapping_.walkers, 1);
    expand_ = Kernel(program, "expand", mapping_.threads, 2);

    offsets_ = device_copy(target.device, graph.offsets);
    targets_ = device_copy(target.device, graph.indices);
    const Pattern entering = reversed(graph);
    const std::vector<cl_uint2> pieces = later_pieces(entering, mapping_.piece);
    entries_ = device_copy(target.device, entering.offsets);
    sources_ = device_copy(target.device, entering.indices);
    pieces_ = device_copy(target.device, pieces);
    piece_count_ = std::ssize(pieces);
  }

  [[nodiscard]] bool fits(const runtime::Device& device) const {
    return start_.fits(device) && steer_.fits(device) && expand_.fits(device);
  }

  void enqueue(runtime::Chain& chain, const Operands& operands) override {
    const Count source = first_word(chain, operands.buffers[0]);
    if (source >= vertices_)
      throw runtime::Error(CLFFT_INVALID_ARG_VALUE, "the source is {}, and must be less than {}", source, vertices_);
    const auto launch = [&](Kernel& kernel, Count groups, const auto&... more) {
      kernel.launch(chain, groups, vertices_, offsets_, targets_, operands.buffers[1], operands.buffers[2],
                    operands.scratch, more...);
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
      if (first_word(chain, operands.scratch) == 0) return;
    }
  }

  // The header, two maps, and the queues.
  [[nodiscard]] Count scratch_bytes() const override {
    return (header_words + (2 + 32) * fft::ceil_div(vertices_, 32) + 2 * heavy_pieces_) * Count{sizeof(cl_uint)};
  }

  [[nodiscard]] std::vector<std::string> pass_names() const override { return {"start", "steer", "expand"}; }

  [[nodiscard]] std::string description() const override {
    return fmt::format(
        "{} vertices and {} arcs\nsteer: one group of {}\nexpand: {} groups of {}; vertices of more than {} arcs in {} "
        "pieces\n",
        vertices_, arcs_, mapping_.walkers, mapping_.groups, mapping_.threads, mapping_.light, heavy_pieces_);
  }

 private:
  Mapping mapping_;
  Count vertices_, arcs_, heavy_pieces_, piece_count_ = 0;
  runtime::BufferAt offsets_, targets_, entries_, sources_, pieces_;
  Kernel start_, steer_, expand_;
};

class Bfs : public Operator {
 public:
  explicit Bfs(const clfftBfs& bfs) {
    const Count vertices = size_of(bfs.vertices, "the number of vertices");
    graph_ = pattern_of(vertices, vertices, bfs.offsets, bfs.targets, {"vertex", "targets"});
  }

  [[nodiscard]] const char* name() const override { return "bfs"; }
  [[nodiscard]] bool needs_double() const override { return false; }

  [[nodiscard]] std::vector<Need> needs() const override {
    return {{"the buffer of the source", 1, sizeof(cl_uint)},
            {"the buffer of levels", graph_.rows(), sizeof(cl_int), Need::Use::plain, true},
            {"the buffer of parents", graph_.rows(), sizeof(cl_int), Need::Use::optional, true}};
  }

  [[nodiscard]] std::unique_ptr<Executable> bake(const Target& target) const override {
    return baked_to_fit<BakedBfs>(graph_, target);
  }

 private:
  Pattern graph_;
};

}  // namespace
}  // namespace clfft::ops

clfftStatus clfftCreateBfsPlan(clfftPlanHandle* plan, cl_context context, const clfftBfs* bfs) {
  using namespace clfft;
  return api::create_operator_plan(plan, context,
                                   [&] { return std::make_shared<ops::Bfs>(api::descriptor_at(bfs, "the clfftBfs")); });
}
