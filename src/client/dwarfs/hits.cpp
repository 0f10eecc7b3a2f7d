#include "dwarfs/hits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <sstream>
#include <utility>

#include "command_line/progress.hpp"
#include "plans/plan.hpp"
#include "system/parallel.hpp"
#include "system/terminal.hpp"

namespace clfft::client::dwarfs {
namespace {

// Calls visit(move, length) for each run of a CIGAR.
template <class Visit>
void for_each_run(const std::string& cigar, const Visit& visit) {
  std::istringstream runs(cigar);
  char move = 0;
  for (std::size_t length = 0; runs >> length >> move;) visit(move, length);
}

// An alignment written out, a character for each of its columns.
struct Columns {
  Columns(const Search& search, const Hit& hit) {
    const Scheme& scheme = search.scheme;
    const Sequence query = search.queries[hit.query], subject = search.subjects[hit.subject];
    std::size_t i = hit.place.queryBegin, j = hit.place.subjectBegin;
    const auto mark = [&](cl_uchar a, cl_uchar b) {
      if (a == b) return '|';
      return scheme.score(a, b) > 0 ? '+' : ' ';
    };
    for_each_run(hit.cigar, [&](char move, std::size_t length) {
      (move == 'M' ? pairs : gaps) += move == 'M' ? length : 1;
      while (length-- > 0) {
        marks += move == 'M' ? mark(query[i], subject[j]) : ' ';
        upper += move == 'D' ? '-' : scheme.alphabet[query[i++]];
        lower += move == 'I' ? '-' : scheme.alphabet[subject[j++]];
      }
    });
    identical = static_cast<std::size_t>(std::ranges::count(marks, '|'));
  }

  std::string upper, marks, lower;
  std::size_t pairs = 0, gaps = 0, identical = 0;
};

// The first and the last residue, counted from 1, or zeros for none.
using Extent = std::pair<cl_ulong, cl_ulong>;

Extent extent_of(cl_ulong begin, cl_ulong end) { return begin == end ? Extent() : Extent(begin + 1, end); }

// Along the query as its user gave it.
Extent query_extent(const Search& search, const Hit& hit) {
  const std::size_t length = search.queries[hit.query].size();
  return search.is_minus(hit) ? extent_of(length - hit.place.queryEnd, length - hit.place.queryBegin)
                              : extent_of(hit.place.queryBegin, hit.place.queryEnd);
}

class Row {
 public:
  Row(const Search& search, const Hit& hit, char separator)
      : separator_(separator), text_(table_cell(search.queries.names[hit.query], separator)) {
    add(table_cell(search.subjects.names[hit.subject], separator));
  }

  template <class... Cells>
  void add(const Cells&... cells) {
    ((text_ += fmt::format("{}{}", separator_, cells)), ...);
  }
  [[nodiscard]] std::string line() const { return text_ + '\n'; }

