#include <functional>
#include <numeric>
#include <optional>

#include "bench/operation.hpp"
#include "bench/operators/loop_threads.hpp"
#include "references/episodes.hpp"
#include "system/parallel.hpp"

namespace clfft::client::bench {
namespace {

// Episodes of four types among the spikes of 64 neurons. Each library sorts the events by type before it is timed.
class Tdm : public Operation {
 public:
  explicit Tdm(const Request& request) : Operation(request), loop_threads_(request, 2) {
    const Words sizes =
        request.fields.size() > 1 ? split(request.fields[1], 'x') : Words{"1000000", request.on_cpu ? "1000" : "10000"};
    if (sizes.size() != 2 || request.fields.size() > 3)
      throw Error("tdm takes EVENTSxEPISODES and optionally the threads of the loops, as in tdm:100000x500:1");
    events_ = number_in(sizes[0], 1, CLFFT_EPISODES_MAX_EVENTS, "the number of events");
    count_ = number_in(sizes[1], 1, 10'000'000, "the number of episodes");
    name = fmt::format("tdm:{}x{}{}", events_, count_, loop_threads_.suffix());
    peers = {"loops"};
    result_bytes = count_ * sizeof(cl_ulong);
    warms_up = false;
  }

  void set_up(Operands& operands) override {
    counts_ = operands.output(result_bytes);
    search_ = random_spikes(events_, count_);
    episodes_ = operands.input(search_.rows());
    counter_.emplace(search_);
  }

  OperatorPlan plan(const Session& session) override {
    return {session, clfftCreateEpisodesPlan, search_.descriptor(), buffers_of({episodes_, counts_})};
  }

  void run_loops(unsigned threads) const override {
    std::ranges::copy(counter_->counts(loop_threads_.instead_of(threads)), pointer_to<cl_ulong>(counts_));
  }

  // The number of wrong counts.
  [[nodiscard]] double error() const override {
    const std::vector<cl_ulong> found = download<cl_ulong>(counts_, count_), right = counter_->counts(host_threads());
    return std::inner_product(found.begin(), found.end(), right.begin(), 0.0, std::plus{}, std::not_equal_to{});
  }

  [[nodiscard]] std::string rate(double /*seconds*/, const Json& /*facts*/) const override { return ""; }

 private:
  LoopThreads loop_threads_;
  std::size_t events_, count_;
  EpisodeSearch search_;
  std::optional<EpisodeCounter> counter_;
  Array episodes_, counts_;
};

const Registered<Operator> tdm_operator(
    {.name = "tdm", .operations = one<Tdm>, .example = "tdm:100000x500", .place = 180});

}  // namespace
}  // namespace clfft::client::bench
