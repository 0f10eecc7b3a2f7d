#pragma once

#include <cstddef>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "command_line/progress.hpp"
#include "plans/operator_plan.hpp"
#include "system/sizes.hpp"

namespace clfft::client::dwarfs {

// Means over some runs, in seconds.
struct Timing {
  struct Kernel {
    std::string name;
    double seconds = 0;
  };

  double to_device = 0;
  double on_device = 0;  // By the host's clock, and so with the gaps between kernels.
  double to_host = 0;
  std::vector<Kernel> kernels;
};

// Arrays that go to the device, plans that run on them in order, and arrays that come back. The host's arrays must
// outlive it, and keep their places.
class Pipeline {
 public:
  explicit Pipeline(const Session& session) : session_(&session) {}

  template <class T>
  [[nodiscard]] Buffer input(const std::vector<T>& values) {
    return uploads_.emplace_back(session_->allocate(values.size() * sizeof(T)), std::as_bytes(std::span(values))).first;
  }

  // Sizes `values` too.
  template <class T>
  [[nodiscard]] Buffer output(std::vector<T>& values, std::size_t count) {
    return returned(session_->allocate(checked_product(count, sizeof(T))), values);
  }

  template <class T>
  [[nodiscard]] Buffer in_place(const std::vector<T>& before, std::vector<T>& after) {
    return returned(input(before), after);
  }

  template <class Descriptor>
  OperatorPlan& add(clfftStatus (*create)(clfftPlanHandle*, cl_context, const Descriptor*),
                    const Descriptor& descriptor, const Buffers& buffers) {
    const Progress progress("Compiling");
    return plans_.emplace_back(*session_, create, descriptor, buffers);
  }

  // Each of these waits for its end.
  void upload() const;
  void compute() const;
  void download() const;
  void run() const;
  [[nodiscard]] Timing time(std::size_t runs) const;

  [[nodiscard]] const std::deque<OperatorPlan>& plans() const { return plans_; }

 private:
  template <class T>
  [[nodiscard]] Buffer returned(const Buffer& buffer, std::vector<T>& values) {
    values.resize(buffer.bytes / sizeof(T));
    return downloads_.emplace_back(buffer, std::as_writable_bytes(std::span(values))).first;
  }

  const Session* session_;
  std::vector<std::pair<Buffer, std::span<const std::byte>>> uploads_;
  std::vector<std::pair<Buffer, std::span<std::byte>>> downloads_;
  std::deque<OperatorPlan> plans_;
};

}  // namespace clfft::client::dwarfs
