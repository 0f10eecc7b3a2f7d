#pragma once

#include <filesystem>
#include <optional>

namespace clfft::runtime {

// What clfftSetup() decides for the whole process.
struct Settings {
  std::filesystem::path cache_path;  // empty for no store
  bool avoid_scratch = false;
  bool dump_programs = false;
};

[[nodiscard]] Settings settings();

// Reads the environment. Without `dump_programs`, the earlier choice stands.
void read_settings(std::optional<bool> dump_programs = {});

// Whether CLFFT_PORTABLE confines us to what OpenCL promises. Read at the first call, with or without clfftSetup().
[[nodiscard]] bool portable_only();

}  // namespace clfft::runtime
