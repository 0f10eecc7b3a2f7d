#include "command_line/profiling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace clfft::client {
namespace {

std::size_t at_least_one(const Flags& flags, const char* name) {
  return std::max<std::size_t>(1, count_of(flags, name));
}

std::string bracketed(const std::string& label) { return label.empty() ? "" : " (" + label + ")"; }

}  // namespace

void add_profiling_options(po::options_description& options, std::size_t default_repeats) {
  auto add = options.add_options();
  add("lenX,x", count_value(1024), "the length of the first axis");
  add("lenY,y", count_value(1), "the length of the second axis");
  add("lenZ,z", count_value(1), "the length of the third axis");
  add("batchSize,b", count_value(1), "the number of transforms");
  add("profile,p", count_value(default_repeats), "time this many repeats");
  add("double", "compute in double precision");
  add("tune", "choose the plan by timing a few");
  add("dumpKernels,d", "write the kernels to clfft.kernel.*.cl");
  add("json", "print the results as JSON");
}

Problem problem_of(const Flags& flags, Kind kind) {
  Problem problem{.kind = kind,
                  .is_double = given(flags, "double"),
                  .lengths = {at_least_one(flags, "lenX"), at_least_one(flags, "lenY"), at_least_one(flags, "lenZ")},
                  .batch = at_least_one(flags, "batchSize")};
  while (problem.lengths.size() > 1 && problem.lengths.back() == 1) problem.lengths.pop_back();
  return problem;
}

std::size_t repeats_of(const Flags& flags) { return at_least_one(flags, "profile"); }

std::string timing_lines(const std::string& label, const Problem& problem, double seconds) {
  return fmt::format("\nExecution wall time{0}: {1:.6g} ms\nExecution gflops{0}: {2:.6g}\n", bracketed(label),
                     seconds * 1e3, problem.flops() / seconds / 1e9);
}

std::string verdict_lines(const std::string& label, bool passed) {
  return fmt::format("\n\n\t\tInternal Client Test{} *****{}*****\n", bracketed(label), passed ? "PASS" : "FAIL");
}

void print_json(nlohmann::json record, const Device& device, const Problem& problem) {
  record.emplace("shape", shape_name(problem));
  record.update({{"format", 1},
                 {"device", device.name()},
                 {"batch", problem.batch},
                 {"direction", problem.backward() ? "backward" : "forward"}});
  fmt::print("{}\n", record.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace clfft::client
