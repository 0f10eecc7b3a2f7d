#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "problems/sequences.hpp"

namespace clfft::client {

struct SequenceFile {
  Sequences sequences;
  std::vector<std::string> notes;  // What the user should be warned of.
};

// FASTA, which may be gzipped, or the classic pair NAME.data and NAME.loc by either name or by NAME alone. A residue
// that is not in the alphabet becomes its X.
[[nodiscard]] SequenceFile read_sequences(const std::string& path, std::string_view alphabet);

}  // namespace clfft::client
