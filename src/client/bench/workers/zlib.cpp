// zlib's CRC-32, on the host. Threads share the pages or, if those are too few, parts of each page.
#include <zlib.h>

#include "bench/operators/crc.hpp"
#include "bench/workers/call.hpp"
#include "bench/workers/host_backend.hpp"
#include "system/parallel.hpp"

namespace clfft::client::bench {
namespace {

void compute(const Crc& crc, unsigned threads) {
  const std::size_t parts = crc.pages < threads ? threads : 1;
  const auto start_of = [&](std::size_t part) {
    return part / parts * crc.page_bytes + crc.page_bytes * (part % parts) / parts;
  };
  std::vector<uLong> sums(crc.pages * parts);
  const auto take_share = [&](std::size_t thread) {
    for (std::size_t i = sums.size() * thread / threads; i < sums.size() * (thread + 1) / threads; ++i)
      sums[i] = crc32_z(0, pointer_to<Bytef>(crc.data) + start_of(i), start_of(i + 1) - start_of(i));
  };
  for_each_in_parallel(threads, take_share, threads);
  for (std::size_t page = 0; page < crc.pages; ++page) {
    uLong sum = sums[page * parts];
    for (std::size_t i = page * parts + 1; i < (page + 1) * parts; ++i)
      sum = crc32_combine(sum, sums[i], static_cast<z_off_t>(start_of(i + 1) - start_of(i)));
    pointer_to<cl_uint>(crc.checksums)[page] = static_cast<cl_uint>(sum);
  }
}

class ZlibBackend : public HostBackend {
 public:
  explicit ZlibBackend(const Settings& settings) : threads_(settings.threads) {}

  [[nodiscard]] std::string version() const override {
    return fmt::format("zlib {}, {} threads", zlibVersion(), threads_);
  }

  std::unique_ptr<Routine> plan_operation(Operation& operation) override {
    return std::make_unique<Call>([&crc = dynamic_cast<const Crc&>(operation), this] { compute(crc, threads_); });
  }

 private:
  unsigned threads_;
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<ZlibBackend>(settings); }

}  // namespace clfft::client::bench
