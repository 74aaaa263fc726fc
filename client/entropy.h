// Randomness from the operating system, for what must not be repeatable.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "game/base/random.h"

namespace arena {

uint64_t FreshSeed();
Key FreshKey();

std::string Hex(std::string_view bytes);

// `bytes` random bytes, in hexadecimal.
std::string FreshHex(size_t bytes);

// A 256-bit BLAKE2b hash, in hexadecimal: how a random secret is stored.
std::string DigestHex(std::string_view secret);

inline std::string FreshMatchId() { return FreshHex(8); }

}  // namespace arena
