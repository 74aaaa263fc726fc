#include "game/costs/convex_hindsight.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "game/costs/cost_history.h"
#include "game/game_estimate.h"
#include "game/limits.h"
#include "game/solver/barrier_newton.h"

namespace arena {
namespace {

class ConvexHindsight final : public Hindsight {
 public:
  ConvexHindsight(std::shared_ptr<const ConvexCosts> costs, size_t lanes)
      : costs_(std::move(costs)), histories_(lanes) {
    histories_[0].emplace(*costs_);
  }

  // Lane 0 goes last, so that a lane which parts from it copies only the rounds that they shared.
  void Add(const Costs& costs) override {
    const Numbers first = LaneOf(costs, 0, costs_->width());
    for (size_t lane = histories_.size(); lane-- > 0;) {
      const Numbers cost = LaneOf(costs, lane, costs_->width());
      std::optional<CostHistory>& history = histories_[lane];
      if (!history && !std::ranges::equal(cost, first)) history = histories_[0];
      if (history) history->Add(cost);
    }
  }

  void Mark() override {
    ++marks_;
    for (std::optional<CostHistory>& history : histories_) {
      if (history) history->Mark();
    }
  }

  Solution Solve() override {
    Solution solution = {.optima = std::vector(marks_, std::vector<Optimum>(histories_.size()))};
    for (size_t lane = 0; lane < histories_.size(); ++lane) {
      if (histories_[lane]) {
        SolveLane(lane, solution);
        histories_[lane].reset();
        continue;
      }
      for (std::vector<Optimum>& optima : solution.optima) optima[lane] = optima[0];
      solution.best.push_back(solution.best[0]);
      solution.smoothing.push_back(solution.smoothing[0]);
    }
    return solution;
  }

 private:
  void SolveLane(size_t lane, Solution& solution) const {
    BarrierNewton solver(costs_->body());
    CostHistory::Total total(*histories_[lane]);
    for (size_t mark = 0; mark < marks_; ++mark) {
      total.MoveTo(mark);
      const double rounds = std::max(1.0, static_cast<double>(total.rounds()));
      const double allowed = kGapPerRound * costs_->bound() * rounds;
      const bool last = mark + 1 == marks_;
      const Certificate& found =
          solver.Minimise(total, {.cost_scale = costs_->bound(),
                                  .rounds = rounds,
                                  .aim = last ? std::min(kGapAim, allowed) : allowed,
                                  .allowed = allowed,
                                  .lands = last});
      solution.optima[mark][lane] = {found.loss, found.gap};
      if (!last) continue;
      solution.best.emplace_back(found.point);
      solution.smoothing.push_back(found.smoothing);
    }
  }

  std::shared_ptr<const ConvexCosts> costs_;
  // A lane has none while all its costs have been those of lane 0, as in a market.
  std::vector<std::optional<CostHistory>> histories_;
  size_t marks_ = 0;
};

}  // namespace

std::unique_ptr<Hindsight> NewConvexHindsight(std::shared_ptr<const ConvexCosts> costs,
                                              size_t lanes) {
  return std::make_unique<ConvexHindsight>(std::move(costs), lanes);
}

double ConvexCosts::history_bytes(size_t lanes, Round rounds) const {
  return static_cast<double>(lanes) *
         CostHistory::Bytes(*this, rounds, GetMaxCheckpointCount(rounds));
}

// Each stored number meets a row of the Hessian, and at each mark the Hessian is factored.
double ConvexCosts::solver_work(size_t lanes, Round rounds) const {
  const auto d = static_cast<double>(body().dimension());
  double work = static_cast<double>(GetMaxCheckpointCount(rounds)) * d * d * d / 3;
  for (const TermPtr& term : terms_) {
    if (term->folded_width() == 0) work += static_cast<double>(rounds * term->width()) * d;
  }
  return static_cast<double>(lanes) * work;
}

}  // namespace arena
