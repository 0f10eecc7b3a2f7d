#pragma once

#include "bench/operation.hpp"
#include "bench/operators/structure.hpp"

namespace clfft::client::bench {

// A breadth-first search from one source, with levels and parents.
class Bfs : public Operation {
 public:
  Bfs(const Request& request, Structure structure);

  void set_up(Operands& operands) override;
  [[nodiscard]] OperatorPlan plan(const Session& session) override;
  [[nodiscard]] double error() const override;
  [[nodiscard]] Json facts() const override;
  [[nodiscard]] std::string rate(double seconds, const Json& facts) const override {
    return fmt::format("{:.2f} Garcs/s", facts.value("entries", 0.0) / seconds / 1e9);
  }

  Sparse graph;
  Array source, levels, parents;

 private:
  Structure structure_;
  std::uint32_t source_vertex_ = 0;
};

}  // namespace clfft::client::bench
