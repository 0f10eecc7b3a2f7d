#include "ops/lu/elimination.hpp"

#include "ops/lu/copies.cl.hpp"
#include "ops/lu/summaries.cl.hpp"

namespace clfft::ops {

Elimination::Elimination(const Factoring& problem, const Target& target, const Matrix& panels, const char* summary_name)
    : problem_(problem),
      mapping_(target.device, problem.precision),
      panels_(panels),
      rows_(mapping_, panels, problem.a, problem.batch),
      factoring_(mapping_, panels, problem.batch, problem.pivoting),
      patch_rows_(mapping_.serial ? 16 : 1),
      patch_columns_(mapping_.serial ? 128 : 8),
      traced_(mapping_.serial ? 32 : 1) {
  Source source(target, problem.precision);
  rows_.write(source);
  factoring_.write(source);
  source.define("PATCH_ROWS", patch_rows_).define("PATCH_COLUMNS", patch_columns_).add(cl_copies);
  source.define("TRACED", traced_).add(cl_summaries).add_to(program);
  rows_.bind(program);
  factoring_.bind(program);
  copy_ = Kernel(program, "copy", mapping_.threads, copy_pass);
  program.pass_names = {"multiply", "exchange rows", "substitute", "leaf", "spread", "copy", summary_name};
  program.description =
      fmt::format("panels of {} columns\n{}{}", panels_.columns, factoring_.description(), rows_.description());
}

}  // namespace clfft::ops
