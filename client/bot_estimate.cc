#include "client/bot_estimate.h"

#include <algorithm>

#include "game/formats/file_text.h"
#include "game/limits.h"

namespace arena {

Status BotEstimate::CheckWork(const Game& game) const {
  ARENA_TRY(CheckBotWork(setup_work, "its set-up", "points, constraints or dimensions"));
  return CheckBotWork(game.all_lanes() * lane_work, "a round", work_parameters);
}

BotEstimate EstimateVectorBot(const Game& game, double vector_count) {
  constexpr double kWorkPerNumber = 50;  // A few passes, with an exponential or a random draw.
  // The prototype lane and the scratch vectors take as much as one lane and a few costs.
  const double lane_bytes = vector_count * sizeof(double) * game.space->dimension();
  return {.lane_bytes = lane_bytes,
          .shared_bytes = lane_bytes + 4.0 * sizeof(double) * game.width(),
          .lane_work = kWorkPerNumber * game.width()};
}

BotEstimate EstimateTableBot(const Args& args, const Game& game) {
  BotEstimate estimate = EstimateVectorBot(game, 0);
  estimate.shared_bytes += EstimateParsedFileBytes(args.File());
  return estimate;
}

double EstimateParsedFileBytes(std::string_view file) {
  const Result<FileText> text = FileText::Decode(file);
  if (text.ok()) file = text->view();
  constexpr double kTextCopyCount = 3;  // Decoded, split into cells, and kept as names.
  constexpr double kBytesPerCell = 20;  // Its offset in a growing array, and its value.
  constexpr double kBytesPerRow = 64;   // Its offset, its row numbers, and its times.
  const double row_count =
      1 + std::ranges::count_if(file, [](char c) { return c == '\n' || c == '\r'; });
  const double delimiter_count = std::ranges::count_if(
      file, [](char c) { return c == ',' || c == ';' || c == '\t' || c == ' '; });
  return kTextCopyCount * file.size() + kBytesPerCell * (row_count + delimiter_count) +
         kBytesPerRow * row_count;
}

}  // namespace arena
