#include "ops/lu/elimination.hpp"

#include "ops/lu/copies.cl.hpp"
#include "ops/lu/summaries.cl.hpp"

namespace clfft::ops {

Elimination::Elimination(const Factoring& problem, const Target& target, const Matrix& panels)
    : problem_(problem),
      mapping_(target.device.info, problem.precision),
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
  program_ = source.define("TRACED", traced_).add(cl_summaries).build();
  rows_.bind(program_);
  factoring_.bind(program_);
  copy_ = Kernel(program_, "copy", mapping_.threads, copy_pass);
}

bool Elimination::fits(const runtime::Device& device) const { return rows_.fits(device) && factoring_.fits(device); }

std::vector<std::string> Elimination::passes_and(const char* summary) {
  return {"multiply", "exchange rows", "substitute", "leaf", "spread", "copy", summary};
}

std::string Elimination::description() const {
  return fmt::format("panels of {} columns\n{}{}", panels_.columns, factoring_.description(), rows_.description());
}

}  // namespace clfft::ops
