#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "ops/view.hpp"

// Operators keep their OpenCL C in .cl files, which macros specialise. `#include "ops/gemm/gemm.cl.hpp"` gives the text
// of that file as cl_gemm.
namespace clfft::ops {

// A program in the making. Its texts can use these:
//   real, real2, ... real16        the precision's types
//   FMA(a, b, c)                   a b + c, fused where the hardware can
//   BUFFER(name)                   the two parameters that take a BufferAt
//   AT(type, name)                 the __global pointer that they stand for
//   VIEW(name), PASS_VIEW(name)    likewise for a View; INDEX(name, matrix, row, column) finds an element in it
//   CLFFT_PRE, CLFFT_POST          1 where that callback is set, else 0
//   CLFFT_USERDATA                 the callbacks' parameters, each after a comma; CLFFT_PASS_USERDATA passes them on
//   CLFFT_LOAD(p, i)               p[i], or the pre-callback's value for it
//   CLFFT_STORE(p, i, value)       likewise for the post-callback
// and what runtime/hints.hpp defines, with CLFFT_PREFETCH always there. Where an operator takes callbacks, the names of
// its functions, kernels and types begin with `clfft_`: see codegen::with_snippets.
class Source {
 public:
  // `element` is the type that callbacks give and take.
  Source(const Target& target, Precision precision, std::string element = "real");

  // May replace an earlier definition, so that one text can be added several times over.
  template <class Value>
  Source& define(std::string_view name, const Value& value) {
    return add(fmt::format("#undef {0}\n#define {0} {1}\n", name, value));
  }
  Source& define(std::string_view name, bool value) { return define(name, value ? 1 : 0); }

  Source& add(std::string_view text) {
    text_ += text;
    return *this;
  }

  [[nodiscard]] cl::Program build() const;

 private:
  const Target& target_;
  std::string element_;
  std::string text_;
};

// A number that a kernel takes as `real`.
struct Scalar {
  double value;
  Precision precision;
};

// What CLFFT_USERDATA takes.
struct Userdata {
  const Operands& operands;
};

class Kernel {
 public:
  Kernel() = default;
  // Its time counts towards `pass`.
  Kernel(const cl::Program& program, const std::string& name, Count group_size, int pass)
      : handle_(program, name.c_str()), group_size_(group_size), pass_(pass) {}

  // Whether the built kernel can have as many work-items as it was written for.
  [[nodiscard]] bool fits(const runtime::Device& device) const;

  // A Count is passed as a long. No groups, no launch.
  template <class... Arguments>
  void launch(runtime::Chain& chain, Count groups, const Arguments&... arguments) {
    if (groups <= 0) return;
    next_ = 0;
    (set(arguments), ...);
    chain.launch(handle_, groups, group_size_, pass_);
  }

 private:
  void set(Count value) { handle_.setArg(next_++, cl_long{value}); }
  void set(const Scalar& scalar);
  void set(const runtime::BufferAt& buffer);
  void set(const View& view);
  void set(const Userdata& userdata);

  cl::Kernel handle_;
  Count group_size_ = 1;
  int pass_ = 0;
  cl_uint next_ = 0;
};

// Only a built kernel tells how many work-items it can have, so this bakes again for ever smaller groups.
template <class Baked, class Problem>
[[nodiscard]] std::unique_ptr<Executable> baked_to_fit(const Problem& problem, Target target) {
  for (Count& limit = target.device.info.max_group_size;; limit /= 2)
    if (auto baked = std::make_unique<Baked>(problem, target); limit == 1 || baked->fits(target.device)) return baked;
}

}  // namespace clfft::ops
