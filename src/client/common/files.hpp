#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clfft::client {

// A failure names the file and the system's reason.
[[nodiscard]] std::ifstream open_file(const std::filesystem::path& path);
[[nodiscard]] std::string read_file(const std::filesystem::path& path);

[[nodiscard]] inline std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Fails now where writing would fail after the work is done.
void require_writable(const std::filesystem::path& path);

// Afterwards the file holds all the pieces, or whatever it held before, even if the power fails. They go to a draft
// beside it first, which is named for the process unless `draft_name` is given.
void write_atomically(const std::filesystem::path& path, const std::vector<std::string_view>& pieces,
                      const std::string& draft_name = "");

}  // namespace clfft::client
