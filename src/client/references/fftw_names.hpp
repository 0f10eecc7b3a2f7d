#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>

namespace clfft::client {

// Of FFTW's three spellings of a function, the one for Real.
template <class Real, class... Functions>
auto spelled(Functions... functions) {
  constexpr std::size_t index = std::is_same_v<Real, float> ? 0 : 1 + std::size_t{std::is_same_v<Real, long double>};
  return std::get<index>(std::tuple(functions...));
}

}  // namespace clfft::client

#define FFTW(name) spelled<Real>(fftwf_##name, fftw_##name, fftwl_##name)
