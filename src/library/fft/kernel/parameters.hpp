#pragma once

#include <string>
#include <vector>

#include "fft/view.hpp"

namespace clfft::fft {

// What a kernel's parameter is to be given.
struct Parameter {
  enum class What : std::uint8_t {
    memory,        // of plane `index` of the buffer
    offset,        // of the same, in bytes
    first_offset,  // in elements: where this chunk of the batch begins, for the buffer's callback
    userdata,      // number `index` of that callback
    real_gain,     // see BoundView
    imaginary_gain,
    constants,  // under its second name, if `index` is 1
    spectrum,
    slots,  // in which the items of joined passes take turns in scratch; 0 if they do not
    items,  // in this chunk
  };
  What what;
  Buffer buffer = Buffer::input;
  int index = 0;
  bool operator==(const Parameter&) const = default;

  [[nodiscard]] bool is_number() const;  // and not memory
};

struct Signature {
  std::string name;
  std::vector<Parameter> parameters;
};

// The parameters that a kernel's code has asked for. Each is there once, however many arrays and passes use it,
// because every argument adds to the time of a launch. For the same reason the numbers are members of one struct.
class Parameters {
 public:
  explicit Parameters(Precision precision) : precision_(precision) {}

  // Adds the parameter if it is new, and returns the expression for it.
  std::string use(Parameter parameter);

  [[nodiscard]] const std::vector<Parameter>& list() const { return list_; }  // with the numbers last
  [[nodiscard]] std::string struct_definition(const std::string& struct_name) const;
  [[nodiscard]] std::vector<std::string> declarations(const std::string& struct_name) const;

 private:
  Precision precision_;
  std::vector<Parameter> list_;
};

// The callback that a buffer's elements pass through, or null.
[[nodiscard]] const Callback* callback_of(const Problem& problem, Buffer buffer);

}  // namespace clfft::fft
