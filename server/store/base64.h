// Bytes are stored as text, since the two databases have no binary type in common.
#pragma once

#include <string>

#include <absl/strings/escaping.h>

#include "game/base/result.h"

namespace arena {

inline std::string ToBase64(const std::string& bytes) { return absl::Base64Escape(bytes); }

inline Result<std::string> FromBase64(const std::string& text) {
  std::string bytes;
  if (absl::Base64Unescape(text, &bytes)) return bytes;
  return Unavailable("what the database holds is damaged");
}

}  // namespace arena
