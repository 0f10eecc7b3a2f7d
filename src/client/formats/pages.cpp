#include "formats/pages.hpp"

#include <cmath>
#include <limits>

#include "formats/words.hpp"

namespace clfft::client {

Pages read_pages(const std::string& path) {
  const std::string text = read_text(path);
  Words words(Lines(text, path));
  const std::size_t count = words.count_in(1, most_elements, "the number of pages");
  const std::size_t page_bytes = words.count_in(4, most_elements, "the size of a page");
  if (page_bytes % 4 != 0) words.place().fail("a page of {} bytes is no whole number of words of 4", page_bytes);
  const std::size_t all_words = count * (page_bytes / 4);
  words.require_room_for(all_words, "words");

  Pages pages{count, {}};
  pages.bytes.reserve(4 * all_words);
  for (std::size_t i = 0; i < all_words; ++i) {
    const double word = words.number("a word");
    if (word != std::floor(word) || word < std::numeric_limits<std::int32_t>::min() ||
        word > std::numeric_limits<std::uint32_t>::max())
      words.place().fail("{} is no word of 32 bits", word);
    const auto bits = static_cast<std::uint32_t>(static_cast<std::int64_t>(word));
    for (unsigned shift = 0; shift < 32; shift += 8) pages.bytes.push_back(static_cast<std::byte>(bits >> shift));
  }
  words.require_end("the last page");
  return pages;
}

}  // namespace clfft::client
