#include "bench/operators/crc.hpp"

#include <atomic>

#include "problems/pages.hpp"
#include "references/crc.hpp"

namespace clfft::client::bench {
namespace {

Operations whole_and_in_pages(const Request& request) {
  constexpr std::size_t usual_page = 4096, most_bytes = std::size_t{1} << 40U;
  if (request.fields.size() > 3) throw Error("crc takes BYTES, or BYTES:BYTES_OF_A_PAGE, as in crc:1048576:4096");
  const std::size_t bytes = number_in(request.field(1, request.bytes), 1, most_bytes, "the number of bytes");
  const std::size_t page = number_in(request.field(2, bytes), 1, bytes, "the size of a page");
  Operations operations{std::make_shared<Crc>(request, bytes, page)};
  if (request.fields.size() < 3 && bytes > usual_page)
    operations.push_back(std::make_shared<Crc>(request, bytes, usual_page));
  return operations;
}

const Registered<Operator> crc_operator(
    {.name = "crc", .operations = whole_and_in_pages, .example = "crc:1048576:4096", .place = 150});

}  // namespace

Crc::Crc(const Request& request, std::size_t all_bytes, std::size_t bytes_of_page)
    : Operation(request), pages(all_bytes / bytes_of_page), page_bytes(bytes_of_page) {
  name = fmt::format("crc:{}:{}", pages * page_bytes, page_bytes);
  peers = {"copy", "zlib"};
  result_bytes = (pages * page_bytes + 1) / 2;  // A copy moves each byte twice.
}

void Crc::set_up(Operands& operands) {
  checksums = operands.output(pages * sizeof(cl_uint));
  data = operands.backend->allocate(pages * page_bytes);
  data->write(0, random_pages(pages, page_bytes).bytes);
}

OperatorPlan Crc::plan(const Session& session) {
  return {session, clfftCreateCrcPlan, clfftCrc{sizeof(clfftCrc), CLFFT_CRC_ZLIB, CL_FALSE, page_bytes, pages, 0},
          buffers_of({data, checksums})};
}

// The number of wrong checksums.
double Crc::error() const {
  const Pages all = random_pages(pages, page_bytes);
  const auto found = download<cl_uint>(checksums, pages);
  std::atomic<std::size_t> wrong = 0;
  for_each_in_parallel(pages, [&](std::size_t page) {
    if (found[page] != crc_on_host(CLFFT_CRC_ZLIB, all[page])) ++wrong;
  });
  return static_cast<double>(wrong);
}

}  // namespace clfft::client::bench
