// Plays a market's history as log-wealth costs on the simplex: a decision is a portfolio.
#include <algorithm>
#include <cmath>

#include "adversaries/adversaries.h"
#include "game/formats/table_params.h"
#include "game/limits.h"

namespace arena {
namespace {

// A still market would give C = 0, and the certificate allows a term only so many times C.
constexpr double kLeastMarketBound = 0.01;

// The cost −ln(r·x): weight 1, the relatives r, offset 0 and constant 0.
void WriteDay(std::span<const double> relatives, std::span<double> cost) {
  std::ranges::fill(cost, 0);
  cost[0] = 1;
  std::ranges::copy(relatives, cost.begin() + 1);
}

class Market final : public BatchAdversary {
 public:
  explicit Market(std::shared_ptr<const Table> relatives) : relatives_(std::move(relatives)) {}

  void Act(Round round, std::span<Rng> rngs, Costs& costs) override {
    for (size_t lane = 0; lane < rngs.size(); ++lane) {
      WriteDay(relatives_->row(round - 1), LaneOf(costs, lane, costs.size() / rngs.size()));
    }
  }

 private:
  std::shared_ptr<const Table> relatives_;
};

Status CheckMarketFits(const Table& relatives, const Game& game) {
  if (game.space_spec.name != "simplex" || game.space->dimension() != relatives.names.size()) {
    return Invalid("it plays on simplex:n={}; leave the space out, or choose with columns=",
                   relatives.names.size());
  }
  if (game.cost_specs.size() != 1) return Invalid("it plays log-wealth alone; leave --costs out");
  if (game.rounds > relatives.rows()) {
    return Invalid("it has data for {} rounds, not {}", relatives.rows(), game.rounds);
  }
  Costs cost(game.width());
  for (Round round = 1; round <= game.rounds; ++round) {
    WriteDay(relatives.row(round - 1), cost);
    const Status legal = game.costs->Check(cost);
    if (!legal.ok()) {
      return legal.In(
          fmt::format("its data is out of range in row {}", relatives.row_numbers[round - 1]));
    }
  }
  return {};
}

PreparedAdversary PrepareMarket(Table table, const Args& args, std::string_view values) {
  const auto relatives = std::make_shared<const Table>(std::move(table));
  const auto [low, high] = std::ranges::minmax(relatives->values);
  const double bound = std::max({-std::log(low), std::log(high), kLeastMarketBound});
  const auto factory = [relatives](const Game& game) -> Result<AdversaryPtr> {
    ARENA_TRY(CheckMarketFits(*relatives, game));
    return std::make_unique<Market>(relatives);
  };
  const Spec space = {.name = "simplex",
                      .settings = {{"n", std::to_string(relatives->names.size())}}};
  const Spec costs = {.name = "log-wealth", .settings = {{"bound", fmt::format("{}", bound)}}};
  return {.factory = factory,
          .defaults = {.space = space,
                       .costs = {costs},
                       .rounds = relatives->rows(),
                       .labels = relatives->names,
                       .file_summary = FormatFileSummary(
                           args,
                           fmt::format("{} rounds, taken as {}, whose rise is a reward",
                                       relatives->rows(), values),
                           relatives->Describe())}};
}

Result<Table> ReadMarket(const Args& args, std::string_view noun) {
  Table table = ARENA_TRY(ReadTable(RowMeaning::kQuotes, args));
  for (size_t i = 0; i < table.values.size(); ++i) {
    if (table.values[i] >= 1 / kMaxMagnitude) continue;
    const size_t columns = table.names.size();
    return Invalid("{}: row {}, column {}: a {} must be {}, not {}", Quote(args.Text("file")),
                   table.row_numbers[i / columns], Quote(table.names[i % columns]), noun,
                   table.values[i] > 0 ? fmt::format("at least {}", 1 / kMaxMagnitude) : "positive",
                   table.values[i]);
  }
  return table;
}

Result<PreparedAdversary> PreparePrices(const Args& args) {
  Table table = ARENA_TRY(ReadMarket(args, "price"));
  if (table.rows() < 2) {
    return Invalid("{}: prices need at least two rows, as the first is the base",
                   Quote(args.Text("file")));
  }
  const size_t columns = table.names.size();
  const size_t count = table.values.size() - columns;
  for (size_t i = 0; i < count; ++i) table.values[i] = table.values[i + columns] / table.values[i];
  table.values.resize(count);
  table.row_numbers.erase(table.row_numbers.begin());
  return PrepareMarket(std::move(table), args, "prices");
}

}  // namespace

AdversaryRow PricesRow() {
  return {.name = "prices",
          .summary =
              "A market from a CSV file of prices: a column for each asset. The oldest row is the "
              "base.",
          .needs = {.any_costs = true, .family = "log-wealth"},
          .params = TableParams(RowMeaning::kQuotes, "a table of positive prices"),
          .estimate = EstimateTableBot,
          .prepare = PreparePrices};
}

AdversaryRow RelativesRow() {
  return {.name = "relatives",
          .summary = "A market from a CSV file of price relatives: each price over the one before.",
          .needs = {.any_costs = true, .family = "log-wealth"},
          .params = TableParams(RowMeaning::kQuotes,
                                "a table of positive ratios, such as 1.02 for a rise of 2%"),
          .estimate = EstimateTableBot,
          .prepare = [](const Args& args) -> Result<PreparedAdversary> {
            return PrepareMarket(ARENA_TRY(ReadMarket(args, "price relative")), args,
                                 "price relatives");
          }};
}

}  // namespace arena
