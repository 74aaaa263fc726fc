#include "game/base/random.h"

#include <bit>
#include <cmath>
#include <numbers>
#include <string_view>

#include <sodium.h>

#include "game/base/check.h"

namespace arena {
namespace {

static_assert(std::endian::native == std::endian::little, "streams are read as little-endian");

const unsigned char* Bytes(const void* data) { return static_cast<const unsigned char*>(data); }

// Until it is initialised, libsodium uses its slowest implementations.
void StartSodium() {
  static const bool started = sodium_init() >= 0;
  ARENA_CHECK(started);
}

double Bell(double x) { return std::exp(-x * x / 2); }

// Layers of equal area that cover half of the bell. Layer i spans the heights from that at
// edges[i] to that at edges[i + 1]; the lowest stands for the tail too.
struct Ziggurat {
  static constexpr size_t kLayers = 256;
  static constexpr double kTail = 3.6541528853610088;

  Ziggurat() {
    const double area = kTail * Bell(kTail) +
                        std::sqrt(std::numbers::pi / 2) * std::erfc(kTail / std::numbers::sqrt2);
    edges[0] = area / Bell(kTail);
    edges[1] = kTail;
    for (size_t i = 2; i < kLayers; ++i)
      edges[i] = std::sqrt(-2 * std::log(Bell(edges[i - 1]) + area / edges[i - 1]));
  }

  std::array<double, kLayers + 1> edges{};
};

}  // namespace

Key Key::FromSeed(uint64_t seed) {
  constexpr std::string_view kDomain = "bandit-arena seed v1";
  StartSodium();
  Key key;
  crypto_generichash(key.bytes.data(), key.bytes.size(), Bytes(&seed), sizeof seed,
                     Bytes(kDomain.data()), kDomain.size());
  return key;
}

Rng::Rng(const Key& key, Role role, size_t lane)
    : nonce_(static_cast<uint64_t>(role) << 56 | (key.first_lane + lane)), key_(key) {
  StartSodium();
}

void Rng::Refill() {
  constexpr size_t kChaChaBlockBytes = 64;
  static constexpr std::array<unsigned char, sizeof block_> kZeros{};
  auto* const bytes = reinterpret_cast<unsigned char*>(block_.data());
  crypto_stream_chacha20_xor_ic(bytes, kZeros.data(), sizeof block_, Bytes(&nonce_), next_block_,
                                key_.bytes.data());
  next_block_ += sizeof block_ / kChaChaBlockBytes;
  used_ = 0;
}

// Lemire's multiply-and-reject.
uint32_t Rng::Below(uint32_t n) {
  ARENA_CHECK(n > 0);
  while (true) {
    const uint64_t product = uint64_t{Bits32()} * n;
    const auto fraction = static_cast<uint32_t>(product);
    if (fraction >= n || fraction >= -n % n) return product >> 32;
  }
}

// Marsaglia and Tsang's ziggurat. The layer and the position come from separate bits.
double Rng::Normal() {
  static const std::array edges = Ziggurat().edges;
  while (true) {
    const uint64_t bits = Bits64();
    const size_t layer = bits % Ziggurat::kLayers;
    const double x = static_cast<double>(static_cast<int64_t>(bits) >> 10) * 0x1p-53 * edges[layer];
    if (std::abs(x) < edges[layer + 1]) return x;
    while (layer == 0) {
      const double beyond = -std::log(1 - Uniform()) / Ziggurat::kTail;
      if (-2 * std::log(1 - Uniform()) > beyond * beyond)
        return std::copysign(Ziggurat::kTail + beyond, x);
    }
    if (std::lerp(Bell(edges[layer]), Bell(edges[layer + 1]), Uniform()) < Bell(x)) return x;
  }
}

void Rng::OnSphere(std::span<double> point) {
  double squares = 0;
  while (squares == 0 && !point.empty()) {
    for (double& x : point) {
      x = Normal();
      squares += x * x;
    }
  }
  const double norm = std::sqrt(squares);
  for (double& x : point) x /= norm;
}

std::vector<Rng> LaneStreams(const Key& key, Role role, size_t lanes) {
  std::vector<Rng> streams;
  streams.reserve(lanes);
  for (size_t lane = 0; lane < lanes; ++lane) streams.emplace_back(key, role, lane);
  return streams;
}

}  // namespace arena
