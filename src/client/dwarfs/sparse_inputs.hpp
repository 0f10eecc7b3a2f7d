#pragma once

#include "dwarfs/job.hpp"
#include "formats/sparse_files.hpp"
#include "system/error.hpp"

// What the commands on sparse matrices and graphs share.
namespace clfft::client::dwarfs {

// Of the square grid that --size generates.
[[nodiscard]] inline std::size_t grid_side(const Job& job) {
  constexpr std::size_t most = 8192;
  const std::size_t side = positive_count(job.flags(), "size");
  if (side > most) throw Error("--size is the side of a grid here, and at most {}", most);
  return side;
}

template <class Read>
[[nodiscard]] auto read_with_notes(Job& job, const Read& read) {
  auto file = with_progress("Reading", read);
  for (const std::string& note : file.notes) job.report().warn(note);
  return file;
}

}  // namespace clfft::client::dwarfs
