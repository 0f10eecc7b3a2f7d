#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "bench/comparison.hpp"

namespace clfft::client::bench {

// The report for people, on standard output. A row appears as soon as its comparison ends, and so shows the progress.
struct Table {
  std::vector<std::string> peers;
  std::vector<std::string> forms;
  bool explain = false;
  std::size_t name_width = 27;  // Of the first column.

  void make_room_for(const std::vector<Comparison>& comparisons);
  void print_heading() const;
  void print_row(const Comparison& comparison, std::size_t number, std::size_t total) const;
  void print_summary(const Json& summary) const;
  void print_feature(const Comparison& comparison) const;
  void print_operation(const Comparison& comparison) const;

 private:
  void print_notes(const Comparison& comparison) const;
  [[nodiscard]] std::string ratio_heading() const;
};

}  // namespace clfft::client::bench