 private:
  char separator_;
  std::string text_;
};

}  // namespace

std::vector<Hit> best_hits(std::size_t query, std::span<const cl_int> scores, std::size_t top) {
  std::vector<std::size_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<std::size_t> best(top == 0 ? order.size() : std::min(top, order.size()));
  std::ranges::partial_sort_copy(
      order, best, [&](std::size_t a, std::size_t b) { return std::pair(scores[b], a) < std::pair(scores[a], b); });
  std::vector<Hit> hits;
  hits.reserve(best.size());
  for (const std::size_t subject : best) hits.push_back({query, subject, scores[subject]});
  return hits;
}

void Search::align(std::span<Hit> hits) const {
  Progress progress("Aligning", hits.size());
  for_each_in_parallel(hits.size(), [&](std::size_t i) {
    Hit& hit = hits[i];
    const Sequence query = queries[hit.query], subject = subjects[hit.subject];
    const clfftSequencePair pair{sizeof pair,  scheme.scoring(), query.data(),
                                 query.size(), subject.data(),   subject.size()};
    std::string cigar(2 * (query.size() + subject.size()) + 1, '\0');
    check(clfftAlignPair(&pair, &hit.place, cigar.size(), cigar.data(), nullptr));
    hit.cigar = cigar.substr(0, cigar.find('\0'));
    progress.advance_to(i);
  });
}

cl_long Search::rescore(const Hit& hit) const {
  std::size_t i = hit.place.queryBegin, j = hit.place.subjectBegin;
  cl_long score = 0;
  for_each_run(hit.cigar, [&](char move, std::size_t length) {
    if (move == 'M') {
      while (length-- > 0) score += scheme.score(queries[hit.query][i++], subjects[hit.subject][j++]);
    } else {
      score -= scheme.open + static_cast<cl_long>(length - 1) * scheme.extend;
      (move == 'I' ? i : j) += length;
    }
  });
  return score;
}

std::string Search::table(std::span<const Hit> hits, bool aligned, char separator) const {
  std::string text =
      fmt::format("query subject score{}{}\n", aligned ? " query_start query_end subject_start subject_end cigar" : "",
                  molecule == Molecule::dna ? " strand" : "");
  std::ranges::replace(text, ' ', separator);
  for (const Hit& hit : hits) {
    Row row(*this, hit, separator);
    row.add(points(hit.score));
    const Extent query = query_extent(*this, hit), subject = extent_of(hit.place.subjectBegin, hit.place.subjectEnd);
    if (aligned) row.add(query.first, query.second, subject.first, subject.second, hit.cigar.empty() ? "*" : hit.cigar);
    if (molecule == Molecule::dna) row.add(is_minus(hit) ? "minus" : "plus");
    text += row.line();
  }
  return text;
}

std::string Search::blast_table(std::span<const Hit> hits, char separator) const {
  std::string text;
  for (const Hit& hit : hits) {
    if (hit.cigar.empty()) continue;
    const Columns columns(*this, hit);
    const std::size_t length = columns.marks.size();
    const Extent query = query_extent(*this, hit);
    Extent subject = extent_of(hit.place.subjectBegin, hit.place.subjectEnd);
    if (is_minus(hit)) std::swap(subject.first, subject.second);
    Row row(*this, hit, separator);
    row.add(fmt::format("{:.3f}", 100 * static_cast<double>(columns.identical) / static_cast<double>(length)), length,
            columns.pairs - columns.identical, columns.gaps, query.first, query.second, subject.first, subject.second);
    if (statistics) {
      const double bits = (statistics->lambda * points(hit.score) - std::log(statistics->k)) / std::numbers::ln2;
      const double cells =
          static_cast<double>(queries[hit.query].size()) * static_cast<double>(subjects.residues.size());
      row.add(fmt::format("{:.3g}", cells * std::exp2(-bits)), fmt::format("{:.1f}", bits));
    } else {
      row.add("nan", points(hit.score));
    }
    text += row.line();
  }
  return text;
}

std::string Search::picture(const Hit& hit) const {
  const Columns columns(*this, hit);
  std::string text =
      fmt::format("{}{} against {}: score {}, {} of {} identical\n", terminal_text(queries.names[hit.query]),
                  is_minus(hit) ? " (minus strand)" : "", terminal_text(subjects.names[hit.subject]), points(hit.score),
                  columns.identical, columns.marks.size());
  // On the minus strand, positions count down from `mirror`.
  const auto line = [](const char* label, const std::string& part, std::size_t& position, std::size_t mirror) {
    const auto shown = [&](std::size_t place) { return mirror == 0 ? place : mirror - place; };
    const std::size_t before = position;
    position += part.size() - static_cast<std::size_t>(std::ranges::count(part, '-'));
    return fmt::format("{:<8}{:>10} {} {}\n", label, shown(std::min(before + 1, position)), part, shown(position));
  };
  constexpr std::size_t width = 60;
  const std::size_t mirror = is_minus(hit) ? queries[hit.query].size() + 1 : 0;
  std::size_t i = hit.place.queryBegin, j = hit.place.subjectBegin;
  for (std::size_t at = 0; at < columns.marks.size(); at += width) {
    text += fmt::format("\n{}", line("Query", columns.upper.substr(at, width), i, mirror));
    text += fmt::format("{:19}{}\n", "", columns.marks.substr(at, width));
    text += line("Subject", columns.lower.substr(at, width), j, 0);
  }
  return text;
}

}  // namespace clfft::client::dwarfs
