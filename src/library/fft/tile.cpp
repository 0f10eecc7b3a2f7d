#include "fft/tile.hpp"

#include <algorithm>

#include "fft/math/tables.hpp"

namespace clfft::fft {

std::vector<Digit> TileAxis::merged_digits(Order order) const {
  std::vector<Digit> rising = digits, joined;
  if (order == Order::time) std::ranges::reverse(rising);
  for (const Digit& digit : rising) {
    if (!joined.empty() && joined.back().radix * joined.back().stride == digit.stride)
      joined.back().radix *= digit.radix;
    else
      joined.push_back(digit);
  }
  return joined;
}

std::vector<std::int32_t> TileAxis::places(Order order, Count count) const {
  const std::vector<Digit> rising = merged_digits(order == Order::rader ? Order::time : order);
  const auto place_of = [&](Count coordinate) {
    Count place = 0;
    for (const Digit& digit : rising) {
      place += coordinate % digit.radix * digit.stride;
      coordinate /= digit.radix;
    }
    return static_cast<std::int32_t>(place);
  };
  std::vector<std::int32_t> table(count, static_cast<std::int32_t>(spare(0)));
  if (order == Order::rader) {
    std::vector<Count> radices(digits.size());
    std::ranges::transform(digits, radices.begin(), &Digit::radix);
    for (Count element = 0; const Count coordinate : rader_order(coprime_lengths(radices))) {
      if (coordinate < count) table[coordinate] = place_of(element);
      ++element;
    }
  } else {
    for (Count coordinate = 0; coordinate < count; ++coordinate) table[coordinate] = place_of(coordinate);
  }
  if (nyquist >= 0 && nyquist < count) table[nyquist] = static_cast<std::int32_t>(spare(spares - 1));
  return table;
}

}  // namespace clfft::fft
