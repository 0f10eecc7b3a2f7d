#pragma once

#include <optional>
#include <string>
#include <string_view>

// Entries that outlive the process, under CLFFT_CACHE_PATH. A damaged, foreign, huge or unwritable entry is absent.
namespace clfft::runtime::store {

// Whether there is a store, for callers whose values are costly to make.
[[nodiscard]] bool enabled();

// `shelf` names the kind of entry ("program", "table", "tuning", "probe"); `key` is all that the value depends on.
// Keeping an entry drops programs and tables where the store has grown past CLFFT_CACHE_LIMIT.
[[nodiscard]] std::optional<std::string> find(std::string_view shelf, std::string_view key);
void keep(std::string_view shelf, std::string_view key, std::string_view value);

}  // namespace clfft::runtime::store
