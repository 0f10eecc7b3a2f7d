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

template <class T>
[[nodiscard]] T* pointer_to(const std::shared_ptr<Memory>& memory) {
  return static_cast<T*>(memory->handle());
}

}  // namespace clfft::client::bench
