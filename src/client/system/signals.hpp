#pragma once

#include <filesystem>

namespace clfft::client {

// From now on, a write to a closed pipe or past the limit on a file's size fails as any other write does, and a signal
// that ends the program first removes the unfinished file. Call it before the OpenCL driver sets handlers of its own.
void handle_signals();

// Names that file. There is one at a time.
void remove_on_signal(const std::filesystem::path& path);
void remove_nothing_on_signal();

}  // namespace clfft::client
