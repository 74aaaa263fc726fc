// Arm i's cost in round t is a coin of mean ½ + a sin(2π (t/P + i/n) + φ), with a secret phase φ.
#include <complex>
#include <numbers>

#include "adversaries/adversaries.h"
#include "adversaries/arm_coins.h"

namespace arena {
namespace {

constexpr double kFullTurn = 2 * std::numbers::pi;

class Drifting final : public Adversary {
 public:
  Drifting(const Game& game, double amplitude, double cycles)
      : coins_(game),
        amplitude_(amplitude),
        speed_(kFullTurn * cycles / game.rounds),
        next_arm_(std::polar(1.0, kFullTurn / game.width())) {}

  void Start(Rng& rng) override { phase_ = kFullTurn * rng.Uniform(); }

  void Act(Round round, Rng& rng, std::span<double> cost) override {
    // Turning a point costs far less than a sine for each arm.
    std::complex<double> wave = std::polar(amplitude_, phase_ + speed_ * round);
    for (double& arm_cost : cost) {
      arm_cost = coins_.Flip(0.5 + wave.imag(), rng);
      wave *= next_arm_;
    }
  }

 private:
  ArmCoins coins_;
  double amplitude_;
  double speed_;
  std::complex<double> next_arm_;
  double phase_ = 0;
};

}  // namespace

AdversaryRow DriftingRow() {
  return {.name = "drifting",
          .summary = "Every cost is a coin whose bias follows a sine wave, each arm's in its turn.",
          .needs = {.arms = true},
          .params =
              {Param::Number("amplitude", {0, 0.5}, "how far a bias moves from ½").Default("0.25"),
               Param::Number("cycles", {0, 1e6}, "periods of the wave in the whole game")
                   .Default("1.5")},
          .estimate = EstimateVectors<0>,
          .make = [](const Args& args, const Game& game) -> Result<AdversaryPtr> {
            return PerLane(game, Drifting(game, args.Number("amplitude"), args.Number("cycles")));
          }};
}

}  // namespace arena
