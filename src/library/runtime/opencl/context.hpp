#pragma once

#include "runtime/backend.hpp"
#include "runtime/opencl/bindings.hpp"

namespace clfft::runtime {

// A handle whose pointer is the OpenCL object itself.
template <class Wrapper>
[[nodiscard]] Handle handle_of(Wrapper object) {
  const auto owner = std::make_shared<Wrapper>(std::move(object));
  return {owner, (*owner)()};
}

class OpenClContext : public Context {
 public:
  explicit OpenClContext(cl::Context context) : context_(std::move(context)) {}

  [[nodiscard]] cl_context handle() const override { return context_(); }
  [[nodiscard]] Buffer checked(const clfftBuffer& buffer, std::string_view what) const override;
  [[nodiscard]] Buffer retained(Buffer buffer) const override;
  [[nodiscard]] Buffer allocate(Count bytes, const void* contents) const override;

 private:
  cl::Context context_;
};

}  // namespace clfft::runtime
