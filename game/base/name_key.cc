#include "game/base/name_key.h"

#include <algorithm>
#include <cstdlib>
#include <memory>

#include <utf8proc.h>

namespace arena {

std::string GetNameKey(std::string_view name) {
  std::string key(name);
  if (std::ranges::all_of(key, [](unsigned char c) { return c < 0x80; })) {
    // The library gives the same for ASCII, but a network may have a million names.
    for (char& c : key) c = static_cast<char>(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
  } else {
    const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> folded(
        utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(key.c_str())), &std::free);
    if (folded) key = reinterpret_cast<const char*>(folded.get());  // Null for invalid UTF-8.
  }
  std::erase(key, ' ');  // NFKC turns every other space into this one.
  return key;
}

}  // namespace arena
