#pragma once

#include <clFFT.ops.h>

#include <random>
#include <vector>

#include "support/full.hpp"
#include "support/memory.hpp"
#include "support/plan.hpp"

namespace clfft::test {

// Owns an operator's plan, and converts to its handle.
class OwnedPlan {
 public:
  template <class Descriptor>
  OwnedPlan(clfftStatus (*create)(clfftPlanHandle*, cl_context, const Descriptor*), const Descriptor& descriptor,
            Pose pose = Pose::real) {
    require(create(&handle_, machine().context(), &descriptor));
    assume(handle_, pose);
  }
  OwnedPlan(const OwnedPlan&) = delete;
  OwnedPlan& operator=(const OwnedPlan&) = delete;
  ~OwnedPlan() { clfftDestroyPlan(&handle_); }

  operator clfftPlanHandle() const { return handle_; }  // NOLINT(google-explicit-constructor)

 private:
  clfftPlanHandle handle_ = 0;
};

// The list must outlive the result.
[[nodiscard]] inline clfftArguments arguments_for(const std::vector<clfftBuffer>& buffers) {
  auto arguments = sized<clfftArguments>();
  arguments.bufferCount = static_cast<cl_uint>(buffers.size());
  arguments.buffers = buffers.data();
  return arguments;
}

[[nodiscard]] inline clfftStatus run_operator(clfftPlanHandle plan, const std::vector<clfftBuffer>& buffers,
                                              clfftBuffer scratch = {}) {
  clfftArguments arguments = arguments_for(buffers);
  arguments.scratch = scratch;
  return clfftEnqueueOperator(plan, machine().queue(), &arguments, 0, nullptr, nullptr);
}

// Where a batch of row-major matrices lies, with `gap` elements before it, after each row, and after each matrix.
struct Spread {
  Count rows, columns, batch, gap;

  [[nodiscard]] Count leading() const { return columns + gap; }
  [[nodiscard]] Count distance() const { return rows * leading() + gap; }
  [[nodiscard]] Count at(Count matrix, Count row, Count column) const {
    return gap + matrix * distance() + row * leading() + column;
  }
  [[nodiscard]] Count end() const { return at(batch - 1, rows - 1, columns); }
  [[nodiscard]] clfftPitch pitch() const {
    return gap == 0 ? clfftPitch{} : clfftPitch{static_cast<cl_ulong>(leading()), static_cast<cl_ulong>(distance())};
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (Count matrix = 0; matrix < batch; ++matrix)
      for (Count row = 0; row < rows; ++row)
        for (Count column = 0; column < columns; ++column) visit(matrix, row, column);
  }
};

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  [[nodiscard]] Count between(Count least, Count most) {
    return least + static_cast<Count>(engine_() % static_cast<std::uint64_t>(most - least + 1));
  }
  // Of any order of magnitude up to 2^bits.
  [[nodiscard]] Count size(Count bits) { return between(1, Count{1} << between(0, bits)); }
  [[nodiscard]] Pose pose() { return capable_poses.at(between(0, std::ssize(capable_poses) - 1)); }

 private:
  std::mt19937_64 engine_;
};

// The parameter is a seed. All but the first few need CLFFT_TEST_FULL=1.
class Seeded : public testing::TestWithParam<int> {
 public:
  static constexpr int quick = 4;
  static constexpr int all = 200;

 protected:
  void SetUp() override {
    if (GetParam() >= quick) skip_unless_full();
  }
};

}  // namespace clfft::test
