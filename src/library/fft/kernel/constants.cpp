#include "fft/kernel/constants.hpp"

#include <span>

namespace clfft::fft {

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
Constants::Place Constants::append(const Table::Entries& entries, bool interleaved) {
  std::vector<T> first, second;
  for (const std::complex<double>& entry : entries) {
    first.push_back(static_cast<T>(entry.real()));
    (interleaved ? first : second).push_back(static_cast<T>(entry.imag()));
  }
  const Count real = append(first);
  return {real, interleaved ? real + 1 : append(second)};
}

Constants::Place Constants::place(const Table& table, bool interleaved) {
  const std::pair key{table.name, interleaved};
  if (const auto known = tables_.find(key); known != tables_.end()) return known->second;
  const Table::Entries entries = table.entries(precision_);
  return tables_[key] =
             precision_ == Precision::f32 ? append<float>(entries, interleaved) : append<double>(entries, interleaved);
}

Count Constants::place(const std::vector<std::int32_t>& integers) {
  if (const auto known = integers_.find(integers); known != integers_.end()) return known->second;
  return integers_[integers] = append(integers);
}

}  // namespace clfft::fft
