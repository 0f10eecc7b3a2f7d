#pragma once

#include "bench/operation.hpp"

namespace clfft::client::bench {

// zlib's CRC-32 of each page of some random bytes.
class Crc : public Operation {
 public:
  Crc(const Request& request, std::size_t all_bytes, std::size_t bytes_of_page);

  void set_up(Operands& operands) override;
  [[nodiscard]] OperatorPlan plan(const Session& session) override;
  [[nodiscard]] double error() const override;

  std::size_t pages, page_bytes;
  Array data, checksums;
};

}  // namespace clfft::client::bench
