#pragma once

#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "base/elements.hpp"

// What a bake yields. It is plain data, which names no driver's objects, so that any driver can run it.
namespace clfft::runtime {

using base::Count;

// A place in device memory, by its role. The executor knows which memory has that role in a run.
struct Slot {
  enum class Kind : std::uint8_t {
    none,     // a null pointer
    operand,  // one of the run's buffers, in the order of the operator's needs
    setting,  // one that the plan was given: each callback's userdata, and then a filter
    scratch,
    table,  // one of the program's
  };
  Kind kind = Kind::none;
  int index = 0;
  Count offset = 0;  // in bytes

  [[nodiscard]] constexpr Slot operator+(Count bytes) const { return {kind, index, offset + bytes}; }
};

[[nodiscard]] constexpr Slot operand(int index) { return {Slot::Kind::operand, index}; }
[[nodiscard]] constexpr Slot setting(int index) { return {Slot::Kind::setting, index}; }
inline constexpr Slot scratch{Slot::Kind::scratch};

// OpenCL cannot point into a buffer, so a kernel takes a slot as two arguments: its memory, and its offset as a long.
struct MemoryOf : Slot {};
struct OffsetOf : Slot {};
using Argument = std::variant<MemoryOf, OffsetOf, Count, float, double>;

[[nodiscard]] inline Argument real_argument(double value, base::Precision precision) {
  return precision == base::Precision::f64 ? Argument(value) : Argument(static_cast<float>(value));
}

struct Kernel {
  std::size_t source;
  std::string name;
  Count group_size;
  int pass;  // that its time counts towards, or negative for none
  // It may start before the launches ahead of it have ended, and waits for them itself: see runtime/hints.hpp.
  bool starts_early = false;
  // Its last parameter is a struct that takes so many of a launch's arguments, as members 8 bytes apart.
  std::size_t struct_members = 0;
};

struct Launch {
  std::size_t kernel;
  Count groups;
  std::span<const Argument> arguments;
};

// Memory that stays on the device as long as the plan is baked.
struct Table {
  Count bytes;
  std::shared_ptr<const void> contents;  // null for one that Baked::prepare() fills
};

struct Program {
  std::vector<std::string> sources;  // of OpenCL C
  std::vector<Kernel> kernels;
  std::vector<Table> tables;
  Count scratch_bytes = 0;
  Count counter_bytes = 0;  // the first of those: a run finds zeros there, and leaves zeros
  std::vector<std::string> pass_names;
  std::string description;

  // A kernel of the source that was added last. Launches name it by the result.
  std::size_t add_kernel(std::string name, Count group_size, int pass) {
    kernels.push_back({sources.size() - 1, std::move(name), group_size, pass});
    return kernels.size() - 1;
  }

  // An empty table is a null pointer.
  Slot add_table(Table table) {
    if (table.bytes == 0) return {};
    tables.push_back(std::move(table));
    return {Slot::Kind::table, static_cast<int>(tables.size()) - 1};
  }

  template <class T>
  Slot add_table(std::vector<T> values) {
    const auto owner = std::make_shared<std::vector<T>>(std::move(values));
    return add_table({std::ssize(*owner) * Count{sizeof(T)}, {owner, owner->data()}});
  }
};

}  // namespace clfft::runtime
