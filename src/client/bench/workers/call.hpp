#pragma once

#include <functional>
#include <utility>

#include "bench/workers/backend.hpp"

namespace clfft::client::bench {

// A transform or an operation of which there is nothing to tell but how to launch it.
class Call : public Routine {
 public:
  explicit Call(std::function<void()> call, bool destroys_input = false)
      : call_(std::move(call)), destroys_input_(destroys_input) {}

  void launch() override { call_(); }
  [[nodiscard]] bool destroys_input() const override { return destroys_input_; }

 private:
  std::function<void()> call_;
  bool destroys_input_;
};

}  // namespace clfft::client::bench
