#pragma once

#include <string>

// OpenCL's own ways to move and shuffle a vector compile badly on a CPU. PoCL's vload and vstore move it in pieces, and
// a vector that is put together from single components is followed back to its loads, which are then split.
namespace clfft::codegen {

// What a program with vectors of so many lanes needs: the types behind unaligned(), and clfft_shuffle(a, b, picks...),
// whose lane l is element picks[l] of a and b laid end to end.
[[nodiscard]] std::string vector_definitions(bool is_double, int lanes, bool allows_builtins);

// The vector of that type at an address which is aligned only as its elements are. It can be assigned to.
[[nodiscard]] std::string unaligned(const std::string& space, const std::string& vector, const std::string& address);

}  // namespace clfft::codegen
