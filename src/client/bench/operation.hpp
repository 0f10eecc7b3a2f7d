#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "bench/request.hpp"
#include "bench/workers/opencl_backend.hpp"
#include "plans/operator_plan.hpp"
#include "system/registry.hpp"

namespace clfft::client::bench {

// Makes the arrays of an operation, in the memory of the library that is timed.
struct Operands {
  template <class T>
  [[nodiscard]] Array input(const std::vector<T>& values) const {
    Array array = backend->allocate(values.size() * sizeof(T));
    array->write(0, std::as_bytes(std::span(values)));
    return array;
  }
  // All its bits are set before the timed launches, so that the check notices what they leave unwritten.
  [[nodiscard]] Array output(std::size_t bytes) { return outputs.emplace_back(backend->allocate(bytes)); }

  Backend* backend;
  std::vector<Array> outputs{};
};

// An operator at one size: its problem, its check, its peers and its units. Each operator derives one class, in
// operators/. The constructor only reads the request and fills in the fields below, since clFFT-bench makes an
// operation just to describe it. Each worker makes its own from the name, sets it up and runs it.
class Operation {
 public:
  explicit Operation(const Request& request)
      : operator_name(request.fields[0]),
        is_double(request.is_double()),
        name(operator_name + (is_double ? ":f64" : ":f32")),
        wrong_above(is_double ? 1e-12 : 1e-4) {}
  virtual ~Operation() = default;

  // Generates the problem. Make the outputs first, so that a size too large for the device fails before the host works.
  virtual void set_up(Operands& operands) = 0;
  // This library's plan, on those arrays.
  [[nodiscard]] virtual OperatorPlan plan(const Session& /*session*/) {
    throw Error("{} is no operator", operator_name);
  }
  // The peer "loops": plain C++ on those arrays, which are then in the host's memory.
  virtual void run_loops(unsigned /*threads*/) const { throw Error("it has no {}", operator_name); }
  // If it works in place: before each launch, and outside its time, puts back what a launch overwrites.
  virtual void restore() const {}
  // Of the outputs as they stand.
  [[nodiscard]] virtual double error() const = 0;

  // For each library's result in the JSON: what only the generated problem or the outputs can tell.
  [[nodiscard]] virtual Json facts() const { return Json::object(); }
  // For the operation's record in the JSON, beside flops and result_bytes.
  [[nodiscard]] virtual Json counts() const { return Json::object(); }
  // With its unit. By default it is GFLOP/s or, without flops, GB/s for reading and writing result_bytes.
  [[nodiscard]] virtual std::string rate(double seconds, const Json& facts) const;

  std::string operator_name;
  bool is_double;
  // A request that gives exactly this operation, such as "box:f32:4096x4096:7". It starts as "box:f32".
  std::string name;
  // The libraries that have the operator, and "copy" if moving result_bytes bounds its speed.
  Words peers;
  std::size_t result_bytes = 0;
  double flops = 0;  // The customary count, if there is one.
  // In single precision the default is below what TF32 gives, so a peer that trades precision for speed is found out.
  double wrong_above;
  bool in_place = false;
  bool warms_up = true;    // An untimed launch comes before each timed batch. Long launches can do without.
  std::size_t stages = 1;  // A launch holds so many, and the time reported is that of one.

 protected:
  [[nodiscard]] clfftPrecision precision() const { return is_double ? CLFFT_DOUBLE : CLFFT_SINGLE; }

  // Calls `action` with a float or a double.
  template <class Action>
  [[nodiscard]] auto with_precision(const Action& action) const {
    return is_double ? action(double{}) : action(float{});
  }
};

using Operations = std::vector<std::shared_ptr<Operation>>;

// An operator makes itself known with a constant of the type Registered<Operator>.
struct Operator {
  std::string name;
  // A request may stand for several operations, as one without a radius does for each of the usual radii.
  Operations (*operations)(const Request& request);
  // For the help. A dense operator has none: it takes the same fields as the other dense ones, so "all:f64" includes
  // it.
  std::string example{};
  int place = 1000;          // In lists of the operators.
  int turn = place;          // In a run of "all", which leaves out those with 0.
  bool is_pipeline = false;  // It belongs to --pipelines, which has its own "all".
};

template <class Derived>
[[nodiscard]] Operations one(const Request& request) {
  return {std::make_shared<Derived>(request)};
}

// From an item of --operators or of --pipelines. Either takes any name, so the flag matters only to "all".
[[nodiscard]] Operations operations_named(const std::string& item, const Defaults& defaults, bool pipelines = false);
// From an operation's own name.
[[nodiscard]] inline auto operation_named(const std::string& name) { return operations_named(name, {}).at(0); }

[[nodiscard]] std::string operators_help();
[[nodiscard]] std::string pipelines_help();

}  // namespace clfft::client::bench
