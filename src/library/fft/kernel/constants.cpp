#include "fft/kernel/constants.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "base/error.hpp"
#include "runtime/store.hpp"

namespace clfft::fft {
namespace {

// Long tables take longer to compute than their kernels to load, so the store keeps them too, as pairs of reals.
template <class T>
void fill(std::byte* image, const Table& table, Constants::Location location, Count step, Precision precision) {
  constexpr std::string_view shelf = "table";
  constexpr Count fewest_stored = 4096;
  const std::string key = fmt::format("table 1\n{} bytes, {} end first\n{}", sizeof(T),
                                      std::endian::native == std::endian::little ? "little" : "big", table.name);
  const auto part = [&](Count i) {
    return image + sizeof(T) * ((i % 2 == 0 ? location.real : location.imaginary) + i / 2 * step);
  };
  const std::size_t bytes = 2 * table.size * sizeof(T);
  if (const std::optional<std::string> pairs = runtime::store::find(shelf, key); pairs && pairs->size() == bytes) {
    for (Count i = 0; i < 2 * table.size; ++i) std::memcpy(part(i), &(*pairs)[i * sizeof(T)], sizeof(T));
    return;
  }
  table.compute(precision, [&](Count index, Cartesian<double> precise) {
    const Cartesian<T> entry = precise.as<T>();
    std::memcpy(part(2 * index), &entry.re, sizeof(T));
    std::memcpy(part(2 * index + 1), &entry.im, sizeof(T));
  });
  if (table.size < fewest_stored || !runtime::store::enabled()) return;
  std::string pairs(bytes, '\0');
  for (Count i = 0; i < 2 * table.size; ++i) std::memcpy(&pairs[i * sizeof(T)], part(i), sizeof(T));
  runtime::store::keep(shelf, key, pairs);
}

template <class T>
void fill_reals(std::byte* image, const RealTable& reals, Count offset) {
  reals.compute([&](Count index, double precise) {
    const auto entry = static_cast<T>(precise);
    std::memcpy(image + (offset + index) * sizeof(T), &entry, sizeof(T));
  });
}

}  // namespace

Count Constants::reserve(Count count, Count element_bytes) {
  constexpr Count alignment = 128;
  const Count start = round_up(bytes_, alignment);
  bytes_ = start + count * element_bytes;
  return start / element_bytes;
}

Constants::Location Constants::place(const Table& table, bool interleaved) {
  const std::pair key{table.name, interleaved};
  if (const auto known = tables_.find(key); known != tables_.end()) return known->second.second;
  const Count real = reserve(table.size * (interleaved ? 2 : 1), scalar_bytes(precision_));
  const Location location{real, interleaved ? real + 1 : reserve(table.size, scalar_bytes(precision_))};
  tables_[key] = {table, location};
  return location;
}

Count Constants::place(const std::vector<std::int32_t>& integers) {
  if (const auto known = integers_.find(integers); known != integers_.end()) return known->second;
  return integers_[integers] = reserve(std::ssize(integers), sizeof(std::int32_t));
}

Count Constants::place(const Reals& reals, Count before, Count after) {
  const auto [entry, is_new] = reals_.try_emplace({reals, before, after});
  if (is_new) entry->second = reserve(before + reals->size + after, scalar_bytes(precision_)) + before;
  return entry->second;
}

std::vector<std::byte> Constants::image(Count most_bytes) const {
  if (bytes_ > most_bytes)
    throw base::Error(CLFFT_MEM_OBJECT_ALLOCATION_FAILURE,
                      "the plan needs {} bytes of tables, and the device's largest buffer holds {}", bytes_,
                      most_bytes);
  std::vector<std::byte> image(bytes_);
  for (const auto& [integers, offset] : integers_)
    std::memcpy(&image[offset * sizeof(std::int32_t)], integers.data(), integers.size() * sizeof(std::int32_t));
  for (const auto& [key, offset] : reals_)
    (precision_ == Precision::f32 ? fill_reals<float> : fill_reals<double>)(image.data(), *std::get<Reals>(key),
                                                                            offset);
  for (const auto& [key, entry] : tables_)
    (precision_ == Precision::f32 ? fill<float> : fill<double>)(image.data(), entry.first, entry.second,
                                                                key.second ? 2 : 1, precision_);
  return image;
}

}  // namespace clfft::fft
