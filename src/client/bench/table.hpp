#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "bench/contest.hpp"

namespace clfft::client::bench {

// The report for people, on standard output. A row appears as soon as its contest ends, and so shows the progress.
struct Table {
  std::vector<std::string> peers;
  std::vector<std::string> forms;
  bool explain = false;

  void print_heading() const;
  void print_row(const Contest& contest, std::size_t number, std::size_t total) const;
  void print_summary(const Json& summary) const;
  void print_feature(const Contest& contest) const;
  void print_operation(const Contest& contest) const;

 private:
  void print_notes(const Contest& contest) const;
  [[nodiscard]] std::string ratio_heading() const;
};

}  // namespace clfft::client::bench
