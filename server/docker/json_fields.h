// Reads JSON of any shape without throwing.
#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

namespace arena {

// Text that is not JSON gives a value with no fields.
inline nlohmann::json ParseLeniently(std::string_view text) {
  return nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
}

// The value at that path of keys, or null.
template <class... Keys>
const nlohmann::json& FieldOf(const nlohmann::json& object, const char* key, Keys... deeper) {
  static const nlohmann::json absent;
  const auto found = object.find(key);
  if (found == object.end()) return absent;
  if constexpr (sizeof...(deeper) == 0) {
    return *found;
  } else {
    return FieldOf(*found, deeper...);
  }
}

// The string at that path of keys, or an empty one.
template <class... Keys>
std::string TextOf(const nlohmann::json& object, Keys... keys) {
  const nlohmann::json& value = FieldOf(object, keys...);
  return value.is_string() ? value.get<std::string>() : "";
}

}  // namespace arena
