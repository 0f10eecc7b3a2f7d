// Boost.Graph's search, on the host.
#include "bench/workers/call.hpp"
#include "bench/workers/host_backend.hpp"
#include "references/boost_search.hpp"

namespace clfft::client::bench {
namespace {

class BoostBackend : public HostBackend {
 public:
  [[nodiscard]] std::string version() const override { return BoostSearch::description(); }

  std::unique_ptr<Routine> plan_operation(const Operation& /*operation*/, const Operands& operands) override {
    return std::make_unique<Call>([operands, search = BoostSearch(*operands.pattern)] {
      search.run(*pointer_to<std::uint32_t>(operands.a), pointer_to<std::int32_t>(operands.result),
                 pointer_to<std::int32_t>(operands.pivots));
    });
  }
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& /*settings*/) { return std::make_unique<BoostBackend>(); }

}  // namespace clfft::client::bench
