// Boost.Graph's search, on the host.
#include "bench/operators/bfs.hpp"
#include "bench/workers/call.hpp"
#include "bench/workers/host_backend.hpp"
#include "references/boost_search.hpp"

namespace clfft::client::bench {
namespace {

class BoostBackend : public HostBackend {
 public:
  [[nodiscard]] std::string version() const override { return BoostSearch::description(); }

  std::unique_ptr<Routine> plan_operation(Operation& operation) override {
    const auto& bfs = dynamic_cast<const Bfs&>(operation);
    return std::make_unique<Call>([&bfs, search = BoostSearch(bfs.graph)] {
      search.run(*pointer_to<std::uint32_t>(bfs.source), pointer_to<std::int32_t>(bfs.levels),
                 pointer_to<std::int32_t>(bfs.parents));
    });
  }
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& /*settings*/) { return std::make_unique<BoostBackend>(); }

}  // namespace clfft::client::bench
