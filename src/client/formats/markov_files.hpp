#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "formats/table_options.hpp"
#include "problems/markov.hpp"

// The files of hidden Markov models. `notes` gets what the user should know of one that is read.
namespace clfft::client {

// The numbers of states and symbols, and then the model's rows.
[[nodiscard]] MarkovModel<double> read_markov_model(const std::string& path, std::vector<std::string>& notes,
                                                    const TableOptions& options = {});
template <class Real>
void write_markov_model(const std::string& path, const MarkovModel<Real>& model);

struct ObservationFile {
  Observations observations;
  std::vector<std::size_t> lines;  // of each sequence
};

// A sequence on each line, of numbers below `symbols`.
[[nodiscard]] ObservationFile read_observations(const std::string& path, std::size_t symbols,
                                                std::vector<std::string>& notes, const TableOptions& options = {});
// In the same form, with a state in place of each symbol.
void write_paths(const std::string& path, const Observations& observations, std::span<const cl_uint> states);

}  // namespace clfft::client
