#include "bench/operators/elimination.hpp"
#include "bench/operators/probe.hpp"

namespace clfft::client::bench {
namespace {

class Inverse : public Elimination {
 public:
  explicit Inverse(const Request& request) : Elimination(request, true) {}

  OperatorPlan plan(const Session& session) override {
    auto inverse = blank<clfftInverse>();
    std::tie(inverse.precision, inverse.order) = std::tuple(precision(), order);
    return {session, clfftCreateInversePlan, inverse, buffers_of({matrix, pivots, status})};
  }

  // Of A X = I.
  [[nodiscard]] double error() const override {
    return with_precision([&]<class Real>(Real) {
      const Vector probe = probe_vector(order);
      const Vector solution = times(download<Real>(matrix, order * order), probe);
      return difference(times(regular_matrix<Real>(order, true), solution), probe);
    });
  }
};

const Registered<Operator> inverse_operator({.name = "inverse", .operations = one<Inverse>, .place = 70});

}  // namespace
}  // namespace clfft::client::bench
