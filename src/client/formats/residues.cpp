#include "formats/residues.hpp"

#include <cctype>
#include <utility>

#include "formats/text.hpp"

namespace clfft::client {
namespace {

bool is_residue(int byte) { return std::isalpha(byte) != 0 || byte == '*'; }

}  // namespace

Residues::Residues(std::string_view alphabet, Molecule molecule)
    : molecule_(molecule), unknown_(molecule == Molecule::dna ? 'N' : 'X') {
  const auto code_of = [&](char letter) {
    const std::size_t place = alphabet.find(letter);
    return place == std::string_view::npos ? refused : static_cast<int>(place);
  };
  for (int byte = 0; byte < std::ssize(codes_); ++byte) {
    const auto letter = static_cast<char>(std::toupper(byte));
    const bool is_nucleotide = letter == 'X' || nucleotide_letters.find(letter) != std::string_view::npos;
    int& code = codes_[byte] = code_of(molecule == Molecule::dna && letter == 'U' ? 'T' : letter);
    if (code != refused) continue;
    if (letter == '-' || letter == '.' || std::isspace(byte) != 0 || std::isdigit(byte) != 0) {
      code = skipped;
    } else if (molecule == Molecule::dna ? is_nucleotide : is_residue(byte)) {
      code = code_of(unknown_);
      unusual_ += static_cast<char>(byte);
    }
  }
}

void Residues::begin(std::string_view name) {
  sequences_.names.push_back(name.empty() ? std::to_string(sequences_.size()) : std::string(name));
  sequences_.offsets.push_back(sequences_.residues.size());
}

std::string Residues::complaint(char letter) const {
  const std::string shown = excerpt({&letter, 1});
  if (unusual_.find(letter) != std::string::npos)
    return fmt::format("{} is not in the scoring matrix, which has no {} to stand for it", shown, unknown_);
  if (molecule_ == Molecule::dna && is_residue(static_cast<unsigned char>(letter)))
    return shown + " is not a nucleotide; proteins are aligned without --dna";
  return shown + " is not a residue; a FASTA record starts with a line such as >name";
}

std::size_t Residues::count_of(std::string_view letters) const {
  std::size_t count = 0;
  for (const char letter : letters) count += counts_[static_cast<unsigned char>(letter)];
  return count;
}

SequenceFile Residues::finish(std::string_view name) {
  const std::size_t total = sequences_.residues.size();
  if (total == 0) throw Error("{}: it holds no residues", name);
  std::size_t empty = 0;
  for (std::size_t i = 0; i < sequences_.size(); ++i) empty += sequences_[i].empty() ? 1 : 0;
  std::string gap_signs = "-.";
  std::erase_if(gap_signs, [&](char sign) { return codes_[static_cast<unsigned char>(sign)] != skipped; });

  // These letters make up a quarter of a protein, so eight in a row are rare.
  SequenceFile file{std::move(sequences_), {}, total >= 8 && 10 * count_of("ACGTUNacgtun") >= 9 * total};
  const auto note = [&](std::size_t count, std::string_view what) {
    if (count > 0) file.notes.push_back(fmt::format("{}: {}: {}", name, what, count));
  };
  note(count_of(unusual_), fmt::format("residues that the matrix lacks, and that are scored as {}", unknown_));
  note(count_of(gap_signs), "gap signs, which are left out");
  note(empty, "sequences without residues");
  return file;
}

}  // namespace clfft::client
