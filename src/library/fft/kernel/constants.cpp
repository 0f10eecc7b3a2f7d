#include "fft/kernel/constants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <span>

#include "runtime/store.hpp"

namespace clfft::fft {
namespace {

// Long tables take longer to compute than their kernels to load, so the store keeps them too.
template <class T>
std::vector<std::complex<T>> stored_or_computed(const Table& table, Precision precision) {
  constexpr std::string_view shelf = "table";
  constexpr std::size_t fewest_stored = 4096, entry_bytes = sizeof(std::complex<T>);
  const std::string key = fmt::format("table 1\n{} bytes, {} end first\n{}", sizeof(T),
                                      std::endian::native == std::endian::little ? "little" : "big", table.name);
  if (const std::optional<std::string> bytes = runtime::store::find(shelf, key)) {
    std::vector<std::complex<T>> entries(bytes->size() / entry_bytes);
    std::ranges::copy_n(bytes->data(), entries.size() * entry_bytes, reinterpret_cast<char*>(entries.data()));
    return entries;
  }
  const Table::Entries precise = table.entries(precision);
  std::vector<std::complex<T>> entries(precise.begin(), precise.end());
  if (entries.size() >= fewest_stored)
    runtime::store::keep(shelf, key, {reinterpret_cast<const char*>(entries.data()), entries.size() * entry_bytes});
  return entries;
}

}  // namespace

template <class T>
Count Constants::append(const std::vector<T>& values) {
  constexpr Count alignment = 128;
  const Count start = round_up(std::ssize(image_), alignment);
  const auto bytes = std::as_bytes(std::span(values));
  image_.resize(start);
  image_.insert(image_.end(), bytes.begin(), bytes.end());
  return start / Count{sizeof(T)};
}

template <class T>
Constants::Place Constants::append(const Table& table, bool interleaved) {
  const std::vector<std::complex<T>> entries = stored_or_computed<T>(table, precision_);
  if (interleaved) {
    const Count real = 2 * append(entries);
    return {real, real + 1};
  }
  std::vector<T> real(entries.size()), imaginary(entries.size());
  std::ranges::transform(entries, real.begin(), [](std::complex<T> entry) { return entry.real(); });
  std::ranges::transform(entries, imaginary.begin(), [](std::complex<T> entry) { return entry.imag(); });
  return {append(real), append(imaginary)};
}

Constants::Place Constants::place(const Table& table, bool interleaved) {
  const std::pair key{table.name, interleaved};
  if (const auto known = tables_.find(key); known != tables_.end()) return known->second;
  return tables_[key] =
             precision_ == Precision::f32 ? append<float>(table, interleaved) : append<double>(table, interleaved);
}

Count Constants::place(const std::vector<std::int32_t>& integers) {
  if (const auto known = integers_.find(integers); known != integers_.end()) return known->second;
  return integers_[integers] = append(integers);
}

}  // namespace clfft::fft
