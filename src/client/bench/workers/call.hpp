#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "bench/workers/backend.hpp"

namespace clfft::client::bench {

// A routine that needs no plan.
class Call : public Routine {
 public:
  explicit Call(std::function<void()> call) : call_(std::move(call)) {}

  void launch() override { call_(); }

 private:
  std::function<void()> call_;
};

}  // namespace clfft::client::bench
