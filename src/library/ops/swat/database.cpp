#include "ops/swat/database.hpp"

#include <algorithm>

#include "ops/matrix.hpp"

namespace clfft::ops::swat {

Database::Database(const clfftSwat& given, const Scoring& scoring, const ArrayReader& reader) : starts{0} {
  const auto count = static_cast<std::size_t>(size_of(given.subjectCount, "the number of subjects"));
  const auto offsets = reader.array_at(given.offsets, count + 1, "the offsets");
  for (std::size_t i = 0; i < count; ++i) {
    if (offsets[i + 1] < offsets[i] || offsets[i + 1] - offsets[i] > most_residues)
      throw Error(CLFFT_INVALID_ARG_VALUE, "subject {} runs from offset {} to {}, and must have 0 to {} residues", i,
                  offsets[i], offsets[i + 1], most_residues);
    starts.push_back(static_cast<Count>(offsets[i + 1] - offsets[0]));
    longest = std::max(longest, length(size() - 1));
  }
  if (longest == 0) return;

  const Residues all = reader.array_at(given.residues, offsets.back(), "the residues").subspan(offsets[0]);
  if (const Count stray = scoring.first_stray(all); stray < std::ssize(all)) {
    const Count subject = std::ranges::upper_bound(starts, stray) - starts.begin() - 1;
    throw Error(CLFFT_INVALID_ARG_VALUE, "residue {} of subject {} is {}, and the scoring has {} letters",
                stray - starts[subject], subject, all[stray], scoring.letters);
  }
  residues.assign(all.begin(), all.end());
}

Bundles::Bundles(const Database& database, std::vector<std::int32_t> subjects, Count width, std::uint8_t padding) {
  std::ranges::sort(subjects, {}, [&](std::int32_t subject) { return std::pair(-database.length(subject), subject); });
  for (Count first = 0; first < std::ssize(subjects); first += width)
    first_steps.push_back(first_steps.back() +
                          std::max<Count>(1, ceil_div(database.length(subjects[first]), step_residues)));

  residues.assign(first_steps.back() * width * step_residues, padding);
  members.assign(size() * width, {{-1, 0}});
  for (Count place = 0; place < std::ssize(subjects); ++place) {
    const Count bundle = place / width, columns = steps(bundle) * step_residues;
    const Count lead = columns - database.length(subjects[place]);
    members[place] = {{subjects[place], static_cast<std::int32_t>(lead)}};
    const std::uint8_t* from = database.residues.data() + database.starts[subjects[place]];
    std::uint8_t* const to = &residues[(first_steps[bundle] * width + place % width) * step_residues];
    for (Count column = lead; column < columns; ++column)
      to[column / step_residues * width * step_residues + column % step_residues] = *from++;
  }
}

}  // namespace clfft::ops::swat
