#pragma once

#include <string_view>

namespace arena {

// Docker names an image or a layer by this and 64 hexadecimal digits.
inline constexpr std::string_view kDigestPrefix = "sha256:";

inline bool IsDigest(std::string_view text) {
  return text.starts_with(kDigestPrefix) && text.size() == kDigestPrefix.size() + 64 &&
         text.find_first_not_of("0123456789abcdef", kDigestPrefix.size()) == std::string_view::npos;
}

}  // namespace arena
