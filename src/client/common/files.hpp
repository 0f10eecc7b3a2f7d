#pragma once

#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <string>
#include <string_view>

namespace clfft::client {

// A failure names the file and the system's reason.
[[nodiscard]] std::ifstream open_file(const std::filesystem::path& path);
[[nodiscard]] std::string read_file(const std::filesystem::path& path);

// Afterwards the file holds all the pieces, or whatever it held before.
void write_atomically(const std::filesystem::path& path, std::initializer_list<std::string_view> pieces);

}  // namespace clfft::client
