#include "references/euler.hpp"

#include <algorithm>
#include <array>
#include <barrier>
#include <cmath>
#include <future>
#include <limits>
#include <numbers>

namespace clfft::client {
namespace {

template <class Real>
class FiniteVolumes {
 public:
  using State = std::array<Real, euler_variables>;

  explicit FiniteVolumes(const clfftEuler& euler)
      : euler_(&euler), faces_(euler.faces == 0 ? 4 : euler.faces), step_scales_(euler.cells) {
    const double cfl = euler.cfl == 0 && euler.faces != 0 ? 1 : euler.cfl;
    for (std::size_t cell = 0; cell < euler.cells; ++cell)
      step_scales_[cell] =
          static_cast<Real>(cfl > 0 ? 4 * cfl / surface_of(cell) : 0.5 / std::sqrt(euler.volumes[cell]));
    const double angle = euler.angle / 180 * std::numbers::pi, momentum = 1.4 * euler.mach;
    const std::array far{1.4, momentum * std::cos(angle), momentum * std::sin(angle), 0.0,
                         2.5 + momentum * euler.mach / 2};
    std::ranges::transform(far, far_.begin(), [](double value) { return static_cast<Real>(value); });
  }

  [[nodiscard]] const State& far() const { return far_; }

  [[nodiscard]] State stage(std::size_t cell, const State& start, const std::vector<State>& field, int divisor) const {
    const Real step = step_scales_[cell] / (Gas(start).wave * divisor);
    const Gas own(field[cell]);
    State next = start;
    for (std::size_t face = faces_ * cell; face < faces_ * (cell + 1); ++face) {
      const State out = outflow(own, face, field);
      for (std::size_t v = 0; v < euler_variables; ++v) next[v] -= step * out[v];
    }
    return next;
  }

 private:
  using Vector = std::array<Real, 3>;
  static constexpr auto gamma = static_cast<Real>(1.4);

  static Real dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

  struct Gas {
    explicit Gas(const State& given)
        : u(given),
          velocity{u[1] / u[0], u[2] / u[0], u[3] / u[0]},
          pressure((gamma - 1) * (u[4] - u[0] * dot(velocity, velocity) / 2)),
          wave(std::sqrt(dot(velocity, velocity)) + std::sqrt(gamma * pressure / u[0])) {}

    [[nodiscard]] State flux(const Vector& s) const {
      const Real rate = dot(velocity, s);
      return {u[0] * rate, u[1] * rate + pressure * s[0], u[2] * rate + pressure * s[1], u[3] * rate + pressure * s[2],
              (u[4] + pressure) * rate};
    }

    State u;
    Vector velocity;
    Real pressure, wave;
  };

  [[nodiscard]] double surface_of(std::size_t cell) const {
    double surface = 0;
    for (const double* s = euler_->normals + 3 * faces_ * cell; s < euler_->normals + 3 * faces_ * (cell + 1); s += 3)
      surface += std::sqrt(s[0] * s[0] + s[1] * s[1] + s[2] * s[2]);
    return surface;
  }

  [[nodiscard]] State outflow(const Gas& own, std::size_t face, const std::vector<State>& field) const {
    const double* const normal = euler_->normals + 3 * face;
    const Vector s{static_cast<Real>(normal[0]), static_cast<Real>(normal[1]), static_cast<Real>(normal[2])};
    const cl_int across = euler_->neighbours[face];
    if (across == CLFFT_WALL) return {0, own.pressure * s[0], own.pressure * s[1], own.pressure * s[2], 0};
    const Gas other(across == CLFFT_FAR_FIELD ? far_ : field[across]);
    const Real smoothing = across == CLFFT_FAR_FIELD ? 0 : std::sqrt(dot(s, s)) * (own.wave + other.wave) / 10;
    State out = own.flux(s);
    const State theirs = other.flux(s);
    for (std::size_t v = 0; v < euler_variables; ++v)
      out[v] = (out[v] + theirs[v]) / 2 + smoothing * (own.u[v] - other.u[v]);
    return out;
  }

  const clfftEuler* euler_;
  std::size_t faces_;
  std::vector<Real> step_scales_;
  State far_{};
};

}  // namespace

template <class Real>
std::vector<Real> relax_on_host(const clfftEuler& euler, unsigned threads) {
  const FiniteVolumes<Real> scheme(euler);
  std::vector fields(3, std::vector(euler.cells, scheme.far()));
  std::barrier all_done(threads);
  const auto work = [&](std::size_t thread) {
    for (std::size_t count = 0; count < 3 * euler.iterations; ++count) {
      const int stage = static_cast<int>(count % 3);
      for (std::size_t cell = euler.cells * thread / threads; cell < euler.cells * (thread + 1) / threads; ++cell)
        fields[(stage + 1) % 3][cell] = scheme.stage(cell, fields[0][cell], fields[stage], 4 - stage);
      all_done.arrive_and_wait();
    }
  };
  std::vector<std::future<void>> pool(threads);
  for (std::size_t thread = 0; thread < threads; ++thread) pool[thread] = std::async(std::launch::async, work, thread);
  for (std::future<void>& thread : pool) thread.get();

  std::vector<Real> state;
  for (const auto& cell : fields[0]) state.insert(state.end(), cell.begin(), cell.end());
  return state;
}

template <class Real>
double state_difference(const std::vector<Real>& state, const std::vector<double>& expected) {
  double largest = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const double difference = std::abs(state.at(i) - expected[i]);
    if (std::isnan(difference)) return std::numeric_limits<double>::infinity();
    largest = std::max(largest, difference);
  }
  return largest;
}

template std::vector<float> relax_on_host(const clfftEuler&, unsigned);
template std::vector<double> relax_on_host(const clfftEuler&, unsigned);
template double state_difference(const std::vector<float>&, const std::vector<double>&);
template double state_difference(const std::vector<double>&, const std::vector<double>&);

}  // namespace clfft::client
