#include "bench/operators/elimination.hpp"
#include "bench/operators/probe.hpp"

namespace clfft::client::bench {
namespace {

template <clfftMajor OurMajor>
class Lu : public Elimination {
 public:
  explicit Lu(const Request& request) : Elimination(request, false) {}

  OperatorPlan plan(const Session& session) override {
    column_major = OurMajor == CLFFT_COLUMN_MAJOR;
    first_row = 0;
    auto lu = blank<clfftLu>();
    std::tie(lu.precision, lu.major, lu.rows, lu.columns) = std::tuple(precision(), OurMajor, order, order);
    return {session, clfftCreateLuPlan, lu, buffers_of({matrix, pivots, status})};
  }

  // Of P A = L U. Read as row-major, a column-major decomposition is A P' = L U, with the unit diagonal on U.
  [[nodiscard]] double error() const override {
    std::vector<cl_uint> rows = download<cl_uint>(pivots, order);
    for (cl_uint& row : rows) row -= first_row;
    if (std::ranges::max(rows) >= order) return HUGE_VAL;
    return with_precision([&]<class Real>(Real) {
      const std::vector<Real> lu = download<Real>(matrix, order * order);
      Vector probe = probe_vector(order);
      const Vector actual = times(lu, times(lu, probe, Part::upper, column_major), Part::lower, !column_major);
      for (std::size_t k = order; column_major && k-- > 0;) std::swap(probe[k], probe[rows[k]]);
      Vector expected = times(regular_matrix<Real>(order, true), probe);
      for (std::size_t k = 0; !column_major && k < order; ++k) std::swap(expected[k], expected[rows[k]]);
      return difference(actual, expected);
    });
  }
};

const Registered<Operator> lud_operator({.name = "lud", .operations = one<Lu<CLFFT_ROW_MAJOR>>, .place = 50});
const Registered<Operator> lud_column_operator(
    {.name = "lud-column", .operations = one<Lu<CLFFT_COLUMN_MAJOR>>, .place = 60, .turn = 0});

}  // namespace
}  // namespace clfft::client::bench
