#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace clfft::client {

// What a checksum is checked against: a byte at a time, through one table. `before` is that of what came before.
[[nodiscard]] std::uint32_t crc_on_host(std::uint32_t polynomial, std::span<const std::byte> bytes,
                                        std::uint32_t before = 0);

}  // namespace clfft::client
