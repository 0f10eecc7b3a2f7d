#include "references/baum_welch.hpp"

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <mutex>
#include <numeric>

#include "system/parallel.hpp"

namespace clfft::client {
namespace {

constexpr double impossible_score = -std::numeric_limits<double>::infinity();

// A number from 0 up with a double's digits, and a range that no sequence exhausts.
class Boundless {
 public:
  Boundless(double value = 0, std::int64_t exponent = 0) {  // NOLINT(google-explicit-constructor)
    int shift = 0;
    fraction_ = std::frexp(value, &shift);
    exponent_ = value == 0 ? std::numeric_limits<std::int64_t>::min() / 4 : exponent + shift;
  }

  explicit operator double() const { return over_two_to(0); }
  bool operator==(const Boundless&) const = default;
  friend double log(Boundless x) { return std::log(x.fraction_) + static_cast<double>(x.exponent_) * std::log(2.0); }
  friend Boundless operator*(Boundless a, Boundless b) {
    return {a.fraction_ * b.fraction_, a.exponent_ + b.exponent_};
  }
  friend Boundless operator/(Boundless a, Boundless b) {
    return {a.fraction_ / b.fraction_, a.exponent_ - b.exponent_};
  }
  Boundless& operator*=(Boundless other) { return *this = *this * other; }
  Boundless& operator+=(Boundless other) {
    if (other.fraction_ == 0) return *this;
    const std::int64_t top = std::max(exponent_, other.exponent_);
    return *this = {over_two_to(top) + other.over_two_to(top), top};
  }

 private:
  [[nodiscard]] double over_two_to(std::int64_t exponent) const {
    return std::ldexp(fraction_, static_cast<int>(std::max<std::int64_t>(exponent_ - exponent, -2000)));
  }

  double fraction_;
  std::int64_t exponent_;
};

template <class Real>
void add_multiple(Real* to, Real factor, const Real* from, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) to[i] += factor * from[i];
}

// One thread's expected counts. Each inner loop runs along memory, so that a compiler can vectorise it.
template <class Real>
class Expectation {
 public:
  explicit Expectation(const MarkovModel<Real>& model)
      : counts{model.states, model.symbols, std::vector<double>(model.numbers.size())},
        n_(model.states),
        starts_(model.row(0).data()),
        transitions_(model.row(1).data()),
        arrivals_(n_ * n_),
        emissions_(model.symbols * n_),
        pairs_(n_ * n_),
        beta_(n_),
        weighted_(n_) {
    for (std::size_t i = 0; i < n_; ++i) {
      for (std::size_t j = 0; j < n_; ++j) arrivals_[j * n_ + i] = transitions_[i * n_ + j];
      for (std::size_t symbol = 0; symbol < model.symbols; ++symbol)
        emissions_[symbol * n_ + i] = model.row(1 + n_ + i)[symbol];
    }
  }

  // Gives its log-likelihood.
  double add(std::span<const cl_uint> sequence) {
    const double score = forward(sequence);
    if (score != impossible_score) backward(sequence);
    return score;
  }

  MarkovModel<double> counts;

 private:
  double forward(std::span<const cl_uint> sequence) {
    alphas_.assign(sequence.size() * n_, 0);
    scales_.resize(sequence.size());
    std::copy_n(starts_, n_, alphas_.begin());
    long double score = 0;
    for (std::size_t t = 0; t < sequence.size(); ++t) {
      Real* const alpha = &alphas_[t * n_];
      for (std::size_t i = 0; t > 0 && i < n_; ++i)
        add_multiple(alpha, alphas_[(t - 1) * n_ + i], &transitions_[i * n_], n_);
      Real total = 0;
      for (std::size_t j = 0; j < n_; ++j) total += alpha[j] *= emissions_[sequence[t] * n_ + j];
      if (total == 0) return impossible_score;
      const Real scale = scales_[t] = 1 / total;
      for (std::size_t j = 0; j < n_; ++j) alpha[j] *= scale;
      using std::log;
      score += log(total);
    }
    return static_cast<double>(score);
  }

  void backward(std::span<const cl_uint> sequence) {
    constexpr std::size_t short_sum = 1024;
    std::ranges::fill(beta_, 1);
    double* const emitted = counts.row(1 + n_).data();
    for (std::size_t t = sequence.size() - 1;; --t) {
      const Real* const alpha = &alphas_[t * n_];
      for (std::size_t j = 0; j < n_; ++j)
        emitted[j * counts.symbols + sequence[t]] += static_cast<double>(alpha[j] * beta_[j]);
      if (t % short_sum == 0) take_pairs();
      if (t == 0) break;
      for (std::size_t j = 0; j < n_; ++j)
        weighted_[j] = alpha[j] != 0 ? emissions_[sequence[t] * n_ + j] * scales_[t] * beta_[j] : 0;
      std::ranges::fill(beta_, 0);
      for (std::size_t i = 0; i < n_; ++i) {
        add_multiple(&pairs_[i * n_], alphas_[(t - 1) * n_ + i], weighted_.data(), n_);
        add_multiple(beta_.data(), weighted_[i], &arrivals_[i * n_], n_);
      }
    }
    for (std::size_t j = 0; j < n_; ++j) counts.numbers[j] += static_cast<double>(alphas_[j] * beta_[j]);
  }

  void take_pairs() {
    for (std::size_t i = 0; i < n_ * n_; ++i)
      counts.numbers[n_ + i] += static_cast<double>(pairs_[i] * transitions_[i]);
    std::ranges::fill(pairs_, 0);
  }

