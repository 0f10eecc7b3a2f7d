#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "formats/fasta.hpp"

namespace clfft::client {

// Turns the letters of any file of sequences into codes, and keeps count of what it had to change.
class Residues {
 public:
  Residues(std::string_view alphabet, Molecule molecule);

  [[nodiscard]] bool empty() const { return sequences_.names.empty(); }

  // A sequence without a name is known by its number.
  void begin(std::string_view name);
  // Says whether it could be taken. Blanks, digits and gap signs are passed over.
  [[nodiscard]] bool add(char letter) {
    const auto byte = static_cast<unsigned char>(letter);
    ++counts_[byte];
    if (codes_[byte] < 0) return codes_[byte] == skipped;
    sequences_.residues.push_back(static_cast<cl_uchar>(codes_[byte]));
    ++sequences_.offsets.back();
    return true;
  }
  [[nodiscard]] std::string complaint(char letter) const;

  [[nodiscard]] SequenceFile finish(std::string_view name);

 private:
  static constexpr int skipped = -1, refused = -2;

  [[nodiscard]] std::size_t count_of(std::string_view letters) const;

  Molecule molecule_;
  char unknown_;
  std::string unusual_;  // The letters that count as the unknown one.
  std::array<int, 256> codes_{};
  std::array<std::size_t, 256> counts_{};
  Sequences sequences_;
};

}  // namespace clfft::client
