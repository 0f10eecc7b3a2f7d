#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "system/path.hpp"

namespace clfft::client {

// The most that is read of one file.
struct FileLimit {
  std::size_t mebibytes = 2048;
  std::string_view advice{};  // Ends the message.

  void admit(std::size_t bytes, const Path& path) const;
};

// A failure names the file and the system's reason.
[[nodiscard]] std::ifstream open_file(const Path& path);

// A descriptor for the bytes of standard input, which can be taken once.
[[nodiscard]] int take_standard_input();

// A regular file past the limit is refused unread.
[[nodiscard]] std::string read_file(const Path& path, const FileLimit& limit = {});
[[nodiscard]] std::string read_rest(std::istream& file, const Path& path, const FileLimit& limit);

[[nodiscard]] inline std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Fails now where writing would fail after the work is done.
void require_writable(const Path& path);

// In lower case and with its dot.
[[nodiscard]] std::string extension_of(const Path& path);

// Whether the extension is known to stand for some format.
[[nodiscard]] bool names_a_format(const std::string& extension);

// Also refuses an extension that is known to name another format than those with the `own` extensions.
void require_writable_as(const Path& path, std::initializer_list<std::string_view> own);

// Throws if anything that was written to it has been lost.
void flush_standard_output();

// A file that holds whatever it held before until it is committed, and then all that was written, even if the power
// fails. The draft lies beside it, and is named for the process unless `name` is given. A device or a pipe is written
// to directly. A signal that ends the program removes the draft.
class Draft {
 public:
  explicit Draft(Path path, const std::string& name = "");
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  void append(std::string_view bytes);
  void seek(std::size_t offset);
  void commit();

 private:
  void require(bool succeeded) const;
  void require(const std::error_code& failure) const;

  std::filesystem::path path_, target_, draft_;  // the last is empty where there is none to rename or remove
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  std::size_t offset_ = 0;
};

void write_atomically(const Path& path, const std::vector<std::string_view>& pieces,
                      const std::string& draft_name = "");

}  // namespace clfft::client