  std::size_t n_;
  const Real *starts_, *transitions_;
  std::vector<Real> arrivals_, emissions_, pairs_, beta_, weighted_, alphas_, scales_;
};

struct Tally {
  std::vector<double> scores;
  MarkovModel<double> counts;
  bool left_range = false;  // Some number did, as the processor's flags tell.
};

template <class Real>
Tally tally_of(const MarkovModel<Real>& model, const Observations& observations, unsigned threads) {
  Tally all{std::vector<double>(observations.size()),
            {model.states, model.symbols, std::vector<double>(model.numbers.size())}};
  std::atomic<std::size_t> next = 0;
  std::mutex adding;
  const auto take_sequences = [&](std::size_t /*thread*/) {
    std::feclearexcept(FE_ALL_EXCEPT);
    Expectation<Real> own(model);
    for (std::size_t i = next++; i < observations.size(); i = next++) all.scores[i] = own.add(observations[i]);
    const std::scoped_lock lock(adding);
    if (std::fetestexcept(FE_UNDERFLOW | FE_OVERFLOW) != 0) all.left_range = true;
    add_multiple(all.counts.numbers.data(), 1.0, own.counts.numbers.data(), model.numbers.size());
  };
  for_each_in_parallel(std::min<std::size_t>(threads, observations.size()), take_sequences, threads);
  return all;
}

template <class Real>
void set_from_counts(MarkovModel<Real>& model, const MarkovModel<double>& counts, double least_count) {
  for (std::size_t i = 0; i < model.rows(); ++i) {
    const std::span<const double> row = counts.row(i);
    const double total = std::accumulate(row.begin(), row.end(), 0.0);
    if (total >= least_count)
      std::ranges::transform(row, model.row(i).begin(), [&](double count) { return static_cast<Real>(count / total); });
  }
}

MarkovModel<double> logarithms_of(MarkovModel<double> model) {
  for (double& number : model.numbers) number = std::log(number);
  return model;
}

}  // namespace

template <class Real>
std::vector<double> improve_on_host(MarkovModel<Real>& model, const Observations& observations, unsigned threads) {
  const Tally tally = tally_of(model, observations, threads);
  set_from_counts(model, tally.counts, least_count_of<Real>);
  return tally.scores;
}

template std::vector<double> improve_on_host(MarkovModel<float>&, const Observations&, unsigned);
template std::vector<double> improve_on_host(MarkovModel<double>&, const Observations&, unsigned);

std::vector<double> improve_without_underflow(MarkovModel<double>& model, const Observations& observations,
                                              double least_count) {
  Tally tally = tally_of(model, observations, host_threads());
  if (tally.left_range) tally = tally_of(model.as<Boundless>(), observations, host_threads());
  set_from_counts(model, tally.counts, least_count);
  return tally.scores;
}

double model_difference(const MarkovModel<double>& found, const MarkovModel<double>& expected) {
  double worst = 0;
  for (std::size_t i = 0; i < expected.numbers.size(); ++i) {
    const double difference = std::abs(found.numbers[i] - expected.numbers[i]);
    if (std::isnan(difference) || difference > worst) worst = difference;
  }
  return worst;
}

std::vector<double> best_path_scores(const MarkovModel<double>& model, const Observations& observations) {
  const MarkovModel<double> logs = logarithms_of(model);
  const std::size_t n = model.states;
  std::vector<double> scores(observations.size());
  for_each_in_parallel(scores.size(), [&](std::size_t sequence) {
    // The scores of the states are kept near 0, where they are precise.
    std::vector<double> arriving(logs.row(0).begin(), logs.row(0).end()), best(n);
    long double score = 0;
    for (const cl_uint symbol : observations[sequence]) {
      for (std::size_t j = 0; j < n; ++j) best[j] = arriving[j] + logs.row(1 + n + j)[symbol];
      const double top = std::ranges::max(best);
      score += top;
      if (top == impossible_score) break;
      std::ranges::fill(arriving, impossible_score);
      for (std::size_t i = 0; i < n; ++i)
        for (std::size_t j = 0; j < n; ++j)
          arriving[j] = std::max(arriving[j], best[i] - top + logs.numbers[(1 + i) * n + j]);
    }
    scores[sequence] = static_cast<double>(score);
  });
  return scores;
}

std::vector<double> path_scores(const MarkovModel<double>& model, const Observations& observations,
                                std::span<const cl_uint> paths) {
  const MarkovModel<double> logs = logarithms_of(model);
  std::vector<double> scores;
  for (std::size_t sequence = 0; sequence < observations.size(); ++sequence) {
    long double score = 0;
    for (std::size_t t = observations.offsets[sequence], row = 0; t < observations.offsets[sequence + 1]; ++t) {
      if (paths[t] >= model.states) {
        score = std::nan("");
        break;
      }
      score += logs.row(row)[paths[t]] + logs.row(1 + model.states + paths[t])[observations.symbols[t]];
      row = 1 + paths[t];
    }
    scores.push_back(static_cast<double>(score));
  }
  return scores;
}

double score_difference(std::span<const double> found, std::span<const double> expected,
                        const Observations& observations) {
  double worst = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (found[i] == expected[i]) continue;
    const double difference =
        std::abs(found[i] - expected[i]) / (static_cast<double>(observations[i].size()) + std::abs(expected[i]));
    if (std::isnan(difference) || difference > worst) worst = difference;
  }
  return worst;
}

}  // namespace clfft::client
