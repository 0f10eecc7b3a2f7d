#include "support/counting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "support/plan.hpp"

namespace clfft::test {
namespace {

// The first counter holds the number of valid offsets, so that the text does not depend on the batch.
// Both callbacks carry these helpers verbatim.
constexpr std::string_view helpers = R"(
void count(__global void* userdata, uint offset) {
  __global int* counters = (__global int*)userdata;
  atomic_inc(counters + 1 + min(offset, (uint)counters[0]));
}
)";

std::string source_of(const Problem& problem, clfftSide which) {
  const Side& side = problem.side(which);
  const bool real = problem.is_real(which);
  const bool planar = side.planar && !real;
  const std::string scalar = problem.is_double ? "double" : "float";
  const std::string element = real ? scalar : scalar + "2";
  const std::string_view buffers = planar ? "__global void* data, __global void* imaginary" : "__global void* data";

  const auto load = [&](std::string_view buffer, std::string_view index) {
    if (side.half) return fmt::format("vload_half({}, (__global half*){})", index, buffer);
    return fmt::format("((__global {}*){})[{}]", scalar, buffer, index);
  };
  const auto store = [&](std::string_view buffer, std::string_view index, std::string_view value) {
    if (side.half) return fmt::format("vstore_half(GAIN * {}, {}, (__global half*){});", value, index, buffer);
    return fmt::format("{} = GAIN * {};", load(buffer, index), value);
  };

  std::string value = load("data", "offset");
  std::string stores = store("data", "offset", "value");
  if (planar) {
    value += ", " + load("imaginary", "offset");
    stores += store("imaginary", "offset", "im");
  } else if (!real) {
    value = load("data", "2 * offset") + ", " + load("data", "2 * offset + 1");
    stores = store("data", "2 * offset", "value.x") + store("data", "2 * offset + 1", "value.y");
  }

  const std::string prelude = fmt::format("#define GAIN ({})\n{}", CountingCallback::gain, helpers);
  if (which == CLFFT_INPUT) {
    return fmt::format(
        "{0}{1} pre({2}, uint offset, __global void* userdata) {{\n"
        "  count(userdata, offset);\n  return GAIN * ({1})({3});\n}}\n",
        prelude, element, buffers, value);
  }
  return fmt::format(
      "{}void post({}, uint offset, __global void* userdata, {}) {{\n  count(userdata, offset);\n  {}\n}}\n", prelude,
      buffers, planar ? fmt::format("{0} value, {0} im", scalar) : element + " value", stores);
}

std::vector<cl_int> zeroed(std::size_t size) {
  std::vector<cl_int> counters{static_cast<cl_int>(size) - 2};
  counters.resize(size);
  return counters;
}

}  // namespace

CountingCallback::CountingCallback(const Problem& problem, clfftSide side)
    : side_(side), source_(source_of(problem, side)) {
  const Counts offsets = offsets_of(problem.extents(side), problem.strides(side));
  expected_ = zeroed(static_cast<std::size_t>(offsets.back()) + 3);
  counters_ = upload(expected_);
  for (const Count offset : offsets) ++expected_.begin()[1 + offset];
}

void CountingCallback::attach_to(clfftPlanHandle plan) const {
  cl_mem userdata = counters_();
  const bool pre = side_ == CLFFT_INPUT;
  require(clfftSetPlanCallback(plan, pre ? "pre" : "post", source_.c_str(), 0, pre ? PRECALLBACK : POSTCALLBACK,
                               &userdata, 1));
}

void CountingCallback::check_and_reset() const {
  const auto counters = download<cl_int>(counters_);
  const auto zeros = zeroed(counters.size());
  machine().queue.enqueueWriteBuffer(counters_, CL_TRUE, 0, zeros.size() * sizeof(cl_int), zeros.data());
  const auto [seen, expected] = std::ranges::mismatch(counters, expected_);
  if (seen == counters.end()) return;
  throw std::runtime_error(fmt::format("the {}-callback was called {} times, not {}, at offset {}{}",
                                       side_ == CLFFT_INPUT ? "pre" : "post", *seen, *expected,
                                       seen - counters.begin() - 1, seen + 1 == counters.end() ? " or beyond" : ""));
}

}  // namespace clfft::test
