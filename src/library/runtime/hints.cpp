#include "runtime/hints.hpp"

#include <fmt/format.h>

namespace clfft::runtime {
namespace {

// Into the second level, since the first is taken by the tile.
constexpr const char* builtin_hints = R"(#define CLFFT_PREFETCH(p)
#ifdef __has_builtin
#if __has_builtin(__builtin_prefetch)
#undef CLFFT_PREFETCH
#define CLFFT_PREFETCH(p) __builtin_prefetch(p, 0, 2)
#endif
#endif
)";

constexpr const char* ptx_hints = R"(#define CLFFT_PREFETCH(p) asm volatile("prefetch.global.L2 [%0];" :: "l"(p))
inline {0} clfft_read_{0}(__global const {0}* p) {{
  {0} x;
  asm volatile("ld.global.L2::128B.f{1} %0, [%1];" : "={2}"(x) : "l"(p));
  return x;
}}
inline {0}2 clfft_read_{0}2(__global const {0}* p) {{
  {0} x, y;
  asm volatile("ld.global.L2::128B.v2.f{1} {{%0, %1}}, [%2];" : "={2}"(x), "={2}"(y) : "l"(p));
  return ({0}2)(x, y);
}}
)";

}  // namespace

std::string hint_definitions(const DeviceInfo& device, bool doubles) {
  if (!device.has_ptx) return can_prefetch(device) ? builtin_hints : "";
  return doubles ? fmt::format(ptx_hints, "double", 64, 'd') : fmt::format(ptx_hints, "float", 32, 'f');
}

}  // namespace clfft::runtime
