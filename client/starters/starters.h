#pragma once

#include <map>
#include <string_view>

namespace arena {

// The text of the files that `arena new` writes, by path.
const std::map<std::string_view, std::string_view>& Starters();

}  // namespace arena
