#include "client/lane_blocks.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <mutex>
#include <utility>

#include "client/lap_relay.h"
#include "client/local_match.h"

namespace arena {
namespace {

// About what a lane keeps: its two random streams, and a few arrays as wide as a cost.
constexpr size_t kLaneBytes = 2 * sizeof(Rng);
constexpr size_t kLaneBytesPerNumber = 64;
constexpr size_t kBlockBytes = size_t{256} << 10;
constexpr std::chrono::milliseconds kSlowBuild{2};
constexpr int kPlayPerBuild = 32;  // Blocks grow until building their bots costs this much less.
constexpr Round kRoundsPerReport = 64;

size_t Divided(size_t whole, size_t parts) { return (whole + parts - 1) / parts; }

// Each thread starts blocks while there are lanes left, and then plays the next lap of whichever
// block is furthest behind. Unless moves are wanted, the whole match is one lap.
class BlockRun {
 public:
  BlockRun(const Game& game, const LearnerFactory& learner, const AdversaryFactory& adversary,
           const RunOptions& options, const BlockOptions& blocks, LapRelay& relay)
      : game_(game),
        learner_(learner),
        adversary_(adversary),
        options_(options),
        blocks_(blocks),
        threads_(blocks.one_block ? 1 : std::clamp<size_t>(blocks.threads, 1, game.lanes)),
        lap_(blocks.on_lap ? blocks.lap : game.rounds),
        relay_(relay) {}

  // Nothing, if one of several blocks was refused or cut short.
  std::optional<Result<Outcome>> Play() {
    const size_t size = blocks_.one_block
                            ? game_.lanes
                            : kBlockBytes / (kLaneBytes + kLaneBytesPerNumber * game_.width());
    const Range own = Claim(size);  // First, so that this thread has something to report.
    std::vector<std::future<void>> others(threads_ - 1);
    for (auto& other : others) {
      other = std::async(std::launch::async, [&] { Work(Claim(size), false); });
    }
    Work(own, true);
    for (auto& other : others) other.get();
    if (const Status handed = relay_.status(); !handed.ok()) return handed.error();
    if (odd_end_) return own.lanes == game_.lanes ? std::move(odd_end_) : std::nullopt;
    std::vector<LaneBlock> in_order;
    in_order.reserve(ended_.size());
    for (auto& [first, block] : ended_) in_order.push_back(std::move(block));
    return JoinLanes(std::move(in_order));
  }

 private:
  struct Range {
    size_t first;
    size_t lanes;
  };
  struct Block {
    Range range;
    LocalMatch match;
  };

  void Work(Range range, bool reports) try {
    for (; range.lanes > 0; range = Claim(range.lanes)) {
      const Instant begun = std::chrono::steady_clock::now();
      Result<Block> block = Build(range);
      if (!block.ok()) return Spoil(block.error());
      if (reports && options_.on_round && !std::exchange(reported_, true)) options_.on_round(0);
      const Instant built = std::chrono::steady_clock::now();
      PlayLap(block.Take(), reports);
      range.lanes = Grown(range.lanes, built - begun, std::chrono::steady_clock::now() - built);
    }
    while (std::optional<Block> block = FurthestBehind()) PlayLap(*std::move(block), reports);
  } catch (...) {
    spoilt_.request_stop();  // Or the other threads would wait for its block.
    throw;
  }

  // The next block's size, from how long one took to build and to play its first lap. In laps all
  // blocks live at once, so bots that are slow to build, and so large, get one block for each
  // thread.
  size_t Grown(size_t lanes, Duration building, Duration playing) const {
    if (lap_ < game_.rounds) return building > kSlowBuild ? game_.lanes : lanes;
    return lanes * (1 + kPlayPerBuild * building / (playing + Duration(1)));
  }

  // Each thread's share is cut into equal blocks, of at most `most` lanes if that is one or more.
  Range Claim(size_t most) {
    const size_t share = Divided(game_.lanes, threads_);
    const std::lock_guard lock(mutex_);
    const size_t left = spoilt_.stop_requested() ? 0 : game_.lanes - claimed_;
    const size_t lanes = std::min(Divided(share, Divided(share, std::max<size_t>(most, 1))), left);
    return {std::exchange(claimed_, claimed_ + lanes), lanes};
  }

