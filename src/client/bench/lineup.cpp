#include "bench/lineup.hpp"

#include <algorithm>

namespace clfft::client::bench {
namespace {

// The copy moves the signal in rows of 1 KiB, whatever its type.
Task copy_task(std::size_t bytes) { return {filling({.lengths = {128}}, bytes), Variant::copy}; }

void add_forms(Contest& contest, const Problem& problem) {
  const auto [backward, real_backward, in_place, planar] = form_labels;
  Problem reversed = problem;
  reversed.inverse = true;
  if (problem.kind == Kind::r2c) reversed.kind = Kind::c2r;
  if (problem.kind != Kind::c2r) {
    contest.entries.push_back({problem.kind == Kind::c2c ? backward : real_backward, ours, {reversed}});
  }
  contest.entries.push_back({in_place, ours, {problem, Variant::in_place}});
  contest.entries.push_back({planar, ours, {problem, Variant::planar}});
}

}  // namespace

std::vector<std::string> peer_names(const std::vector<Library>& libraries) {
  std::vector<std::string> names;
  for (const Library& library : libraries) {
    if (library.name != ours && library.name != floor_copy) names.push_back(library.name);
  }
  return names;
}

Contest shape_contest(const Shape& shape, std::size_t bytes, const std::vector<std::string>& peers, bool with_forms) {
  const Problem problem = filling(shape.problem, bytes);
  Contest contest{shape_name(problem), shape.group, {{ours, ours, {problem}}}};
  contest.entries.push_back({floor_copy, floor_copy, copy_task(problem.batch * signal_bytes(problem))});
  for (const std::string& peer : peers) contest.entries.push_back({peer, peer, {problem}});
  if (with_forms) add_forms(contest, problem);
  return contest;
}

bool offers(const std::string& peer, const Operation& operation) {
  if (operation.kind == Operator::swat) return peer == "parasail";
  if (operation.kind == Operator::spmv) return peer == "Eigen" || peer == "cuSPARSE";
  if (operation.kind == Operator::bfs) return peer == "Boost";
  if (operation.kind == Operator::gemm) return peer == "OpenBLAS" || peer == "cuBLAS" || peer == "CLBlast";
  if (operation.is_solver()) return peer == "loops";
  return operation.eliminates() && (peer == "OpenBLAS" || peer == "cuSOLVER");
}

Contest operation_contest(const Operation& operation, const std::vector<std::string>& peers) {
  const Task task{{}, Variant::operation, operation};
  Contest contest{operation.name(), operation.operator_name(), {{ours, ours, task}}};
  if (operation.flops() == 0 && !operation.is_sparse() && operation.kind != Operator::swat &&
      operation.kind != Operator::nqueens) {
    contest.entries.push_back({floor_copy, floor_copy, copy_task(operation.result_bytes())});
  }
  for (const std::string& peer : peers) {
    if (offers(peer, operation)) contest.entries.push_back({peer, peer, task});
  }
  return contest;
}

std::vector<Contest> feature_contests(std::size_t bytes, const std::vector<std::string>& peers) {
  const auto against_plain = [&](const char* feature, Variant variant, std::size_t length) {
    const Problem problem = filling({.lengths = {length}}, bytes);
    return Contest{
        shape_name(problem), feature, {{feature, ours, {problem, variant}}, {"plain transform", ours, {problem}}}};
  };
  Contest convolution = against_plain("convolution", Variant::convolution, 4096);
  if (std::ranges::count(peers, "cuFFT") != 0) {
    convolution.entries.push_back({"cuFFT, multiply, cuFFT", "cuFFT", convolution.entries[0].task});
  }
  return {against_plain("callbacks", Variant::callbacks, 1024), against_plain("callbacks", Variant::callbacks, 4096),
          against_plain("half storage", Variant::half, 1024), convolution};
}

}  // namespace clfft::client::bench
