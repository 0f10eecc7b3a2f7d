#pragma once

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

namespace clfft::client {

// A table to which each source file adds its own entry, by defining a constant of this type. Nothing else refers to
// such a file, so it must be linked as an object: from a static library the linker would leave it out.
template <class Entry>
class Registered {
 public:
  explicit Registered(Entry entry) {
    table().push_back(std::move(entry));
    std::ranges::sort(table(), {}, [](const Entry& each) { return std::tie(each.place, each.name); });
  }

  // In the order of their `place`, and then of their `name`. It is complete once main() has begun.
  [[nodiscard]] static const std::vector<Entry>& all() { return table(); }

 private:
  static std::vector<Entry>& table() {
    static std::vector<Entry> entries;
    return entries;
  }
};

}  // namespace clfft::client
