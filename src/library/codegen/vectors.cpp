#include "codegen/vectors.hpp"

#include <fmt/ranges.h>

#include <vector>

namespace clfft::codegen {
namespace {

constexpr const char* builtin_shuffle = R"(#ifdef __has_builtin
#if __has_builtin(__builtin_shufflevector)
#define clfft_shuffle __builtin_shufflevector
#endif
#endif
)";

constexpr const char* standard_shuffle = R"(#ifndef clfft_shuffle
{real}{lanes} clfft_shuffle({real}{lanes} a, {real}{lanes} b, int {parameters}) {{
  return shuffle2(a, b, ({pick}{lanes})({picks}));
}}
#endif
)";

}  // namespace

std::string vector_definitions(bool is_double, int lanes, bool allows_builtins) {
  using fmt::arg;
  const char* real = is_double ? "double" : "float";
  std::string text;
  for (const int width : {2, 4, 8, 16})
    text +=
        fmt::format("typedef struct __attribute__((packed, aligned(4))) {{ {0}{1} v; }} clfft_{0}{1};\n", real, width);
  if (allows_builtins) text += builtin_shuffle;
  std::vector<std::string> picks(lanes);
  for (int l = 0; l < lanes; ++l) picks[l] = fmt::format("p{}", l);
  return text + fmt::format(fmt::runtime(standard_shuffle), arg("real", real), arg("lanes", lanes),
                            arg("pick", is_double ? "ulong" : "uint"), arg("parameters", fmt::join(picks, ", int ")),
                            arg("picks", fmt::join(picks, ", ")));
}

std::string unaligned(const std::string& space, const std::string& vector, const std::string& address) {
  return fmt::format("(({} clfft_{}*)({}))->v", space, vector, address);
}

}  // namespace clfft::codegen
