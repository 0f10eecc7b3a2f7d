#pragma once

#include <span>
#include <vector>

#include "problems/markov.hpp"

// Hidden Markov models by the textbook's loops. Threads share the sequences.
namespace clfft::client {

// One iteration of Baum-Welch, in place. Gives each sequence's log-likelihood before it. These are the loops to time:
// they lose a state that underflows.
template <class Real>
std::vector<double> improve_on_host(MarkovModel<Real>& model, const Observations& observations, unsigned threads);

// A plan leaves a row of the model as it is if the row's expected counts add up to less.
template <class Real>
inline constexpr double least_count_of = sizeof(Real) == sizeof(float) ? 1e-27 : 1e-280;

// The same iteration with no state lost, to check a plan by.
std::vector<double> improve_without_underflow(MarkovModel<double>& model, const Observations& observations,
                                              double least_count);

// The largest difference of two probabilities, or a NaN.
[[nodiscard]] double model_difference(const MarkovModel<double>& found, const MarkovModel<double>& expected);

// Logarithms of the joint probability of each sequence and a path: the best one, or the one given.
[[nodiscard]] std::vector<double> best_path_scores(const MarkovModel<double>& model, const Observations& observations);
[[nodiscard]] std::vector<double> path_scores(const MarkovModel<double>& model, const Observations& observations,
                                              std::span<const cl_uint> paths);

// The largest difference of two scores, over the sequence's length plus the score's magnitude, or a NaN.
[[nodiscard]] double score_difference(std::span<const double> found, std::span<const double> expected,
                                      const Observations& observations);

}  // namespace clfft::client
