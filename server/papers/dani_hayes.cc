// Dani and Hayes, "Robbing the bandit: less regret in online geometric optimization against an
// adaptive adversary". On arms, their M is 1 and their d is the number of arms.
#include <cmath>

#include "server/papers/claim.h"

namespace arena {
namespace {

constexpr double kHalf = 1.0 / 2;
constexpr double kTwoThirds = 2.0 / 3;
constexpr const char* kTwoArms = "arms:n=2";
constexpr const char* kTenArms = "arms:n=10";
constexpr const char* kRoutes = "grid:rows=2,cols=3";
constexpr const char* kAsPrinted = "mcmahan-blum:tuning=paper";
constexpr FeedbackKind kFull = FeedbackKind::kFull;
constexpr FeedbackKind kBandit = FeedbackKind::kBandit;
constexpr bool kOblivious = true;

// factor · T^(−1/root)
Trial::Tuning InverseRoot(double factor, int root) {
  return {fmt::format("{}T^(-1/{})", factor == 1 ? "" : fmt::format("{}·", factor), root),
          [=](double rounds) { return factor * std::pow(rounds, -1.0 / root); }};
}

Trial WithEffort(double effort, Trial trial) {
  trial.effort = effort;
  return trial;
}

std::vector<PaperClaim> TableOneArms() {
  return {
      {"Table 1, arms, full information, oblivious: O(√T)",
       {WithEffort(0.25, {kTenArms, "hedge", "constant", kFull, kOblivious})},
       OrderAtMost(kHalf)},
      {"Table 1, arms, full information, adaptive: O(√T)",
       {WithEffort(2, {kTwoArms, "hedge", "punish-last", kFull})},
       OrderAtMost(kHalf)},
      {"Table 1, arms, bandit, oblivious: O(√T)",
       {WithEffort(0.25, {kTwoArms, "exp3", "constant", kBandit, kOblivious})},
       OrderAtMost(kHalf)},
      {"Table 1, arms, bandit, adaptive: Θ(T^(2/3)) for Exp3",
       {WithEffort(2, {.space = kTwoArms,
                       .learner = "exp3:gamma={}",
                       .adversary = "threshold:gamma={}",
                       .tuned = InverseRoot(1, 3)})},
       OrderExactly(kTwoThirds)},
      {"Table 1, arms, bandit, adaptive: O(√(T log T))",
       {WithEffort(0.25, {kTwoArms, "accounts", "threshold:target=accounts"})},
       OrderAtMost(kHalf),
       "The learner is a reconstruction."},
      {"Table 1, every game: Ω(√T)",
       {{kTenArms, "hedge", "coin-flips", kFull, kOblivious}},
       OrderAtLeast(kHalf),
       "Fair coins cost every learner the same."},
  };
}

std::vector<PaperClaim> TableOneGeometric() {
  return {
      {"Table 1, geometric, full information, oblivious: O(√T)",
       {WithEffort(0.25, {kRoutes, "fpl", "constant", kFull, kOblivious})},
       OrderAtMost(kHalf)},
      {"Table 1, geometric, full information, adaptive: O(√T)",
       {{kRoutes, "fpl", "best-response", kFull}},
       OrderAtMost(kHalf)},
      {"Table 1, geometric, bandit, oblivious: O(T^(2/3))",
       {WithEffort(0.25, {kRoutes, "awerbuch-kleinberg", "constant", kBandit, kOblivious})},
       OrderAtMost(kTwoThirds),
       "The learner is a reconstruction."},
      {"Table 1, geometric, bandit, adaptive: O(T^(2/3))",
       {WithEffort(0.5, {kRoutes, kAsPrinted, "best-response"})},
       OrderAtMost(kTwoThirds),
       "The earlier bound was O(T^(3/4))."},
  };
}

PaperClaim TheoremOneOne(int arms, const std::vector<std::string>& adversaries) {
  PaperClaim claim = {
      .statement = fmt::format("Theorem 1.1, d = {}: regret ≤ 15dM·T^(2/3)", arms),
      .judge = RegretAtMost([=](double rounds) { return 15 * arms * std::pow(rounds, kTwoThirds); },
                            /*spread=*/1)};
  for (const std::string& adversary : adversaries) {
    claim.trials.push_back(
        WithEffort(0.25, {fmt::format("arms:n={}", arms), kAsPrinted, adversary}));
  }
  return claim;
}

std::vector<PaperClaim> TheoremThreeOne() {
  const Trial fixed = WithEffort(2, {kTwoArms, "fpl", "ftl-killer", kFull, kOblivious});
  return {
      {"Theorem 3.1: adaptivity gains nothing against a forgetful learner",
       {WithEffort(2, {kTwoArms, "fpl", "punish-last", kFull}), fixed},
       NoMoreRegret(),
       "One fixed sequence stands in for the worst."},
      {"Theorem 3.1, Remark: it gains much against one that reuses its noise",
       {{kTwoArms, "fpl:noise=once", "punish-last", kFull}, fixed},
       FarMoreRegret(),
       "On a fixed sequence, reused and fresh noise have the same expected regret."},
  };
}

PaperClaim LowerBound(const char* side, const char* adversary, const Trial::Tuning& gamma,
                      double effort) {
  return {fmt::format("§6, γ {} T^(-1/3): Ω(T^(2/3)), at γ = {}", side, gamma.formula),
          {{kTwoArms, std::string(kAsPrinted) + ",gamma={}", adversary, kBandit, kOblivious, gamma,
            effort}},
          OrderAtLeast(kTwoThirds)};
}

std::vector<PaperClaim> SectionSix() {
  return {LowerBound(">", "constant", InverseRoot(1, 6), 0.25),
          LowerBound(">", "constant", InverseRoot(2, 3), 0.25),
          LowerBound("≤", "biased-coin", InverseRoot(1, 3), 3),
          LowerBound("≤", "biased-coin", InverseRoot(1, 2), 1)};
}

}  // namespace

std::vector<PaperClaim> DaniHayesClaims() {
  const std::vector<PaperClaim> main_theorem = {
      TheoremOneOne(2, {"constant", "biased-coin", "punish-last", "best-response"}),
      TheoremOneOne(10, {"best-response"})};
  std::vector<PaperClaim> claims;
  for (const auto& part :
       {TableOneArms(), TableOneGeometric(), main_theorem, TheoremThreeOne(), SectionSix()}) {
    claims.insert(claims.end(), part.begin(), part.end());
  }
  return claims;
}

}  // namespace arena
