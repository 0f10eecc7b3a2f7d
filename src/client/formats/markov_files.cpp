#include "formats/markov_files.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <iterator>
#include <numeric>

#include "formats/records.hpp"
#include "system/files.hpp"

namespace clfft::client {
namespace {

std::string model_row_name(std::size_t row, std::size_t states) {
  if (row == 0) return "the starts";
  return fmt::format("the {} of state {}", row <= states ? "transitions" : "emissions", (row - 1) % states);
}

// Typed probabilities, such as 0.33 three times, are scaled. Those that we wrote are left exactly as they are.
bool scaled_to_one(std::span<double> row, const std::string& name, const Lines& place) {
  const double total = std::accumulate(row.begin(), row.end(), 0.0);
  if (std::abs(total - 1) > 0.05) place.fail("{} add up to {:.6g}, and not to 1", name, total);
  if (std::abs(total - 1) < 1e-5) return false;
  for (double& probability : row) probability /= total;
  return true;
}

}  // namespace

MarkovModel<double> read_markov_model(const std::string& path, std::vector<std::string>& notes,
                                      const TableOptions& options) {
  const std::string text = read_text(path);
  Records rows({text, path}, options, 2, notes);
  if (!rows.next() || rows.cells().size() != 2)
    rows.place().fail("a model starts with a line of two numbers, those of its states and its symbols");
  MarkovModel<double> model{rows.whole(0, 1, CLFFT_HMM_MAX_STATES, "the number of states"),
                            rows.whole(1, 1, CLFFT_HMM_MAX_SYMBOLS, "the number of symbols"),
                            {}};
  std::size_t scaled = 0;
  for (std::size_t row = 0; row < model.rows(); ++row) {
    const std::string name = model_row_name(row, model.states);
    const std::size_t length = model.row_start(row + 1) - model.row_start(row);
    if (!rows.next()) rows.place().fail("the file ends where {} should be", name);
    if (rows.cells().size() != length)
      rows.place().fail("{} are {} numbers, and this line has {}", name, length, rows.cells().size());
    for (std::size_t i = 0; i < length; ++i) {
      model.numbers.push_back(rows.finite(i, "a probability"));
      if (model.numbers.back() < 0) rows.place().fail("the probability {} is negative", model.numbers.back());
    }
    scaled += scaled_to_one(model.row(row), name, rows.place()) ? 1 : 0;
  }
  if (rows.next()) rows.place().fail("this line follows the model's last row");
  if (scaled > 0) notes.push_back(fmt::format("{}: {} of its rows were scaled to add up to 1", path, scaled));
  return model;
}

template <class Real>
void write_markov_model(const std::string& path, const MarkovModel<Real>& model) {
  std::string text = fmt::format("{} {}\n", model.states, model.symbols);
  for (std::size_t row = 0; row < model.rows(); ++row)
    fmt::format_to(std::back_inserter(text), "{}\n", fmt::join(model.row(row), " "));
  write_atomically(path, {text});
}

template void write_markov_model(const std::string&, const MarkovModel<float>&);
template void write_markov_model(const std::string&, const MarkovModel<double>&);

ObservationFile read_observations(const std::string& path, std::size_t symbols, std::vector<std::string>& notes,
                                  const TableOptions& options) {
  const std::string text = read_text(path);
  Records rows({text, path}, options, 1, notes);
  ObservationFile file;
  Observations& found = file.observations;
  while (rows.next()) {
    for (std::size_t i = 0; i < rows.cells().size(); ++i)
      found.symbols.push_back(static_cast<cl_uint>(rows.whole(i, 0, symbols - 1, "a symbol of this model")));
    found.offsets.push_back(found.symbols.size());
    file.lines.push_back(rows.place().number());
  }
  if (found.symbols.empty()) rows.place().fail("there are no sequences: lines of symbols, which are numbers from 0");
  if (found.size() > 1 && found.size() == found.symbols.size())
    notes.push_back(fmt::format("{}: each line is a sequence, and each has only one symbol", path));
  return file;
}

void write_paths(const std::string& path, const Observations& observations, std::span<const cl_uint> states) {
  std::string text;
  for (std::size_t i = 0; i < observations.size(); ++i)
    fmt::format_to(std::back_inserter(text), "{}\n",
                   fmt::join(states.subspan(observations.offsets[i], observations[i].size()), " "));
  write_atomically(path, {text});
}

}  // namespace clfft::client
