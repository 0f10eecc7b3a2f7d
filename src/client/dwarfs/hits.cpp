#include "dwarfs/hits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <sstream>

#include "command_line/progress.hpp"
#include "plans/plan.hpp"
#include "system/parallel.hpp"

namespace clfft::client::dwarfs {
namespace {

// Calls visit(move, length) for each run of a CIGAR.
template <class Visit>
void for_each_run(const std::string& cigar, const Visit& visit) {
  std::istringstream runs(cigar);
  char move = 0;
  for (std::size_t length = 0; runs >> length >> move;) visit(move, length);
}

// Nothing in it can end a field or a line, or steer a terminal.
std::string printable(std::string_view name) {
  std::string text;
  for (const char letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    text += byte < ' ' || byte == 0x7f ? fmt::format("\\x{:02x}", byte) : std::string(1, letter);
  }
  return text;
}

// Nor is it taken for a formula, or for the start of a quoted field.
std::string field(std::string_view name) {
  return fmt::format("{}{}", name.find_first_of("=+-@\"") == 0 ? "'" : "", printable(name));
}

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

std::string Search::table(std::span<const Hit> hits, bool aligned) const {
  std::string text = "query\tsubject\tscore";
  text += aligned ? "\tquery_start\tquery_end\tsubject_start\tsubject_end\tcigar\n" : "\n";
  const auto span = [](cl_ulong begin, cl_ulong end) {
    return begin == end ? "0\t0" : fmt::format("{}\t{}", begin + 1, end);
  };
  for (const Hit& hit : hits) {
    text += fmt::format("{}\t{}\t{}", field(queries.names[hit.query]), field(subjects.names[hit.subject]),
                        points(hit.score));
    if (aligned) {
      text += fmt::format("\t{}\t{}\t{}", span(hit.place.queryBegin, hit.place.queryEnd),
                          span(hit.place.subjectBegin, hit.place.subjectEnd), hit.cigar.empty() ? "*" : hit.cigar);
    }
    text += '\n';
  }
  return text;
}

std::string Search::picture(const Hit& hit) const {
  std::string upper, marks, lower;
  std::size_t i = hit.place.queryBegin, j = hit.place.subjectBegin;
  const auto mark = [&](cl_uchar a, cl_uchar b) {
    if (a == b) return '|';
    return scheme.score(a, b) > 0 ? '+' : ' ';
  };
  for_each_run(hit.cigar, [&](char move, std::size_t length) {
    while (length-- > 0) {
      marks += move == 'M' ? mark(queries[hit.query][i], subjects[hit.subject][j]) : ' ';
      upper += move == 'D' ? '-' : scheme.alphabet[queries[hit.query][i++]];
      lower += move == 'I' ? '-' : scheme.alphabet[subjects[hit.subject][j++]];
    }
  });

  std::string text = fmt::format("{} against {}: score {}, {} of {} identical\n", printable(queries.names[hit.query]),
                                 printable(subjects.names[hit.subject]), points(hit.score),
                                 std::ranges::count(marks, '|'), marks.size());
  const auto line = [](const char* label, const std::string& part, std::size_t& position) {
    const std::size_t before = position;
    position += part.size() - static_cast<std::size_t>(std::ranges::count(part, '-'));
    return fmt::format("{:<8}{:>10} {} {}\n", label, std::min(before + 1, position), part, position);
  };
  constexpr std::size_t width = 60;
  i = hit.place.queryBegin;
  j = hit.place.subjectBegin;
  for (std::size_t at = 0; at < marks.size(); at += width) {
    text += fmt::format("\n{}", line("Query", upper.substr(at, width), i));
    text += fmt::format("{:19}{}\n", "", marks.substr(at, width)) + line("Subject", lower.substr(at, width), j);
  }
  return text;
}

}  // namespace clfft::client::dwarfs
