#pragma once

#include <functional>

#include "ops/harness.hpp"

namespace clfft::test {

// An operator on a made-up device. Each test draws its own devices, CPUs and GPUs in turn.
class DrawnDevice : public Seeded {
 protected:
  // Runs a check of the results. The only refusal allowed is one that names the device's largest buffer, and what is
  // built must fit the device's local memory and groups, whatever the real one would allow.
  void expect_right_or_refused(const std::function<void()>& check) const;

  [[nodiscard]] clfftPrecision drawn_precision() {
    return dice.between(0, 2) == 0 && info_of(pose).has_double ? CLFFT_DOUBLE : CLFFT_SINGLE;
  }

  Pose pose = drawn_pose(seed());
  Dice dice{seed()};

 private:
  [[nodiscard]] static std::uint64_t seed();
};

}  // namespace clfft::test
