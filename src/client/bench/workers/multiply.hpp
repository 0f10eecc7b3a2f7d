#pragma once

#include <cstddef>

namespace clfft::client::bench {

// Queues on CUDA's default stream the product, in place, of `rows` rows of single-precision complex numbers with one
// row of factors. The length is even.
void multiply_rows(void* values, const void* factors, std::size_t length, std::size_t rows);

}  // namespace clfft::client::bench
