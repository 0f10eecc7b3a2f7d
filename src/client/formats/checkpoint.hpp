#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "system/path.hpp"

namespace clfft::client {

// The file in which a long run keeps its state, as a list of byte strings. Version 1 is the line
//
//   clFFT checkpoint 1 <checksum> <digest of the task>
//
// and then, for each part, a line with its size in decimal followed by its bytes. A digest is XXH3's 128 bits in
// hexadecimal, and the checksum is the digest of everything after the space that follows it.
class Checkpoint {
 public:
  using Parts = std::vector<std::string_view>;

  // `task` is all that decides the result: the operator, its settings and its input.
  Checkpoint(Path path, const Parts& task);

  // Nothing if there is no file. One that is damaged, or belongs to another task, is refused and left as it is; if it
  // is far larger than the task's `state_bytes`, unread.
  [[nodiscard]] std::optional<std::vector<std::string>> load(std::size_t state_bytes = SIZE_MAX) const;
  void save(const Parts& state) const;
  void remove() const;

  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  [[nodiscard]] std::string draft_name() const;

  std::filesystem::path path_;
  std::string task_digest_;
};

}  // namespace clfft::client
