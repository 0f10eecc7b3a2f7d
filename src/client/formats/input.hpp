#pragma once

#include <istream>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "system/error.hpp"
#include "system/files.hpp"

// The one way in for a user's data: a file, or standard input under the name "-". Either may be packed with gzip.
namespace clfft::client {

// What messages call it.
[[nodiscard]] inline std::string_view input_name(std::string_view path) {
  return path == "-" ? "standard input" : path;
}

// In lower case and with its dot. That of a.MTX.gz is ".mtx".
[[nodiscard]] std::string input_extension(std::string_view path);

// Puts the input's name before the message of any failure.
template <class Read>
auto naming(std::string_view path, const Read& read) {
  try {
    return read();
  } catch (const std::runtime_error& error) {
    throw Error("{}: {}", input_name(path), error.what());
  }
}

// The unpacked bytes. A read throws if they are damaged, and only a plain file can seek.
class Input : public std::istream {
 public:
  explicit Input(std::string path);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool is_plain_file() const { return is_plain_file_; }

  // The limit holds for the file, and again for what is unpacked from it.
  [[nodiscard]] std::string rest(const FileLimit& limit = {});

 private:
  std::string path_;
  bool is_plain_file_ = false;
  std::unique_ptr<std::streambuf> buffer_;
};

}  // namespace clfft::client
