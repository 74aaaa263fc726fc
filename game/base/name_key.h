#pragma once

#include <string>
#include <string_view>

namespace arena {

// The identity of a name that people type, such as a team's or a node's. It is equal for two names
// that differ only in case, in spaces, or in how Unicode encodes the same letters.
std::string GetNameKey(std::string_view name);

}  // namespace arena
