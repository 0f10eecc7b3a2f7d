#include "bench/operation.hpp"

#include <algorithm>

namespace clfft::client::bench {

std::string Operation::rate(double seconds, const Json& /*facts*/) const {
  if (flops > 0) return fmt::format("{:.1f} GFLOP/s", flops / seconds / 1e9);
  return fmt::format("{:.1f} GB/s   ", 2 * static_cast<double>(result_bytes) / seconds / 1e9);
}

Operations operations_named(const std::string& item, const Defaults& defaults, bool pipelines) {
  Request request{defaults, split(item, ':')};
  std::vector<Operator> operators = Registered<Operator>::all();
  Words names;
  for (const Operator& each : operators) {
    if (each.name == request.fields[0]) return each.operations(request);
    if (each.is_pipeline == pipelines) names.push_back(each.name);
  }
  if (request.fields[0] != "all") {
    throw Error("there is no {0} '{1}'; the {0}s are {2} and all", pipelines ? "pipeline" : "operator",
                request.fields[0], fmt::join(names, ", "));
  }

  std::ranges::stable_sort(operators, {}, &Operator::turn);
  Operations operations;
  for (const Operator& each : operators) {
    if (each.is_pipeline != pipelines || each.turn == 0) continue;
    if (!pipelines && request.fields.size() > 1 && !each.example.empty()) continue;
    request.fields[0] = each.name;
    std::ranges::move(each.operations(request), std::back_inserter(operations));
  }
  return operations;
}

std::string operators_help() {
  Words dense, examples;
  for (const Operator& each : Registered<Operator>::all()) {
    if (!each.is_pipeline) each.example.empty() ? dense.push_back(each.name) : examples.push_back(each.example);
  }
  return fmt::format(
      "time {}, or all (the default); each may go on with a precision, a size and a radius, as in gemm:f64:4096 or "
      "box:f32:900x700:7. The others are as in {} and {}",
      fmt::join(dense, ", "), fmt::join(examples.begin(), examples.end() - 1, ", "), examples.back());
}

std::string pipelines_help() {
  Words examples;
  for (const Operator& each : Registered<Operator>::all())
    if (each.is_pipeline) examples.push_back(each.example);
  return fmt::format("time fused jobs around a transform: all (the default), or as in {}", fmt::join(examples, ", "));
}

}  // namespace clfft::client::bench
