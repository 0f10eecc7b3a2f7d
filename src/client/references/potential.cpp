#include "references/potential.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "system/parallel.hpp"

namespace clfft::client {
namespace {

// The letters are those of docs/operators/gem.md.
template <class Real>
class Solvent {
 public:
  explicit Solvent(const clfftPotential& given)
      : inside_(given.inside),
        outside_(given.outside),
        h_(given.projection),
        k_(0.316 * std::sqrt(given.salinity)),
        b_(a * (1 - inside_ / outside_)),
        g_(1 / (outside_ + a * inside_)),
        r_(given.moleculeSize + given.projection),
        t_(given.moleculeSize + 2),
        on_surface_(1 / inside_ - (1 / inside_ - 1 / outside_) / (1 + a * inside_ / outside_)),
        far_(h_ > 0 ? b_ * std::exp(-k_ * (r_ - t_)) / (r_ * (1 + k_ * t_)) : 0) {}

  // Calls `add` with each atom's term, and with a bound on the parts that make it.
  template <class Stored, class Add>
  void for_each_term(std::span<const Stored> atoms, const Stored* vertex, const Add& add) const {
    const auto above = [&](Real height) {
      return std::array<Real, 3>{vertex[0] + height * vertex[3], vertex[1] + height * vertex[4],
                                 vertex[2] + height * vertex[5]};
    };
    const std::array probe = above(h_), edge = above(2);
    const Real reach = std::hypot(probe[0], probe[1], probe[2]);
    for (std::size_t i = 0; i < atoms.size(); i += 4) {
      const auto distance = [&](const std::array<Real, 3>& point) {
        const Real x = point[0] - atoms[i], y = point[1] - atoms[i + 1], z = point[2] - atoms[i + 2];
        return std::sqrt(x * x + y * y + z * z);
      };
      const Real d = distance(probe), charge = 332 * static_cast<Real>(atoms[i + 3]);
      add(charge * f(d, k_ > 0 ? distance(edge) : 1), [&] {
        return std::abs(charge) * g_ * ((1 + a) * (1 / d + k_) * (1 + reach / d) + (h_ > 0 ? std::abs(b_) / r_ : 0));
      });
    }
  }

 private:
  static constexpr Real a = 0.571412;

  [[nodiscard]] Real f(Real d, Real e) const {
    if (h_ > 2) return g_ * ((1 + a) * std::exp(-k_ * (d - e)) / (d * (1 + k_ * e)) - far_);
    const Real s = k_ > 0 ? (1 + a) / e * (1 / (1 + k_ * e) - 1) + b_ / t_ * (1 - 1 / (1 + k_ * t_)) : 0;
    return h_ > 0 ? g_ * ((1 + a) / d - b_ / r_ + s) : on_surface_ / d + g_ * s;
  }

  Real inside_, outside_, h_, k_, b_, g_, r_, t_, on_surface_, far_;
};

}  // namespace

template <class Real>
void PotentialSum<Real>::compute(std::span<Real> potentials, unsigned threads) const {
  const Solvent<Real> solvent(settings);
  const auto sum_at = [&](std::size_t vertex) {
    double sum = 0;
    solvent.for_each_term(atoms, &vertices[6 * vertex], [&](Real term, const auto& /*bound*/) { sum += term; });
    potentials[vertex] = static_cast<Real>(sum);
  };
  for_each_in_parallel(potentials.size(), sum_at, threads);
}

template <class Real>
double PotentialSum<Real>::error_of(std::span<const Real> potentials, std::size_t samples) const {
  if (std::ranges::any_of(potentials, [](Real x) { return std::isnan(x); })) return std::nan("");
  // The formula cancels digits, which a check of doubles cannot spare.
  using Wider = std::conditional_t<std::is_same_v<Real, float>, double, long double>;
  const Solvent<Wider> solvent(settings);
  std::vector<double> errors(std::min(samples, potentials.size()));
  for_each_in_parallel(errors.size(), [&](std::size_t sample) {
    const std::size_t vertex = sample * potentials.size() / errors.size();
    Wider sum = 0, magnitude = std::numeric_limits<double>::min();
    solvent.for_each_term(atoms, &vertices[6 * vertex], [&](Wider term, const auto& bound) {
      sum += term;
      magnitude += bound();
    });
    const auto error = static_cast<double>(std::abs(potentials[vertex] - sum) / magnitude);
    errors[sample] = std::isnan(error) ? std::numeric_limits<double>::infinity() : error;
  });
  return std::ranges::max(errors);
}

template struct PotentialSum<float>;
template struct PotentialSum<double>;

}  // namespace clfft::client
