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

constexpr const char* ptx_prefetch = R"(#define CLFFT_PREFETCH(p) asm volatile("prefetch.global.L2 [%0];" :: "l"(p))
)";

constexpr const char* ptx_reads = R"(inline {type} clfft_read{name}_{type}(__global const {type}* p) {{
  {type} x;
  asm volatile("ld.global{hint}.f{bits} %0, [%1];" : "={reg}"(x) : "l"(p));
  return x;
}}
inline {type}2 clfft_read{name}_{type}2(__global const {type}* p) {{
  {type} x, y;
  asm volatile("ld.global{hint}.v2.f{bits} {{%0, %1}}, [%2];" : "={reg}"(x), "={reg}"(y) : "l"(p));
  return ({type}2)(x, y);
}}
)";

constexpr const char* ptx_writes = R"(inline void clfft_write{name}_{type}(__global {type}* p, {type} x) {{
  asm volatile("st.global{hint}.f{bits} [%0], %1;" :: "l"(p), "{reg}"(x));
}}
inline void clfft_write{name}_{type}2(__global {type}* p, {type}2 v) {{
  asm volatile("st.global{hint}.v2.f{bits} [%0], {{%1, %2}};" :: "l"(p), "{reg}"(v.x), "{reg}"(v.y));
}}
)";

constexpr std::string_view resident_groups_mark = "// clfft_resident_groups ";

}  // namespace

std::string hint_definitions(const DeviceInfo& device, bool doubles) {
  if (!device.has_ptx) return can_prefetch(device) ? builtin_hints : "";
  const auto functions = [&](const char* text, const char* name, const char* hint) {
    using fmt::arg;
    return fmt::format(fmt::runtime(text), arg("name", name), arg("hint", hint),
                       arg("type", doubles ? "double" : "float"), arg("bits", doubles ? 64 : 32),
                       arg("reg", doubles ? 'd' : 'f'));
  };
  return ptx_prefetch + functions(ptx_reads, "_lines", ".L2::128B") + functions(ptx_reads, "_once", ".cs") +
         functions(ptx_reads, "_lines_once", ".cs.L2::128B") + functions(ptx_writes, "_once", ".cs");
}

std::string resident_groups_hint(std::int64_t groups) {
  return fmt::format("asm volatile(\"{}{};\");", resident_groups_mark, groups);
}

bool hints_at_resident_groups(const std::string& source) {
  return source.find(resident_groups_mark) != std::string::npos;
}

// The directive stands beside the one that gives the kernel's group size.
std::string with_launch_bounds(std::string ptx) {
  for (std::size_t mark = 0; (mark = ptx.find(resident_groups_mark, mark)) != std::string::npos;) {
    const std::size_t digits = mark + resident_groups_mark.size(), group_size = ptx.rfind(".reqntid", mark);
    const std::string directive = fmt::format(".minnctapersm {}\n", ptx.substr(digits, ptx.find(';', digits) - digits));
    if (group_size != std::string::npos) ptx.insert(group_size, directive);
    mark = digits + directive.size();
  }
  return ptx;
}

}  // namespace clfft::runtime
