#include "server/transcript/rounds_csv.h"

#include <array>

#include <fmt/compile.h>

#include "server/transcript/replay.h"

namespace arena {
namespace {

constexpr size_t kCsvBlockBytes = size_t{1} << 16;

// A point has a column for each coordinate. Indices share one, parted by spaces.
void AddHeader(const Game& game, std::string& text) {
  const DecisionShape& shape = game.space->shape();
  text += "round,lane";
  if (shape.kind == DecisionShape::Kind::kPoint) {
    for (size_t i = 0; i < shape.length; ++i) text += fmt::format(",x{}", i);
  } else {
    text += ",decision";
  }
  text += ",loss";
  for (size_t i = 0; i < game.width(); ++i) text += fmt::format(",cost{}", i);
  text += '\n';
}

// As fmt writes them. A format that is parsed at run time would take longer than the numbers do.
template <class Number>
void AddNumbers(std::span<const Number> numbers, char between, std::string& text) {
  std::array<char, 32> digits{};
  for (const Number& number : numbers) {
    if (&number != numbers.data()) text += between;
    text.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number));
  }
}

void AddRows(const Referee& referee, std::string& text) {
  const Game& game = referee.game();
  referee.scored_decisions().ForEach(game.lanes, [&](size_t lane, DecisionView decision) {
    const auto cost = LaneOf(referee.played_costs(), lane, game.width());
    text += fmt::format(FMT_COMPILE("{},{},"), referee.rounds_played(), lane);
    AddNumbers(decision.indices, ' ', text);
    AddNumbers(decision.point, ',', text);
    text += fmt::format(FMT_COMPILE(",{},"), game.costs->Loss(cost, decision));
    AddNumbers(cost, ',', text);
    text += '\n';
  });
}

}  // namespace

Status WriteRoundsCsv(std::istream& transcript, OutputFile& csv) {
  std::string text;
  ARENA_TRY(VerifyTranscript(transcript, [&](const Referee& referee) -> Status {
    if (referee.rounds_played() == 1) AddHeader(referee.game(), text);
    AddRows(referee, text);
    if (text.size() < kCsvBlockBytes) return {};
    return csv.Write(std::exchange(text, {}));
  }));
  return csv.Write(text);
}

}  // namespace arena
