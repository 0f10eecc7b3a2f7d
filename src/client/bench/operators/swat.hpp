#pragma once

#include "bench/operation.hpp"
#include "problems/sequences.hpp"

namespace clfft::client::bench {

// The local score of each random query with each random protein, under blosum62().
class Swat : public Operation {
 public:
  explicit Swat(const Request& request);

  void set_up(Operands& operands) override;
  [[nodiscard]] OperatorPlan plan(const Session& session) override;
  [[nodiscard]] double error() const override;
  [[nodiscard]] Json counts() const override { return {{"cells", cells()}}; }
  [[nodiscard]] std::string rate(double seconds, const Json& /*facts*/) const override {
    return fmt::format("{:.1f} GCUPS  ", cells() / seconds / 1e9);
  }

  Sequences queries, subjects;
  Array scores;  // A row for each query.

 private:
  [[nodiscard]] double cells() const;

  static constexpr std::uint64_t query_seed = 1, subject_seed = 2;
  std::size_t query_count_, subject_count_;
  Array query_rows_;
};

}  // namespace clfft::client::bench
