#include "server/core/memory_estimate.h"

#include <algorithm>
#include <cmath>

#include "adversaries/adversaries.h"
#include "client/learners/learners.h"
#include "game/game_estimate.h"
#include "game/limits.h"

namespace arena {
namespace {

// Of a result or an attachment: the parsed value, its protobuf message, the serialized bytes, and
// the buffers of gRPC and of the database driver.
constexpr double kMessageCopyCount = 8;

double GetFileBytes(const Spec& spec) { return spec.file ? spec.file->size() : 0; }

// Of one lane's LaneOutcome::best, before it is truncated.
double EstimateDescriptionBytes(const Game& game, std::span<const std::string> labels) {
  constexpr double kBytesPerLabel = 20;  // A separator, and a simplex's weight.
  const SpaceEstimate space = EstimateSpace(game);
  if (labels.size() != game.space->dimension()) return space.description_bytes;
  const double max_label_bytes = std::ranges::max(labels, {}, &std::string::size).size();
  return space.description_bytes +
         space.description_label_count * (max_label_bytes + kBytesPerLabel);
}

// Running totals, checkpoints, the moves and observations in flight, and the solver.
double EstimateRefereeBytes(const Game& game) {
  constexpr double kBytesPerLane = 1536;  // Random streams, a bot object, and the lane's outcome.
  constexpr double kBytesPerCheckpoint = sizeof(double) + sizeof(Optimum);
  constexpr double kBytesPerNumber = 64;  // Totals, and the copies of the current round.
  constexpr double kWindowCount = 3;  // Moves sent ahead; observations unsent, and kept to resend.
  const DecisionShape& shape = game.space->shape();
  const double decision_width =
      shape.kind == DecisionShape::Kind::kPoint ? shape.length : shape.length / 2.0;
  const double feedback_width =
      game.feedback == FeedbackKind::kFull
          ? game.width() + (game.costs->is_linear() ? 0 : shape.length)
          : (game.feedback == FeedbackKind::kSemiBandit ? shape.length : 0);
  const double window_bytes = kWindowCount * sizeof(double) * std::min(game.window(), game.rounds);
  const double lane_bytes = kBytesPerLane +
                            kBytesPerCheckpoint * GetMaxCheckpointCount(game.rounds) +
                            kBytesPerNumber * (game.width() + decision_width + feedback_width) +
                            window_bytes * game.width();
  if (game.costs->is_linear()) return game.lanes * lane_bytes;

  constexpr double kHistoryBytesPerFamily = 256;  // The arrays of a lane's CostHistory, when empty.
  constexpr double kMatrixCount = 10;  // Hessians and their factors, and the vertex list.
  const double dimension = game.space->dimension();
  return game.lanes * (lane_bytes + kHistoryBytesPerFamily * game.cost_specs.size()) +
         game.costs->history_bytes(game.lanes, game.rounds) +
         kMatrixCount * sizeof(double) * dimension * dimension;
}

// The space, and its description in each Start message.
double EstimateSpaceBytes(const Game& game) {
  const Spec& spec = game.space_spec;
  return EstimateSpace(game).bytes + kMessageCopyCount * GetFileBytes(spec) +
         (spec.file ? EstimateParsedFileBytes(*spec.file) : 0);
}

// The chunks that wait to be written, each of at least one round, and the compressor.
double EstimateRecorderBytes(const Game& game) {
  constexpr double kChunkCopyCount = 6;
  constexpr double kFixedBytes = 2 << 20;
  if (!game.recorded) return 0;
  const double round_bytes =
      game.lanes * sizeof(double) * (game.width() + game.space->shape().length);
  return kFixedBytes + kChunkCopyCount * round_bytes;
}

// Each round's buffers are allocated on one thread and freed on another, so over the first rounds
// each thread's malloc arena comes to retain some. Larger buffers are unmapped when they are freed.
double EstimateRetainedBytes(const Game& game) {
  constexpr double kMmapThresholdBytes = 32 << 20;
  constexpr Round kRoundsToSteadyState = 8;
  const double copies_per_round = game.recorded ? 5 : 2;
  const double move_bytes = game.lanes * sizeof(double) * game.width();
  return copies_per_round * std::min(game.rounds, kRoundsToSteadyState) *
         std::min(move_bytes, kMmapThresholdBytes);
}

// The labels are copied on the way in, with the request, as well as on the way out.
double EstimateOutcomeBytes(const Game& game, std::span<const std::string> labels) {
  constexpr double kBytesPerString = 64;  // The object and its allocation header.
  double label_bytes = 0;
  for (const std::string& label : labels) label_bytes += kBytesPerString + label.size();
  return kMessageCopyCount * (EstimateResultBytes(game, labels) + label_bytes) +
         2 * EstimateDescriptionBytes(game, labels);
}

Result<double> EstimateBotBytes(Seat seat, const Spec& spec, const Game& game) {
  const bool is_learner = seat == Seat::kLearner;
  const bool has_row = is_learner ? FindRow(Learners(), spec, "learner").ok()
                                  : FindRow(Adversaries(), spec, "adversary").ok();
  if (!has_row) return 0.0;
  const BotEstimate estimate =
      ARENA_TRY(is_learner ? EstimateLearner(spec, game) : EstimateAdversary(spec, game));
  return game.lanes * estimate.lane_bytes + estimate.shared_bytes +
         kMessageCopyCount / 2 * GetFileBytes(spec);
}

// A match has at most one stand-in, as it ends when its last remote seat forfeits.
Result<double> EstimateStandInBytes(const Game& game) {
  double bytes = 0;
  for (const Seat seat : {Seat::kLearner, Seat::kAdversary}) {
    const std::string context = fmt::format("the {}'s stand-in", Name(seat));
    bytes =
        std::max(bytes, ARENA_TRY(EstimateBotBytes(seat, game.StandIn(seat), game).In(context)));
  }
  return bytes;
}

Result<double> EstimateBuiltinBytes(const Game& game, const BuiltinBots& bots) {
  Game member_game = game;
  member_game.lanes = std::max<size_t>(1, game.lanes / bots.specs.size());
  // A panel copies each lane's random stream, and one member's share of each move and observation.
  double bytes =
      bots.specs.size() == 1
          ? 0
          : game.lanes * sizeof(Rng) + 2.0 * member_game.lanes * sizeof(double) * game.width();
  for (const Spec& spec : bots.specs) {
    bytes += ARENA_TRY(EstimateBotBytes(bots.seat, spec, member_game));
  }
  return bytes;
}

}  // namespace

double AttachedBytes(const JoinRequest& join) {
  double bytes = join.against ? GetFileBytes(*join.against) : 0;
  for (const GameRequest* request : {&join.game, &join.defaults}) {
    if (request->space) bytes += GetFileBytes(*request->space);
    for (const Spec& spec : request->costs) bytes += GetFileBytes(spec);
    for (const std::string& label : request->labels) bytes += sizeof(std::string) + label.size();
  }
  return bytes;
}

double EstimateResultBytes(const Game& game, std::span<const std::string> labels) {
  constexpr double kFixedBytes = 8192;  // Names, settings, forfeits and the curve.
  constexpr double kBytesPerLane = 48;  // Its figures and field tags.
  constexpr double kBytesPerLabel = 3;  // A field tag and a length.
  const double description_bytes =
      std::min<double>(EstimateDescriptionBytes(game, labels), GetMaxDescriptionBytes(game));
  const double point_bytes = game.costs->is_linear() ? 0 : sizeof(double) * game.space->dimension();
  double bytes = kFixedBytes + game.lanes * (kBytesPerLane + description_bytes + point_bytes);
  for (const std::string& label : labels) bytes += kBytesPerLabel + label.size();
  return bytes;
}

Result<double> EstimateMatchBytes(const Game& game, std::span<const std::string> labels,
                                  const BuiltinBots& bots) {
  const double bot_bytes =
      ARENA_TRY(bots.specs.empty() ? EstimateStandInBytes(game) : EstimateBuiltinBytes(game, bots));
  if (bots.specs.empty() || bots.seat == Seat::kLearner) {
    ARENA_TRY(CheckBotWork(game.lanes * EstimateCertificateWork(game),
                           "validating a remote adversary's move", "lanes, rows or dimensions"));
  }
  // Quotas sums whole numbers.
  return std::ceil(bot_bytes + EstimateRefereeBytes(game) + EstimateSpaceBytes(game) +
                   EstimateRecorderBytes(game) + EstimateRetainedBytes(game) +
                   EstimateOutcomeBytes(game, labels));
}

}  // namespace arena
