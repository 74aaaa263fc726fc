#include "adversaries/adversaries.h"

namespace arena {

AdversaryRow ConstantRow();
AdversaryRow CoinFlipsRow();
AdversaryRow BernoulliRow();
AdversaryRow PunishLastRow();
AdversaryRow BestResponseRow();
AdversaryRow BiasedCoinRow();
AdversaryRow FreeFlowRow();
AdversaryRow CongestionRow();
AdversaryRow TrafficGodsRow();
AdversaryRow PunishFirstRow();
AdversaryRow FtlKillerRow();
AdversaryRow ThresholdRow();
AdversaryRow SwitchingRow();
AdversaryRow DriftingRow();
AdversaryRow StochasticallyConstrainedRow();
AdversaryRow TableRow();
AdversaryRow RandomConvexRow();
AdversaryRow FixedQuadraticRow();
AdversaryRow DriftingQuadraticRow();
AdversaryRow KinkedRow();
AdversaryRow FleeingRow();
AdversaryRow PricesRow();
AdversaryRow RelativesRow();

namespace {

Result<BotEstimate> EstimateAdversaryRow(const AdversaryRow& row, const Args& args,
                                         const Game& game) {
  ARENA_TRY(row.needs.Check(game));
  const BotEstimate estimate = row.estimate(args, game);
  ARENA_TRY(estimate.CheckWork(game));
  return estimate;
}

}  // namespace

const std::vector<AdversaryRow>& Adversaries() {
  static const std::vector<AdversaryRow> table = {
      ConstantRow(),
      CoinFlipsRow(),
      BernoulliRow(),
      PunishLastRow(),
      BestResponseRow(),
      BiasedCoinRow(),
      FreeFlowRow(),
      CongestionRow(),
      TrafficGodsRow(),
      PunishFirstRow(),
      FtlKillerRow(),
      ThresholdRow(),
      SwitchingRow(),
      DriftingRow(),
      StochasticallyConstrainedRow(),
      TableRow(),
      RandomConvexRow(),
      FixedQuadraticRow(),
      DriftingQuadraticRow(),
      KinkedRow(),
      FleeingRow(),
      PricesRow(),
      RelativesRow(),
  };
  return table;
}

Result<PreparedAdversary> HouseAdversary(const Spec& spec) {
  const AdversaryRow* row = ARENA_TRY(FindRow(Adversaries(), spec, "adversary"));
  const Args args = ARENA_TRY(Args::Bind(spec, row->params));
  PreparedAdversary prepared;
  if (row->prepare != nullptr) {
    prepared = ARENA_TRY(row->prepare(args));
  } else {
    prepared.factory = std::bind_front(row->make, args);
  }
  prepared.factory = [row, args,
                      make = prepared.factory](const Game& game) -> Result<AdversaryPtr> {
    const std::string context = FormatBotErrorContext(row->name);
    ARENA_TRY(EstimateAdversaryRow(*row, args, game).In(context));
    return make(game).In(context);
  };
  return prepared;
}

Result<BotEstimate> EstimateAdversary(const Spec& spec, const Game& game) {
  const AdversaryRow* row = ARENA_TRY(FindRow(Adversaries(), spec, "adversary"));
  const Args args = ARENA_TRY(Args::Bind(spec, row->params));
  return EstimateAdversaryRow(*row, args, game).In(FormatBotErrorContext(row->name));
}

}  // namespace arena
