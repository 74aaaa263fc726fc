#include "client/entropy.h"

#include <vector>

#include <sodium.h>

#include "game/base/check.h"

namespace arena {
namespace {

void FillAtRandom(void* buffer, size_t bytes) {
  ARENA_CHECK(sodium_init() >= 0);
  randombytes_buf(buffer, bytes);
}

}  // namespace

uint64_t FreshSeed() {
  uint64_t seed = 0;
  FillAtRandom(&seed, sizeof seed);
  return seed;
}

Key FreshKey() {
  Key key;
  FillAtRandom(key.bytes.data(), key.bytes.size());
  return key;
}

std::string Hex(std::string_view bytes) {
  std::vector<char> hex(2 * bytes.size() + 1);
  return sodium_bin2hex(hex.data(), hex.size(),
                        reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

std::string FreshHex(size_t bytes) {
  std::string random(bytes, '\0');
  FillAtRandom(random.data(), bytes);
  return Hex(random);
}

std::string DigestHex(std::string_view secret) {
  std::string digest(crypto_generichash_BYTES, '\0');
  crypto_generichash(reinterpret_cast<unsigned char*>(digest.data()), digest.size(),
                     reinterpret_cast<const unsigned char*>(secret.data()), secret.size(), nullptr,
                     0);
  return Hex(digest);
}

}  // namespace arena
