#include "client/learners/learners.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "client/doubling.h"
#include "client/learners/on_listed_decisions.h"

namespace arena {

LearnerRow UniformRow();
LearnerRow FixedRow();
LearnerRow FtlRow();
LearnerRow HedgeRow();
LearnerRow Exp3Row();
LearnerRow Exp3IxRow();
LearnerRow AwerbuchKleinbergRoutesRow();
LearnerRow WeightedMajorityRow();
LearnerRow AdaHedgeRow();
LearnerRow Exp3PRow();
LearnerRow AccountsRow();
LearnerRow TsallisInfRow();
LearnerRow FplRow();
LearnerRow FplGrRow();
LearnerRow McMahanBlumRow();
LearnerRow AwerbuchKleinbergRow();
LearnerRow ScribleRow();
LearnerRow BallOmdRow();
LearnerRow GeometricHedgeRow();
LearnerRow OgdRow();
LearnerRow BgdRow();
LearnerRow SahaTewariRow();
LearnerRow HazanLevyRow();

namespace {

// Every learner takes `doubling`, and one that is written for arms plays any short list of
// decisions.
std::vector<LearnerRow> Generalised(std::vector<LearnerRow> rows) {
  for (LearnerRow& row : rows) {
    row.params.push_back(
        Param::Choice("doubling", {"no", "yes"}, "restart after 1, 2, 4, … rounds"));
    row.needs.listable = std::exchange(row.needs.arms, false);
  }
  return rows;
}

bool TunedByHand(const LearnerRow& row, const Spec& spec) {
  return std::ranges::any_of(row.params, [&](const Param& param) {
    return param.type != Param::Type::kChoice && spec.Find(param.name) != nullptr;
  });
}

Result<BotEstimate> EstimateLearnerRow(const LearnerRow& row, const Args& args, const Game& game) {
  ARENA_TRY(row.needs.Check(game));
  const auto estimate_on = [&](const Game& inner_game) {
    BotEstimate estimate = row.estimate(args, inner_game);
    if (args.Text("doubling") == "yes") {
      // The next epoch's learner is built before the last is destroyed, and observations are
      // copied.
      estimate.lane_bytes = 2 * (estimate.lane_bytes + sizeof(double) * inner_game.width());
      estimate.shared_bytes *= 2;
    }
    return estimate;
  };
  const BotEstimate estimate = row.needs.listable
                                   ? ARENA_TRY(EstimateOnListedDecisions(estimate_on, game))
                                   : estimate_on(game);
  ARENA_TRY(estimate.CheckWork(game));
  return estimate;
}

}  // namespace

const std::vector<LearnerRow>& Learners() {
  static const std::vector<LearnerRow> table = Generalised({
      UniformRow(),
      FixedRow(),
      FtlRow(),
      HedgeRow(),
      Exp3Row(),
      Exp3IxRow(),
      AwerbuchKleinbergRoutesRow(),
      WeightedMajorityRow(),
      AdaHedgeRow(),
      Exp3PRow(),
      AccountsRow(),
      TsallisInfRow(),
      FplRow(),
      FplGrRow(),
      McMahanBlumRow(),
      AwerbuchKleinbergRow(),
      ScribleRow(),
      BallOmdRow(),
      GeometricHedgeRow(),
      OgdRow(),
      BgdRow(),
      SahaTewariRow(),
      HazanLevyRow(),
  });
  return table;
}

Result<LearnerFactory> HouseLearner(const Spec& spec) {
  const LearnerRow* row = ARENA_TRY(FindRow(Learners(), spec, "learner"));
  const Args args = ARENA_TRY(Args::Bind(spec, row->params));
  LearnerFactory make = [row, args](const Game& game) -> Result<LearnerPtr> {
    const LearnerFactory epochs = row->prepare != nullptr
                                      ? ARENA_TRY(row->prepare(args, game))
                                      : LearnerFactory(std::bind_front(row->make, args));
    return args.Text("doubling") == "yes" ? WithDoubling(epochs)(game) : epochs(game);
  };
  if (row->needs.listable) make = std::bind_front(OnListedDecisions, make);
  return [row, args, make](const Game& game) -> Result<LearnerPtr> {
    const std::string context = FormatBotErrorContext(row->name);
    ARENA_TRY(EstimateLearnerRow(*row, args, game).In(context));
    return make(game).In(context);
  };
}

Result<BotEstimate> EstimateLearner(const Spec& spec, const Game& game) {
  const LearnerRow* row = ARENA_TRY(FindRow(Learners(), spec, "learner"));
  const Args args = ARENA_TRY(Args::Bind(spec, row->params));
  return EstimateLearnerRow(*row, args, game).In(FormatBotErrorContext(row->name));
}

std::optional<double> ProvenBound(const Spec& spec, const Game& game, bool adaptive) {
  const Result<const LearnerRow*> found = FindRow(Learners(), spec, "learner");
  if (!found.ok()) return std::nullopt;
  const LearnerRow& row = **found;
  if (row.bound == nullptr || (adaptive && row.holds != Holds::kAdaptive)) return std::nullopt;
  if (game.feedback == FeedbackKind::kOneBit || !EstimateLearner(spec, game).ok())
    return std::nullopt;
  const Result<Args> args = Args::Bind(spec, row.params);
  if (!args.ok() || args->Text("doubling") == "yes" || TunedByHand(row, spec)) return std::nullopt;
  const Result<Game> seen = row.needs.listable ? AsArms(game) : game;
  if (!seen.ok()) return std::nullopt;
  const std::optional<double> bound = row.bound(*args, *seen);
  if (!bound || !std::isfinite(*bound)) return std::nullopt;
  return *bound * game.loss_range().width();
}

}  // namespace arena
