#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "problems/sequences.hpp"

namespace clfft::client {

struct SequenceFile {
  Sequences sequences;
  std::vector<std::string> notes;  // What the user should be warned of.
  bool looks_like_dna = false;
};

// FASTA, FASTQ or PIR, or the classic pair NAME.data and NAME.loc by either name or by NAME alone. A residue that is
// not in the alphabet becomes its X, or in DNA its N. In DNA, U is T.
[[nodiscard]] SequenceFile read_sequences(const std::string& path, std::string_view alphabet,
                                          Molecule molecule = Molecule::any);

}  // namespace clfft::client
