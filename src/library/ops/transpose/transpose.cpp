#include "ops/transpose/transpose.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "ops/kernels.hpp"
#include "ops/transpose/tiling.hpp"
#include "ops/transpose/transpose_bytes.cl.hpp"
#include "ops/transpose/transpose_cpu.cl.hpp"
#include "ops/transpose/transpose_gpu.cl.hpp"
#include "ops/transpose/transpose_tiles.cl.hpp"

namespace clfft::ops {
namespace {

std::string word_type(Count bytes) {
  constexpr std::array names{"uchar", "ushort", "uint", "ulong", "uint4"};
  return names.at(std::countr_zero(static_cast<unsigned>(bytes)));
}

std::string kernel_name(const TransposeTiling& tiling) { return fmt::format("clfft_transpose_by_{}", tiling.pack); }

void add_kernel(Source& source, const TransposeProblem& problem, const TransposeTiling& tiling, const Target& target) {
  const auto in_words = [&](Count elements) { return fmt::format("{}L", elements * tiling.words / tiling.pack); };
  const std::string word = target.pre || target.post ? problem.callback_type : word_type(tiling.word_bytes);
  source.define("KERNEL", kernel_name(tiling)).define("THREADS", tiling.threads);
  source.define("word", word).define("WORDS", tiling.words).define("PACK", tiling.pack);
  source.define("ROWS", problem.a.rows / tiling.pack).define("COLUMNS", problem.a.columns / tiling.pack);
  source.define("BATCH", problem.batch).define("SIDES", problem.in_place ? 2 : 1);
  source.define("A_LEADING", in_words(problem.a.row_stride)).define("A_DISTANCE", in_words(problem.a.distance));
  source.define("B_LEADING", in_words(problem.b.row_stride)).define("B_DISTANCE", in_words(problem.b.distance));
  source.define("TILE_ROWS", tiling.rows).define("TILE_COLUMNS", tiling.columns).define("MATRICES", tiling.matrices);
  source.define("DOWN", tiling.down).define("ACROSS", tiling.across).define("BAND", tiling.band);
  source.define("GROUPS", tiling.groups_per_matrix).define("SKEW", tiling.skew).define("BLOCK", tiling.block);
  source.define("words", fmt::format("{}{}", word, tiling.block));
  const char* const on_gpu = tiling.by_bytes ? cl_transpose_bytes : cl_transpose_gpu;
  source.add(target.device.is_cpu ? cl_transpose_cpu : on_gpu);
}

class BakedTranspose : public Baked {
 public:
  BakedTranspose(const TransposeProblem& problem, const Target& target) : problem_(problem) {
    if (const Count pack = packing_of(problem, target); pack > 1)
      variants_.push_back({tiling_of(problem, target, pack), {}});
    variants_.push_back({tiling_of(problem, target, 1), {}});

    const Precision precision = problem.callback_type.starts_with("double") ? Precision::f64 : Precision::f32;
    Source source(target, precision, problem.callback_type);
    source.add(cl_transpose_tiles);
    for (const Variant& variant : variants_) add_kernel(source, problem, variant.tiling, target);
    source.add_to(program);
    for (auto& [tiling, kernel] : variants_) kernel = Kernel(program, kernel_name(tiling), tiling.threads, 0);
    const TransposeTiling& tiling = variants_.front().tiling;
    program.pass_names = {"transpose"};
    program.description = fmt::format(
        "transpose of {} x {} x {} elements of {} bytes{}\n"
        "tiles of {} x {} x {} for {} work-items, in words of {} bytes{}\n",
        problem_.batch, problem_.a.rows, problem_.a.columns, problem_.element_bytes,
        problem_.in_place ? ", in place" : "", tiling.matrices, tiling.rows * tiling.pack, tiling.columns * tiling.pack,
        tiling.threads, tiling.by_bytes ? 4 : tiling.word_bytes, tiling.skew > 1 ? ", skewed" : "");
  }

  void enqueue(Executor& executor, const Operands& operands) override {
    const bool aligned =
        (operands.buffers.front().offset | operands.buffers.back().offset) % variants_.front().tiling.word_bytes == 0;
    auto& [tiling, kernel] = aligned ? variants_.front() : variants_.back();
    const Count groups = tiling.groups_per_matrix * ceil_div(problem_.batch, tiling.matrices);
    kernel.launch(executor, groups, operand(0), operand(problem_.in_place ? 0 : 1), Userdata{operands});
  }

 private:
  struct Variant {
    TransposeTiling tiling;
    Kernel kernel;
  };

  TransposeProblem problem_;
  std::vector<Variant> variants_;  // the fastest first, and the last takes any offsets
};

}  // namespace

std::unique_ptr<Baked> bake_transpose(const TransposeProblem& problem, const Target& target) {
  return std::make_unique<BakedTranspose>(problem, target);
}

}  // namespace clfft::ops
