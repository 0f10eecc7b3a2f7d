#include "bench/operation.hpp"
#include "references/queens.hpp"

namespace clfft::client::bench {
namespace {

class Queens : public Operation {
 public:
  explicit Queens(const Request& request) : Operation(request) {
    if (request.fields.size() > 2) throw Error("nqueens takes only the side of the board, as in nqueens:16");
    order_ = number_in(request.field(1, request.on_cpu ? 15 : 19), 1, CLFFT_QUEENS_MAX_ORDER, "the side");
    name = fmt::format("nqueens:{}", order_);
    peers = {"loops"};
    result_bytes = 3 * sizeof(cl_ulong);
    warms_up = false;
  }

  void set_up(Operands& operands) override { counts_ = operands.output(result_bytes); }

  OperatorPlan plan(const Session& session) override {
    return {session, clfftCreateQueensPlan, clfftQueens{sizeof(clfftQueens), order_}, buffers_of({counts_})};
  }

  void run_loops(unsigned threads) const override {
    *pointer_to<cl_ulong>(counts_) = backtrack_queens(order_, threads);
  }

  [[nodiscard]] double error() const override {
    return download<cl_ulong>(counts_, 1)[0] == published_queens(order_).total ? 0 : 1;
  }

  [[nodiscard]] std::string rate(double /*seconds*/, const Json& /*facts*/) const override { return ""; }

 private:
  std::size_t order_;
  Array counts_;
};

const Registered<Operator> nqueens_operator(
    {.name = "nqueens", .operations = one<Queens>, .example = "nqueens:16", .place = 110});

}  // namespace
}  // namespace clfft::client::bench
