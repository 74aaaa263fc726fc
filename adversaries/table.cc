// Plays a file of losses or rewards: a row each round, a column for each arm.
#include <algorithm>

#include "adversaries/adversaries.h"
#include "game/formats/table_params.h"
#include "game/spaces/spaces.h"

namespace arena {
namespace {

class TablePlayer final : public BatchAdversary {
 public:
  explicit TablePlayer(std::shared_ptr<const Table> table) : table_(std::move(table)) {}

  void Act(Round round, std::span<Rng> rngs, Costs& costs) override {
    const std::span<const double> row = table_->row(round - 1);
    for (size_t lane = 0; lane < rngs.size(); ++lane) {
      std::ranges::copy(row, LaneOf(costs, lane, row.size()).begin());
    }
  }

 private:
  std::shared_ptr<const Table> table_;
};

Status CheckTableFits(const Table& table, const Game& game) {
  if (game.width() != table.names.size()) {
    return Invalid(
        "it has {} columns of data, but the game has {} arms; leave the space out, or choose with "
        "columns=",
        table.names.size(), game.width());
  }
  if (game.rounds > table.rows()) {
    return Invalid("it has {} rows, too few for {} rounds", table.rows(), game.rounds);
  }
  for (Round round = 1; round <= game.rounds; ++round) {
    const Status legal = game.space->cost_set().Check(table.row(round - 1));
    if (legal.ok()) continue;
    return Invalid("in round {}, {}; leave low and high out to take them from the data", round,
                   legal.error().message);
  }
  return {};
}

GameRequest GameOfTable(const Table& table, const Args& args) {
  const auto [low, high] = std::ranges::minmax(table.values);
  return {.space = ArmsSpec(table.names.size(), {low, high}),
          .rounds = table.rows(),
          .labels = table.names,
          .file_summary = FormatFileSummary(
              args, fmt::format("{} rounds, taken as {}", table.rows(), args.Text("values")),
              table.Describe())};
}

Result<PreparedAdversary> PrepareTable(const Args& args) {
  Table costs = ARENA_TRY(ReadTable(RowMeaning::kRounds, args));
  if (args.Text("values") == "rewards") {
    for (double& value : costs.values) value = 0 - value;  // Unlike -value, this never gives -0.
  }
  const auto table = std::make_shared<const Table>(std::move(costs));
  const auto factory = [table](const Game& game) -> Result<AdversaryPtr> {
    ARENA_TRY(CheckTableFits(*table, game));
    return std::make_unique<TablePlayer>(table);
  };
  return PreparedAdversary{.factory = factory, .defaults = GameOfTable(*table, args)};
}

}  // namespace

AdversaryRow TableRow() {
  return {
      .name = "table",
      .summary =
          "Plays a CSV file: a row each round, a column for each arm, item, link or coordinate.",
      .params =
          TableParams(RowMeaning::kRounds, "a table with commas, semicolons, tabs or spaces",
                      {Param::Choice("values", {"losses", "rewards"}, "rewards are negated")}),
      .estimate = EstimateTableBot,
      .prepare = PrepareTable};
}

}  // namespace arena
