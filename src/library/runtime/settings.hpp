#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace clfft::runtime {

// What the environment and clfftSetup() decide for the whole process.
struct Settings {
  std::filesystem::path cache_path;  // empty for no store
  std::uintmax_t cache_limit = 0;    // in bytes
  bool avoid_scratch = false;
  bool dump_programs = false;
};

// Reads the environment if nothing has yet.
[[nodiscard]] Settings settings();

// Reads the environment again. Without `dump_programs`, the earlier choice stands.
void read_settings(std::optional<bool> dump_programs = {});

// Whether CLFFT_PORTABLE confines us to what OpenCL promises. Read at the first call, with or without clfftSetup().
[[nodiscard]] bool portable_only();

}  // namespace clfft::runtime
