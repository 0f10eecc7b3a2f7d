#include "formats/checkpoint.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "formats/text.hpp"
#include "system/error.hpp"
#include "system/files.hpp"
#include "system/sizes.hpp"

namespace clfft::client {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view checkpoint_magic = "clFFT checkpoint ";
constexpr std::string_view version = "1";

std::string digest(const Checkpoint::Parts& pieces) {
  XXH3_state_t state{};
  XXH3_128bits_reset(&state);
  for (const std::string_view piece : pieces) XXH3_128bits_update(&state, piece.data(), piece.size());
  const XXH128_hash_t hash = XXH3_128bits_digest(&state);
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

// Each part behind its size, without copying it.
struct Framed {
  explicit Framed(const Checkpoint::Parts& parts) : sizes(parts.size()) {
    for (std::size_t i = 0; i < parts.size(); ++i) {
      sizes[i] = fmt::format("{}\n", parts[i].size());
      pieces.insert(pieces.end(), {sizes[i], parts[i]});
    }
  }

  std::vector<std::string> sizes;
  Checkpoint::Parts pieces;
};

std::string_view take_until(std::string_view& rest, char end) {
  const std::string_view taken = rest.substr(0, rest.find(end));
  rest.remove_prefix(std::min(rest.size(), taken.size() + 1));
  return taken;
}

}  // namespace

Checkpoint::Checkpoint(Path path, const Parts& task)
    : path_(std::move(path)), task_digest_(digest(Framed(task).pieces)) {
  if (fs::is_other(path_)) refuse("it is not a regular file");
  require_writable(path_);
}

std::optional<std::vector<std::string>> Checkpoint::load(std::size_t state_bytes) const {
  if (!fs::exists(path_)) return std::nullopt;
  std::ifstream file = open_file(path_);
  std::string content(checkpoint_magic.size(), '\0');
  file.read(content.data(), static_cast<std::streamsize>(content.size()));
  if (content != checkpoint_magic) refuse("it is damaged, or not a checkpoint of clFFT");
  const std::size_t bytes = fs::file_size(path_);
  if (bytes > mebibyte && bytes - mebibyte > state_bytes)
    refuse("it is damaged, or it belongs to another input: it is too large");
  content.resize(bytes - checkpoint_magic.size());
  file.read(content.data(), static_cast<std::streamsize>(content.size()));

  std::string_view rest = content;
  if (const std::string_view found = take_until(rest, ' '); found != version) {
    refuse(fmt::format("it is damaged, or from a later release: its version is {}, not {}", excerpt(found), version));
  }
  const std::string_view checksum = take_until(rest, ' ');
  if (checksum != digest({rest})) refuse("it is damaged: its checksum does not match");
  if (take_until(rest, '\n') != task_digest_) refuse("it belongs to another input, or to other settings");
  std::vector<std::string> parts;
  while (!rest.empty()) {
    const std::optional<std::size_t> size = to_count(take_until(rest, '\n'));
    if (!size || *size > rest.size()) refuse("it is damaged: a part has no valid size");
    parts.emplace_back(rest.substr(0, *size));
    rest.remove_prefix(*size);
  }
  return parts;
}

void Checkpoint::save(const Parts& state) const {
  Framed body(state);
  body.pieces.insert(body.pieces.begin(), {task_digest_, "\n"});
  const std::string start = fmt::format("{}{} {} ", checkpoint_magic, version, digest(body.pieces));
  body.pieces.insert(body.pieces.begin(), start);
  write_atomically(path_, body.pieces, draft_name());
}

void Checkpoint::remove() const {
  const fs::path target = fs::weakly_canonical(path_);
  fs::remove(target.parent_path() / Path(draft_name()));
  fs::remove(target);
}

void Checkpoint::refuse(const std::string& cause) const {
  throw Error("cannot resume from {}: {}. It is left as it is; remove it or name another file to start afresh",
              path_.string(), cause);
}

// Always the same, so that runs which are killed while saving do not leave a draft each.
std::string Checkpoint::draft_name() const { return fmt::format(".{}.clfft-draft", path_.filename().string()); }

}  // namespace clfft::client
