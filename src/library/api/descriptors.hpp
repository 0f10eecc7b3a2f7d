#pragma once

#include <clFFT.euler.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string_view>

#include "base/arguments.hpp"

// A descriptor begins with its size and grows only at its end, and a new field means nothing new while it is zero. So a
// program's descriptor may be shorter than ours, or longer.
namespace clfft::api {

// The size at which a descriptor was first released. When you append a field to a released one, specialise this with
// its old sizeof; the test interface.released fails until then.
template <class Descriptor>
inline constexpr std::size_t first_size = sizeof(Descriptor);
template <>
inline constexpr std::size_t first_size<clfftEuler> = offsetof(clfftEuler, faces);
template <>
inline constexpr std::size_t first_size<clfftOperands> = offsetof(clfftOperands, filter);
template <>
inline constexpr std::size_t first_size<clfftFilter> = offsetof(clfftFilter, bankAxes);

// Refuses a size that no release has had, and fields of later releases that are not zero.
void check_descriptor(const void* descriptor, std::size_t size, std::size_t least_size, std::size_t known_size,
                      std::string_view what);

// A copy of the caller's descriptor, with zeros for the fields that it lacks.
template <class Descriptor>
[[nodiscard]] Descriptor descriptor_at(const Descriptor* pointer, std::string_view what) {
  const std::size_t size = base::pointee(pointer, what).size;
  check_descriptor(pointer, size, first_size<Descriptor>, sizeof(Descriptor), what);
  Descriptor whole{};
  std::memcpy(&whole, pointer, std::min(size, sizeof whole));
  return whole;
}

// A descriptor that we fill in: as many fields as both sides know. Its size stays as it is.
template <class Descriptor>
class ResultAt {
 public:
  ResultAt(Descriptor* pointer, std::string_view what)
      : pointer_(pointer), size_(std::min(base::pointee(pointer, what).size, sizeof(Descriptor))) {
    check_descriptor(pointer, size_, first_size<Descriptor>, sizeof(Descriptor), what);
  }

  void set(Descriptor result) const {
    result.size = pointer_->size;
    std::memcpy(pointer_, &result, size_);
  }

 private:
  Descriptor* pointer_;
  std::size_t size_;
};

}  // namespace clfft::api
