#include "multiply.hpp"

namespace clfft::client::bench {
namespace {

// Each thread moves 16 bytes each way and the factors stay in cache, so this runs at the speed of a copy.
__global__ void multiply_pairs(float4* __restrict__ values, const float4* __restrict__ factors, unsigned pairs,
                               unsigned blocks_per_row) {
  const unsigned pair = blockIdx.x % blocks_per_row * blockDim.x + threadIdx.x;
  if (pair >= pairs) return;
  float4* const place = values + static_cast<std::size_t>(blockIdx.x / blocks_per_row) * pairs + pair;
  const float4 a = *place;
  const float4 b = factors[pair];
  *place = make_float4(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x, a.z * b.z - a.w * b.w, a.z * b.w + a.w * b.z);
}

}  // namespace

void multiply_rows(void* values, const void* factors, std::size_t length, std::size_t rows) {
  constexpr unsigned threads = 256;
  const auto pairs = static_cast<unsigned>(length / 2);
  const unsigned blocks_per_row = (pairs + threads - 1) / threads;
  multiply_pairs<<<static_cast<unsigned>(rows * blocks_per_row), threads>>>(
      static_cast<float4*>(values), static_cast<const float4*>(factors), pairs, blocks_per_row);
}

}  // namespace clfft::client::bench
