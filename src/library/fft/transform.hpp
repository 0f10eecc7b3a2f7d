#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "fft/problem.hpp"
#include "runtime/device.hpp"
#include "runtime/launch.hpp"

namespace clfft::fft {

// What one run works on. The caller has checked it against the problem; in place, `out` repeats `in`.
struct Operands {
  std::array<runtime::BufferAt, 2> in, out;
  runtime::BufferAt scratch;  // at least scratch_bytes()
  runtime::BufferAt filter;   // read by the first run of a convolution
  std::vector<cl::Buffer> pre_userdata, post_userdata;
  Count batch = 1;        // at most the problem's
  bool backward = false;  // read by complex problems
  double scale = 1;
};

struct BakeOptions {
  bool measure = false;
  std::string dump_path;  // where the source goes if it is compiled; empty for nowhere
};

// A baked problem: its kernels and tables on one device. Calls on one transform must not overlap; its runs may.
class Transform {
 public:
  Transform(const Problem& problem, const runtime::Device& device, const BakeOptions& options);
  Transform(const Transform&) = delete;
  Transform& operator=(const Transform&) = delete;
  ~Transform();

  void enqueue(runtime::Chain& chain, const Operands& operands);

  [[nodiscard]] Count scratch_bytes() const;
  [[nodiscard]] int pass_count() const;
  [[nodiscard]] std::string description() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clfft::fft
