#include "game/account.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "game/base/text.h"
#include "game/game_estimate.h"
#include "game/spaces/convex_body.h"

namespace arena {
namespace {

// Eight checkpoints a decade, evenly spaced on a logarithmic axis.
Round CheckpointAfter(Round round) {
  constexpr std::array<Round, 8> kHundredths = {100, 133, 178, 237, 316, 422, 562, 750};
  for (Round decade = 1;; decade *= 10) {
    for (const Round step : kHundredths) {
      if (decade * step / 100 > round) return decade * step / 100;
    }
  }
}

CurvePoint Summarise(Round round, std::span<const double> regrets) {
  const auto lanes = static_cast<double>(regrets.size());
  Sum total;
  for (const double regret : regrets) total.Add(regret);
  const double mean = total.value() / lanes;
  Sum squares;
  for (const double regret : regrets) squares.Add((regret - mean) * (regret - mean));
  return {round, mean, lanes > 1 ? std::sqrt(squares.value() / (lanes - 1) / lanes) : 0};
}

double MeanGap(std::span<const Optimum> optima) {
  Sum total;
  for (const Optimum& optimum : optima) total.Add(optimum.gap);
  return total.value() / static_cast<double>(optima.size());
}

std::string DescribeDecision(const Game& game, DecisionView decision,
                             std::span<const std::string> labels) {
  // Where the optimum has a coordinate of 0, an interior-point solver leaves a residue.
  constexpr double kMaxRelativeResidue = 1e-5;
  std::vector<double> point(decision.point.begin(), decision.point.end());
  if (const auto* body = game.space->As<ConvexBody>();
      body != nullptr && !game.costs->is_linear()) {
    for (size_t i = 0; i < point.size(); ++i) {
      if (std::abs(point[i]) < kMaxRelativeResidue * body->bounding_box()[i].width()) point[i] = 0;
    }
  }
  std::string text = game.space->Describe({decision.indices, point}, labels);
  const size_t max_bytes = GetMaxDescriptionBytes(game);
  if (text.size() > max_bytes) text = Printable(text, max_bytes);
  text.shrink_to_fit();
  return text;
}

}  // namespace

Outcome JoinLanes(std::vector<LaneBlock> blocks) {
  Outcome whole = {.curve = blocks.at(0).outcome.curve};
  for (LaneBlock& block : blocks)
    std::ranges::move(block.outcome.lanes, std::back_inserter(whole.lanes));
  for (size_t i = 0; i < whole.curve.size(); ++i) {
    std::vector<double> regrets;
    for (const LaneBlock& block : blocks)
      std::ranges::copy(block.curves[i], std::back_inserter(regrets));
    whole.curve[i] = Summarise(whole.curve[i].round, regrets);
  }
  whole.learner_score = whole.adversary_score = whole.mean_regret();
  return whole;
}

Account::Account(const Game& game)
    : game_(game), losses_(game.lanes), hindsight_(game.costs->NewHindsight(game.lanes)) {}

void Account::Add(const Costs& costs, std::span<const double> losses) {
  losses_.Add(losses);
  hindsight_->Add(costs);
  if (++rounds_ == next_checkpoint_) {
    Mark();
    next_checkpoint_ = CheckpointAfter(rounds_);
  }
}

void Account::Mark() {
  if (!checkpoints_.empty() && checkpoints_.back().round == rounds_) return;
  Checkpoint& checkpoint = checkpoints_.emplace_back(Checkpoint{.round = rounds_});
  checkpoint.losses.reserve(losses_.size());
  for (size_t lane = 0; lane < losses_.size(); ++lane) checkpoint.losses.push_back(losses_[lane]);
  hindsight_->Mark();
}

LaneCurves Account::Close(std::span<const std::string> labels, Outcome& outcome) {
  Mark();
  Hindsight::Solution solution = hindsight_->Solve();
  LaneCurves curves;
  for (size_t i = 0; i < checkpoints_.size(); ++i) {
    std::vector<double>& regrets = curves.emplace_back(std::move(checkpoints_[i].losses));
    for (size_t lane = 0; lane < game_.lanes; ++lane) {
      double& best_loss = solution.optima[i][lane].loss;
      // If all decisions have the same loss, the two totals differ only by their rounding errors.
      if (game_.costs->spread() == 0) best_loss = regrets[lane];
      regrets[lane] -= best_loss;
    }
    outcome.curve.push_back(Summarise(checkpoints_[i].round, regrets));
  }
  if (labels.size() != game_.space->dimension()) labels = {};
  for (size_t lane = 0; lane < game_.lanes; ++lane) {
    const Optimum& optimum = solution.optima.back()[lane];
    outcome.lanes.push_back({.loss = losses_[lane],
                             .best_loss = optimum.loss,
                             .gap = optimum.gap,
                             .best = DescribeDecision(game_, solution.best[lane], labels)});
    if (solution.smoothing.empty()) continue;
    const std::span<const double> point = DecisionView(solution.best[lane]).point;
    outcome.lanes.back().best_point.assign(point.begin(), point.end());
    outcome.lanes.back().smoothing = solution.smoothing[lane];
  }

  // One round moves regret by at most the spread G. A seat that forfeits is charged that much for
  // each round that it did not play, so it never does better than by playing on.
  outcome.learner_score = outcome.adversary_score = outcome.mean_regret();
  for (size_t i = 0; i < outcome.curve.size(); ++i) {
    const CurvePoint& point = outcome.curve[i];
    const double at_stake = game_.costs->spread() * static_cast<double>(game_.rounds - point.round);
    for (const Forfeit& forfeit : outcome.forfeits) {
      if (forfeit.round != point.round + 1) continue;
      if (forfeit.seat == Seat::kLearner) {
        outcome.learner_score = point.mean_regret + MeanGap(solution.optima[i]) + at_stake;
      } else {
        outcome.adversary_score = point.mean_regret - at_stake;
      }
    }
  }
  return curves;
}

}  // namespace arena
