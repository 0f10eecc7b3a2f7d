#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "codegen/callbacks.hpp"
#include "ops/view.hpp"

// Operators keep their OpenCL C in .cl files, which macros specialise. `#include "ops/gemm/gemm.cl.hpp"` gives the text
// of that file as cl_gemm.
namespace clfft::ops {

// A program in the making. Its texts can use these:
//   real, real2, ... real16        the precision's types
//   FMA(a, b, c)                   a b + c, fused where the hardware can
//   OUTLINE                        on PoCL, which compiles a kernel three times over, keeps a function out of it;
//                                  not for a static one, since PoCL loses a local array that is propagated into it
//   BUFFER(name)                   the two parameters that take a Slot
//   AT(type, name)                 the __global pointer that they stand for
//   VIEW(name), PASS_VIEW(name)    likewise for a View; INDEX(name, matrix, row, column) finds an element in it
//   CLFFT_PRE, CLFFT_POST          1 where that callback is set, else 0
//   CLFFT_USERDATA                 the callbacks' parameters, each after a comma; CLFFT_PASS_USERDATA passes them on
//   CLFFT_LOAD(p, i)               p[i], or the pre-callback's value for it
//   CLFFT_STORE(p, i, value)       likewise for the post-callback
// and what runtime/hints.hpp defines, with CLFFT_PREFETCH always there. Where an operator takes callbacks, the names of
// its functions, kernels and types begin with `clfft_`: see codegen/callbacks.hpp.
class Source {
 public:
  // `element` is the type that callbacks give and take.
  Source(const Target& target, Precision precision, const std::string& element = "real");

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

  // Its kernels are to be added before the next source is.
  void add_to(Program& program) const { program.sources.push_back(codegen::with_callbacks(text_, adapters_)); }

 private:
  std::vector<codegen::Adapter> adapters_;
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
  Kernel(Program& program, const std::string& name, Count group_size, int pass)
      : index_(program.add_kernel(name, group_size, pass)) {}

  // A Count is passed as a long. No groups, no launch.
  template <class... Arguments>
  void launch(Executor& executor, Count groups, const Arguments&... arguments) {
    if (groups <= 0) return;
    list_.clear();
    (add(arguments), ...);
    executor.launch({index_, groups, list_});
  }

 private:
  void add(Count value) { list_.emplace_back(value); }
  void add(Scalar scalar) { list_.push_back(runtime::real_argument(scalar.value, scalar.precision)); }
  void add(Slot slot) { list_.insert(list_.end(), {runtime::MemoryOf{slot}, runtime::OffsetOf{slot}}); }
  void add(const View& view);
  void add(const Userdata& userdata);

  std::size_t index_ = 0;
  std::vector<runtime::Argument> list_;  // kept, so that a launch allocates nothing
};

}  // namespace clfft::ops
