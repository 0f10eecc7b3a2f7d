// Plain C++ on the host, for the operators that no library offers.
#include "bench/operation.hpp"
#include "bench/workers/call.hpp"
#include "bench/workers/host_backend.hpp"

namespace clfft::client::bench {
namespace {

class LoopsBackend : public HostBackend {
 public:
  explicit LoopsBackend(const Settings& settings) : threads_(settings.threads) {}

  [[nodiscard]] std::string version() const override { return fmt::format("plain C++, {} threads", threads_); }

  std::unique_ptr<Routine> plan_operation(Operation& operation) override {
    return std::make_unique<Call>([&operation, threads = threads_] { operation.run_loops(threads); });
  }

 private:
  unsigned threads_;
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<LoopsBackend>(settings); }

}  // namespace clfft::client::bench
