#include "formats/fasta.hpp"

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>
#include <cctype>
#include <filesystem>
#include <initializer_list>
#include <utility>

#include "formats/input.hpp"
#include "formats/residues.hpp"
#include "formats/text.hpp"

namespace clfft::client {
namespace {

namespace fs = std::filesystem;

std::string_view first_word(std::string_view text) { return trim(text).substr(0, trim(text).find_first_of(blanks)); }

void add_letters(Residues& residues, std::string_view letters, const Lines& lines) {
  for (const char letter : letters)
    if (!residues.add(letter)) lines.fail("{}", residues.complaint(letter));
}

bool next_filled(Lines& lines) {
  while (lines.next())
    if (!trim(lines.text()).empty()) return true;
  return false;
}

// Their names and keywords would be taken for residues.
void refuse_other_sequence_formats(const Lines& first) {
  const std::string_view line = trim(first.text());
  const std::vector<std::string_view> words = split_words(line);
  const auto opens = [&](std::string_view word) { return words.size() > 1 && words[0] == word; };
  for (const auto& [found, format] : std::initializer_list<std::pair<bool, std::string_view>>{
           {opens("LOCUS"), "GenBank's format"},
           {opens("ID") && line.find(';') != std::string_view::npos, "the flat format of EMBL or UniProt"},
           {opens("CLUSTAL") || line.ends_with("multiple sequence alignment"), "Clustal's format"},
           {line.starts_with("# STOCKHOLM"), "the Stockholm format"},
           {lower_case(words[0]) == "#nexus", "NEXUS"},
           {lower_case(words[0]) == "#mega", "MEGA's format"},
           {line.starts_with("!!AA_") || line.starts_with("!!NA_") || line == "PileUp", "GCG's format (MSF)"},
           {words.size() == 2 && to_count(words[0]) && to_count(words[1]), "PHYLIP's format"},
           {line.starts_with("@HD\tVN:") || line.starts_with("@SQ\tSN:"), "SAM"},
           {line.starts_with("##gff"), "GFF"}}) {
    if (found) first.fail("this is {}, which is not read; save the sequences as FASTA", format);
  }
}

// PIR's annotations start with a letter and a semicolon.
bool holds_no_residues(std::string_view line) {
  return line.empty() || line.find_first_of(";#!") == 0 || line == "//" || line.starts_with("C;") ||
         line.starts_with("R;");
}

// `lines` stands at the header. FASTA's names may start with p1; too, so small letters count only above a line that is
// unlike the residues below it.
bool has_pir_type(Lines lines) {
  constexpr std::array types{">p1;", ">f1;", ">d1;", ">dl;", ">dc;", ">rl;", ">rc;", ">n1;", ">n3;", ">xx;"};
  const auto has_small_letters = [](std::string_view text) {
    return std::ranges::any_of(text, [](unsigned char letter) { return std::islower(letter) != 0; });
  };
  const std::string_view type = trim(lines.text()).substr(0, 4);
  if (std::ranges::count(types, lower_case(type)) == 0) return false;
  if (!has_small_letters(type)) return true;
  const std::string_view title = lines.next() ? trim(lines.text()) : "";
  if (!lines.next() || trim(lines.text()).starts_with('>')) return false;
  return title.find(' ') != std::string_view::npos || has_small_letters(title) != has_small_letters(lines.text());
}

// Whether a star ends the record, after its header and its title.
bool ends_as_pir(Lines lines) {
  if (!lines.next() || trim(lines.text()).starts_with('>')) return false;
  while (lines.next() && !trim(lines.text()).starts_with('>'))
    if (trim(lines.text()).ends_with('*')) return true;
  return false;
}

// Leaves `lines` at the last line of the record, after any annotations.
void read_pir_record(Lines& lines, Residues& residues) {
  residues.begin(first_word(trim(lines.text()).substr(4)));
  lines.next();
  for (bool ended = false; !ended && lines.next();) {
    const std::string_view line = trim(lines.text());
    ended = line.ends_with('*');
    if (holds_no_residues(line)) continue;
    if (line.find('/') != std::string_view::npos)
      lines.fail(
          "a / parts the chains of a PIR record; give each chain a record of its own, or remove it to join them");
    add_letters(residues, line.substr(0, line.size() - (ended ? 1 : 0)), lines);
  }
  for (Lines ahead = lines; ahead.next() && !trim(ahead.text()).starts_with('>'); lines = ahead) {
    const std::string_view line = trim(ahead.text());
    if (!holds_no_residues(line) && line.find(';') != 1) ahead.fail("this follows the * that ends a PIR record");
  }
}

SequenceFile read_fasta(Lines lines, Residues residues) {
  bool headless = false, half_pir = false;
  while (lines.next()) {
    const std::string_view line = trim(lines.text());
    if (holds_no_residues(line)) continue;
    if (!line.starts_with('>')) {
      headless = headless || residues.empty();
      if (residues.empty()) residues.begin("");
      add_letters(residues, line, lines);
    } else if (headless) {
      lines.fail("this is the first header, and the text above it belongs to no sequence");
    } else if (has_pir_type(lines) && ends_as_pir(lines)) {
      read_pir_record(lines, residues);
    } else {
      half_pir = half_pir || has_pir_type(lines);
      residues.begin(first_word(line.substr(1)));
    }
  }
  SequenceFile file = residues.finish(lines.path());
  const auto note = [&](std::string_view text) { file.notes.push_back(fmt::format("{}: {}", lines.path(), text)); };
  if (headless) note("it has no line such as >name, so all of it is read as one sequence");
  if (half_pir)
    note(
        "a record starts as in PIR but lacks a title or the final *, so all that follows its header is read as "
        "residues");
  return file;
}

// Qualities may start with @ or +, so only their number tells where they end.
SequenceFile read_fastq(Lines lines, Residues residues) {
  while (next_filled(lines)) {
    if (!trim(lines.text()).starts_with('@'))
      lines.fail("a FASTQ record starts with a line such as @name, and not {}", excerpt(trim(lines.text())));
    residues.begin(first_word(trim(lines.text()).substr(1)));
    std::size_t letters = 0, qualities = 0;
    for (;;) {
      if (!lines.next() || trim(lines.text()).starts_with('@')) lines.fail("a FASTQ record lacks its line with a +");
      const std::string_view line = trim(lines.text());
      if (line.starts_with('+')) break;
      if (line.find_first_of("0123456789") != std::string_view::npos)
        lines.fail("a FASTQ sequence has no digits; reads in colour space cannot be aligned");
      add_letters(residues, line, lines);
      letters += line.size();
    }
    while (qualities < letters && lines.next()) qualities += trim(lines.text()).size();
    if (qualities != letters) lines.fail("a FASTQ record has {} residues, and not as many qualities", letters);
  }
  return residues.finish(lines.path());
}

SequenceFile read_sequence_text(const std::string& path, Residues residues) {
  const std::string text = read_text(path);
  const Lines lines(text, path);
  Lines first = lines;
  if (next_filled(first)) refuse_other_sequence_formats(first);
  return (trim(first.text()).starts_with('@') ? read_fastq : read_fasta)(lines, std::move(residues));
}

// The name with .gz, if only that file exists.
std::string perhaps_packed(const std::string& path) {
  return !fs::exists(Path(path)) && fs::exists(Path(path + ".gz")) ? path + ".gz" : path;
}

SequenceFile read_classic(const std::string& stem, Residues residues) {
  constexpr std::string_view letters = "ABCDEFGHIKLMNPQRSTVWXYZ";
  const std::string index_path = perhaps_packed(stem + ".loc"), data_path = perhaps_packed(stem + ".data");
  const std::string index = Input(index_path).rest(), data = Input(data_path).rest();
  const auto word = [&](std::size_t i) -> std::size_t {
    return boost::endian::load_little_u32(reinterpret_cast<const unsigned char*>(index.data()) + 4 * i);
  };
  if (index.size() < 4 || index.size() != 4 * (1 + word(0)))
    throw Error("{}: its {} bytes are not a count and that many lengths, of 4 bytes each", index_path, index.size());
  std::size_t total = 0;
  for (std::size_t i = 1; i <= word(0); ++i) total += word(i);
  if (total != data.size())
    throw Error("{}: its lengths add up to {}, and {} holds {} residues", index_path, total, data_path, data.size());

  for (std::size_t i = 1, at = 0; i <= word(0); ++i) {
    residues.begin("");
    for (const std::size_t end = at + word(i); at < end; ++at) {
      const auto code = static_cast<unsigned char>(data[at]);
      if (code >= letters.size())
        throw Error("{}, byte {}: {} is no residue's code, which is 0 to {}", data_path, at, code, letters.size() - 1);
      if (!residues.add(letters[code]))
        throw Error("{}, byte {}: {}", data_path, at, residues.complaint(letters[code]));
    }
  }
  return residues.finish(data_path);
}

}  // namespace

SequenceFile read_sequences(const std::string& path, std::string_view alphabet, Molecule molecule) {
  const Residues residues(alphabet, molecule);
  const auto exists = [](const std::string& name) { return fs::exists(Path(perhaps_packed(name))); };
  Path unpacked(path.ends_with(".gz") ? path.substr(0, path.size() - 3) : path);
  const fs::path extension = unpacked.extension();
  const std::string stem = Path(unpacked.replace_extension()).string();
  if (extension == ".loc" || (extension == ".data" && exists(stem + ".loc"))) return read_classic(stem, residues);
  if (!fs::exists(Path(path)) && (exists(path + ".loc") || exists(path + ".data"))) return read_classic(path, residues);
  return read_sequence_text(path, residues);
}

}  // namespace clfft::client