  Result<Block> Build(Range range) const {
    Game game = game_;
    game.lanes = range.lanes;
    game.lanes_elsewhere = game_.all_lanes() - range.lanes;
    Key key = options_.MatchKey();
    key.first_lane = range.first;
    return Block{range, ARENA_TRY(LocalMatch::Start(game, learner_, adversary_, key))};
  }

  std::optional<Block> FurthestBehind() {
    std::unique_lock lock(mutex_);
    if (waiting_.empty()) return std::nullopt;
    auto next = waiting_.extract(waiting_.begin());
    lock.unlock();
    if (!relay_.AwaitRoom(next.key().first, spoilt_.get_token())) return std::nullopt;
    return std::move(next.mapped());
  }

  void PlayLap(Block block, bool reports) {
    Referee& referee = block.match.referee();
    const Round start = referee.rounds_played();
    PackedRounds moves(referee.game());
    RunOptions options = {.stop = options_.stop};
    if (blocks_.on_lap) {
      options.on_moves = [&](const Decisions& decisions, const Costs& costs) {
        moves.Add(decisions, costs);
        return Status();
      };
    }
    const Round end = std::min(start + lap_, game_.rounds);
    const Round step = blocks_.one_block ? 1 : kRoundsPerReport;
    while (!referee.over() && referee.rounds_played() < end) {
      if (spoilt_.stop_requested()) return;
      const Round before = referee.rounds_played();
      const Status played = block.match.PlayTo(std::min(before + step, end), options);
      if (!played.ok()) return Spoil(played.error());
      const uint64_t all = lane_rounds_ += (referee.rounds_played() - before) * block.range.lanes;
      if (reports && options_.on_round && all >= game_.lanes) options_.on_round(all / game_.lanes);
    }
    // A lap that is cut short in one of several blocks is never whole.
    if (moves.count() > 0 && (referee.rounds_played() == end || moves.lanes() == game_.lanes)) {
      relay_.Add(start, block.range.first, std::move(moves));
      if (!relay_.status().ok()) spoilt_.request_stop();
    }
    if (referee.over()) return End(block);
    const std::lock_guard lock(mutex_);
    waiting_.emplace(std::pair(referee.rounds_played(), block.range.first), std::move(block));
  }

  void End(Block& block) {
    LaneBlock ended;
    ended.outcome = block.match.referee().Settle(options_.labels, &ended.curves);
    if (ended.outcome.ending != Ending::kCompleted) return Spoil(std::move(ended.outcome));
    const std::lock_guard lock(mutex_);
    ended_[block.range.first] = std::move(ended);
  }

  void Spoil(Result<Outcome> end) {
    const std::lock_guard lock(mutex_);
    odd_end_ = std::move(end);
    spoilt_.request_stop();
  }

  const Game& game_;
  const LearnerFactory& learner_;
  const AdversaryFactory& adversary_;
  const RunOptions& options_;
  const BlockOptions& blocks_;
  const size_t threads_;
  const Round lap_;
  LapRelay& relay_;
  bool reported_ = false;

  std::atomic<uint64_t> lane_rounds_ = 0;
  std::stop_source spoilt_;
  std::mutex mutex_;
  size_t claimed_ = 0;
  std::map<std::pair<Round, size_t>, Block> waiting_;  // By rounds played, and then by first lane.
  std::map<size_t, LaneBlock> ended_;                  // By their first lanes.
  std::optional<Result<Outcome>> odd_end_;
};

}  // namespace

// A refusal or a forfeit concerns the whole match, so then the whole match is played. One seed
// gives the same moves again, so it goes on from the laps that were handed over.
Result<Outcome> RunMatchInBlocks(const Game& game, const LearnerFactory& learner,
                                 const AdversaryFactory& adversary, const RunOptions& options,
                                 const BlockOptions& blocks) {
  ARENA_CHECK(!options.on_moves && !(blocks.on_lap && options.stop.stop_possible()));
  LapRelay relay(game.lanes, blocks);
  auto outcome = BlockRun(game, learner, adversary, options, blocks, relay).Play();
  if (outcome) return *std::move(outcome);
  relay.Reset();
  BlockOptions whole = blocks;
  whole.one_block = true;
  return BlockRun(game, learner, adversary, options, whole, relay).Play().value();
}

}  // namespace arena
