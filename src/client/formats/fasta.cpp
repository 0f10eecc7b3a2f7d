#include "formats/fasta.hpp"

#include <zlib.h>

#include <array>
#include <boost/endian/conversion.hpp>
#include <cctype>
#include <filesystem>
#include <limits>
#include <memory>

#include "formats/text.hpp"
#include "system/files.hpp"
#include "system/sizes.hpp"

namespace clfft::client {
namespace {

namespace fs = std::filesystem;

// Turns letters into codes, and keeps count of what it had to change.
class Collector {
 public:
  explicit Collector(std::string_view alphabet) : unknown_(alphabet.find('X')) {
    for (std::size_t byte = 0; byte < codes_.size(); ++byte)
      codes_[byte] = alphabet.find(static_cast<char>(std::toupper(static_cast<int>(byte))));
  }

  [[nodiscard]] bool empty() const { return sequences_.names.empty(); }

  // A sequence without a name is known by its number.
  void begin(std::string_view name) {
    sequences_.names.push_back(name.empty() ? std::to_string(sequences_.size()) : std::string(name));
    sequences_.offsets.push_back(sequences_.residues.size());
  }

  // Says whether it could be taken.
  [[nodiscard]] bool add(unsigned char letter) {
    std::size_t code = codes_[letter];
    if (code == none) {
      const bool gap = letter == '-' || letter == '.';
      gaps_ += gap ? 1 : 0;
      if (gap || std::isspace(letter) != 0 || std::isdigit(letter) != 0) return true;
      if (!is_residue(letter) || unknown_ == none) return false;
      code = unknown_;
      ++unusual_;
    }
    sequences_.residues.push_back(static_cast<cl_uchar>(code));
    ++sequences_.offsets.back();
    return true;
  }

  [[nodiscard]] static std::string complaint(char letter) {
    return fmt::format("{} is {}", excerpt({&letter, 1}),
                       is_residue(static_cast<unsigned char>(letter))
                           ? "not in the scoring matrix, which has no X to stand for it"
                           : "not a residue; a FASTA record starts with a line such as >name");
  }

  [[nodiscard]] SequenceFile finish(const std::string& path) {
    if (sequences_.residues.empty()) throw Error("{}: it holds no residues", path);
    std::size_t empty = 0;
    for (std::size_t i = 0; i < sequences_.size(); ++i) empty += sequences_[i].empty() ? 1 : 0;
    SequenceFile file{std::move(sequences_), {}};
    for (const auto& [count, what] : {std::pair{unusual_, "residues that the matrix lacks, and that are scored as X"},
                                      {gaps_, "gap signs, which are left out"},
                                      {empty, "sequences without residues"}}) {
      if (count > 0) file.notes.push_back(fmt::format("{}: {}: {}", path, what, count));
    }
    return file;
  }

 private:
  static constexpr std::size_t none = std::string_view::npos;

  [[nodiscard]] static bool is_residue(unsigned char letter) { return std::isalpha(letter) != 0 || letter == '*'; }

  std::array<std::size_t, 256> codes_{};
  std::size_t unknown_;
  std::size_t unusual_ = 0, gaps_ = 0;
  Sequences sequences_;
};

// Hands `take` the text piece by piece. zlib passes a file that is not compressed through as it is.
template <class Take>
void unpack(const std::string& path, const Take& take) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) throw Error("cannot read {}: {}", path, std::generic_category().message(errno));
  constexpr unsigned chunk_bytes = mebibyte / 16;
  std::string chunk(chunk_bytes, '\0');
  std::size_t total = 0;
  for (int count = 0; (count = gzread(file.get(), chunk.data(), chunk_bytes)) > 0;) {
    FileLimit{.advice = " when unpacked"}.admit(total += static_cast<std::size_t>(count), path);
    take(std::string_view(chunk.data(), static_cast<std::size_t>(count)));
  }
  int status = Z_OK;
  const char* const cause = gzerror(file.get(), &status);  // It starts with the path.
  if (status != Z_OK) throw Error("cannot read {}", cause);
}

// Sequences pack to about a third, but gzip can reach a thousandth. So a text that far outgrows its file is measured
// to its end before it gets more memory.
std::string unpacked(const std::string& path) {
  constexpr std::size_t any_size = std::numeric_limits<std::size_t>::max();
  std::size_t plausible = any_size;
  if (fs::is_regular_file(Path(path))) {
    FileLimit{}.admit(fs::file_size(Path(path)), path);
    plausible = 16 * fs::file_size(Path(path));
  }
  std::string text;
  unpack(path, [&](std::string_view piece) {
    if (text.size() > plausible) {
      unpack(path, [](std::string_view) {});
      plausible = any_size;
    }
    text += piece;
  });
  return text;
}

SequenceFile read_fasta(const std::string& path, Collector collector) {
  const std::string text = decode_text(unpacked(path), path);
  bool headless = false;
  for (Lines lines(text, path); lines.next();) {
    const std::string_view line = trim(lines.text());
    if (line.empty() || line.starts_with(';') || line.starts_with('#') || line == "//") continue;
    if (line.starts_with('>')) {
      if (headless) lines.fail("this is the first header, and the text above it belongs to no sequence");
      const std::string_view title = trim(line.substr(1));
      collector.begin(title.substr(0, title.find_first_of(blanks)));
      continue;
    }
    if (collector.empty()) {
      headless = true;
      collector.begin("");
    }
    for (const char letter : line)
      if (!collector.add(static_cast<unsigned char>(letter))) lines.fail("{}", Collector::complaint(letter));
  }
  SequenceFile file = collector.finish(path);
  if (headless) file.notes.push_back(path + ": it has no line such as >name, so all of it is read as one sequence");
  return file;
}

SequenceFile read_classic(const std::string& stem, Collector collector) {
  constexpr std::string_view letters = "ABCDEFGHIKLMNPQRSTVWXYZ";
  const std::string index_path = stem + ".loc", data_path = stem + ".data";
  const std::string index = read_file(index_path), data = read_file(data_path);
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
    collector.begin("");
    for (const std::size_t end = at + word(i); at < end; ++at) {
      const auto code = static_cast<unsigned char>(data[at]);
      if (code >= letters.size())
        throw Error("{}, byte {}: {} is no residue's code, which is 0 to {}", data_path, at, code, letters.size() - 1);
      if (!collector.add(static_cast<unsigned char>(letters[code])))
        throw Error("{}, byte {}: {}", data_path, at, Collector::complaint(letters[code]));
    }
  }
  return collector.finish(data_path);
}

}  // namespace

SequenceFile read_sequences(const std::string& path, std::string_view alphabet) {
  const fs::path extension = Path(path).extension();
  const std::string stem = Path(path).replace_extension().string();
  if (extension == ".loc" || (extension == ".data" && fs::exists(Path(stem + ".loc"))))
    return read_classic(stem, Collector(alphabet));
  if (!fs::exists(Path(path)) && (fs::exists(Path(path + ".loc")) || fs::exists(Path(path + ".data"))))
    return read_classic(path, Collector(alphabet));
  return read_fasta(path, Collector(alphabet));
}

}  // namespace clfft::client
