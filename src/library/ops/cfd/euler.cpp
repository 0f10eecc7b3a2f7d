#include <cmath>
#include <numbers>

#include "ops/cfd/solver.hpp"
#include "ops/matrix.hpp"

namespace clfft::ops::cfd {
namespace {

double from_zero_up(double value, const char* what) {
  if (value < 0 || !std::isfinite(value))
    throw Error(CLFFT_INVALID_ARG_VALUE, "{} is {}, and must be a finite number from 0 up", what, value);
  return value;
}

double radians_of(double degrees) {
  if (!std::isfinite(degrees)) throw Error(CLFFT_INVALID_ARG_VALUE, "the angle is {}, and must be finite", degrees);
  return degrees / 180 * std::numbers::pi;
}

// 0 stands for the classic step, which descriptors from before there were other cells than tetrahedra expect.
double cfl_of(const clfftEuler& euler) {
  return euler.cfl == 0 && euler.faces != 0 ? 1 : from_zero_up(euler.cfl, "the Courant number");
}

class Euler : public Operator {
 public:
  Euler(const clfftEuler& euler, const ArrayReader& reader)
      : iterations_(size_or_one(euler.iterations, "the number of iterations")),
        flow_{.precision = precision_of(euler.precision),
              .mesh = Mesh(euler, cfl_of(euler), precision_of(euler.precision), reader),
              .mach = from_zero_up(euler.mach, "the Mach number"),
              .radians = radians_of(euler.angle),
              .tolerance = from_zero_up(euler.tolerance, "the tolerance"),
              .given_state = euler.givenState != 0} {}

  [[nodiscard]] const char* name() const override { return "cfd"; }
  [[nodiscard]] bool needs_double() const override { return flow_.precision == Precision::f64; }
  [[nodiscard]] Count step_count() const override { return iterations_; }

  [[nodiscard]] std::vector<Need> needs() const override {
    const Count bytes = scalar_bytes(flow_.precision);
    return {{"the buffer of the state", 5 * flow_.mesh.cells(), bytes, Need::Use::plain, true},
            {"the buffer of the status", 2, sizeof(std::int32_t), Need::Use::plain, true},
            {"the buffer of the history", iterations_, bytes, Need::Use::optional}};
  }

  [[nodiscard]] std::unique_ptr<Baked> bake(const Target& target) const override { return bake_solver(flow_, target); }

 private:
  Count iterations_;
  Flow flow_;
};

}  // namespace
}  // namespace clfft::ops::cfd

namespace clfft::ops {

template <>
OperatorPointer operator_of(const clfftEuler& given, const ArrayReader& reader) {
  return std::make_shared<cfd::Euler>(given, reader);
}

}  // namespace clfft::ops
