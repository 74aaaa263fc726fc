// A baseline: Exp3-IX against 10 Bernoulli arms in one scalar loop, with ChaCha20 and nothing else.
// It checks no move, keeps plain sums and has no curve. It prints its rounds a second.
#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>

#include <sodium.h>

namespace {

constexpr size_t kArms = 10;
constexpr size_t kRounds = 10'000'000;
constexpr size_t kRoundsPerRefill = 64;

double Regret() {
  const double rate = std::sqrt(2 * std::log(kArms + 1) / (kArms * kRounds));
  std::array<double, kArms> weights;
  std::array<double, kArms> totals{};
  std::array<uint32_t, kArms> thresholds;
  weights.fill(1);
  thresholds.fill(0.5 * 0x1p32);
  thresholds[3] = 0.4 * 0x1p32;
  double loss = 0;

  const std::array<unsigned char, crypto_stream_chacha20_KEYBYTES> key{};
  std::array<std::array<uint32_t, kArms + 2>, kRoundsPerRefill> draws;
  for (uint64_t nonce = 0; nonce < kRounds / kRoundsPerRefill; ++nonce) {
    crypto_stream_chacha20(reinterpret_cast<unsigned char*>(draws.data()), sizeof draws,
                           reinterpret_cast<const unsigned char*>(&nonce), key.data());
    for (const auto& words : draws) {
      std::array<double, kArms> running;
      double sum = 0;
      for (size_t i = 0; i < kArms; ++i) running[i] = sum += weights[i];
      const uint64_t bits = uint64_t{words[kArms]} << 32 | words[kArms + 1];
      const double target = static_cast<double>(bits >> 11) * 0x1p-53 * sum;
      size_t arm = 0;
      for (size_t i = 0; i + 1 < kArms; ++i) arm += target >= running[i] ? 1 : 0;
      for (size_t i = 0; i < kArms; ++i) totals[i] += words[i] < thresholds[i] ? 1 : 0;
      const double cost = words[arm] < thresholds[arm] ? 1 : 0;
      loss += cost;
      weights[arm] *= std::exp(-rate * cost / (weights[arm] / sum + rate / 2));
    }
    const double largest = std::ranges::max(weights);
    for (double& weight : weights) weight = std::max(weight / largest, 1e-100);
  }
  return loss - std::ranges::min(totals);
}

}  // namespace

int main() {
  if (sodium_init() < 0) return 1;
  const auto start = std::chrono::steady_clock::now();
  const double regret = Regret();
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  std::printf("%f\n", kRounds / seconds.count());
  // It must have learnt: uniform play loses 0.09 a round.
  return regret < 0.01 * kRounds ? 0 : 1;
}
