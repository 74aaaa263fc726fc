#include "server/transcript/replay.h"

#include <algorithm>
#include <numeric>

#include "arena/v1/transcript.pb.h"
#include "client/packed_rounds.h"
#include "game/recorded_game.h"
#include "proto/enums.h"
#include "proto/game_wire.h"
#include "server/transcript/chunk_file.h"
#include "server/transcript/claim.h"

namespace arena {
namespace {

// Hands out a flat array piece by piece. A piece past the end comes short, and the referee says so.
template <class T>
class Slicer {
 public:
  explicit Slicer(const auto& all) : rest_(reinterpret_cast<const T*>(all.data()), all.size()) {}

  // Appends the piece to `move`, and returns it.
  std::span<const T> Take(size_t count, auto& move) {
    const std::span<const T> taken = rest_.first(std::min(count, rest_.size()));
    move.insert(move.end(), taken.begin(), taken.end());
    rest_ = rest_.subspan(taken.size());
    return taken;
  }
  bool empty() const { return rest_.empty(); }

 private:
  std::span<const T> rest_;
};

// Hands out the rounds of a block of lanes.
class BlockReader {
 public:
  BlockReader(const v1::Rounds& rounds, size_t lanes)
      : lanes_(lanes),
        indices_(rounds.indices()),
        index_bytes_(rounds.index_bytes()),
        lengths_(rounds.lengths()),
        points_(rounds.points()),
        costs_(rounds.costs()),
        bits_(rounds.cost_bits()) {}

  // Appends the block's next moves.
  void Take(const Game& game, Decisions& decisions, Costs& costs) {
    const size_t usual = lanes_ * game.space->shape().length;
    const std::span<const uint32_t> lengths = lengths_.Take(lanes_, decisions.lengths);
    const size_t indices =
        lengths.empty() ? usual : std::accumulate(lengths.begin(), lengths.end(), size_t{0});
    if (index_bytes_.Take(indices, decisions.indices).empty())
      indices_.Take(indices, decisions.indices);
    points_.Take(usual, decisions.points);
    if (bits_.empty()) {
      costs_.Take(lanes_ * game.width(), costs);
    } else {
      UnpackCosts(bits_, game.loss_range(), lanes_ * game.width(), costs);
    }
  }

  bool empty() const {
    return indices_.empty() && index_bytes_.empty() && lengths_.empty() && points_.empty() &&
           costs_.empty() && bits_.empty();
  }

 private:
  size_t lanes_;
  Slicer<uint32_t> indices_;
  Slicer<uint8_t> index_bytes_;
  Slicer<uint32_t> lengths_;
  Slicer<double> points_;
  Slicer<double> costs_;
  std::string_view bits_;
};

Result<std::vector<BlockReader>> BlocksOf(const v1::Lap& lap, const Game& game) {
  std::vector<BlockReader> blocks;
  size_t lanes = 0;
  for (const v1::Rounds& block : lap.blocks()) {
    if (block.lanes() == 0 || block.count() != lap.blocks(0).count()) break;
    blocks.emplace_back(block, block.lanes());
    lanes += block.lanes();
  }
  if (lanes == game.lanes && std::ssize(blocks) == lap.blocks_size()) return blocks;
  return Invalid("a lap's blocks do not cover the same rounds of all {} lanes", game.lanes);
}

Result<v1::Chunk> NextChunk(ChunkDecoder& decoder, Round played) {
  const std::optional<std::string> bytes = ARENA_TRY(decoder.Next());
  if (!bytes) return IncompleteTranscript(fmt::format("it has no result after round {}", played));
  v1::Chunk chunk;
  if (!chunk.ParseFromString(*bytes))
    return Invalid("a chunk after round {} does not parse", played);
  return chunk;
}

Result<Key> KeyOf(const v1::Opening& opening) {
  Key key;
  if (opening.key().size() != key.bytes.size()) return Invalid("the transcript has no opening");
  std::ranges::copy(opening.key(), key.bytes.begin());
  return key;
}

// A transcript of format 1 may hold a file whose ambiguities were settled without an option.
Result<Game> ReadRecordedGame(GameRequest request) {
  Result<Game> game = CreateRecordedGame(request);
  if (game.ok() || !request.space || !request.space->file) return game;
  request.space->settings.push_back({"guess", "yes"});
  return CreateRecordedGame(request);
}

Result<Referee> RefereeFor(const v1::Opening& opening) {
  const Key key = ARENA_TRY(KeyOf(opening));
  const auto occupant = [](int value) {
    return wire::ReadEnum<Occupant>(value, v1::Occupant_MAX, "occupant");
  };
  const Occupant learner = ARENA_TRY(occupant(opening.learner()));
  const Occupant adversary = ARENA_TRY(occupant(opening.adversary()));
  const Game game = ARENA_TRY(ReadRecordedGame(ARENA_TRY(wire::Read(opening.settings()))));
  return Referee(game, key, learner, adversary);
}

Status PlayRounds(std::vector<BlockReader> blocks, Round count, Referee& referee,
                  const std::function<Status(const Referee&)>& on_round) {
  Decisions decisions;
  Costs costs;
  for (Round i = 0; i < count; ++i) {
    decisions.Clear();
    costs.clear();
    for (BlockReader& block : blocks) block.Take(referee.game(), decisions, costs);

    const Round round = referee.rounds_played() + 1;
    referee.Offer(round, decisions, Instant());
    referee.Offer(round, costs, Instant());
    const Referee::Step step = referee.Advance();
    if (step == Referee::Step::kForfeit) {
      return Invalid("a recorded move is illegal: {}", referee.forfeits().back().Message());
    }
    if (step != Referee::Step::kPlayed) return Invalid("round {} cannot have been played", round);
    if (on_round) ARENA_TRY(on_round(referee));
  }
  if (std::ranges::all_of(blocks, &BlockReader::empty)) return {};
  return Invalid("the chunk that ends with round {} has numbers to spare", referee.rounds_played());
}

Result<Report> CheckResult(const v1::Result& result, const v1::Opening& opening, Referee& referee) {
  Report claimed = ARENA_TRY(wire::Read(result));
  const Key key = ARENA_TRY(KeyOf(opening));
  if (claimed.id != opening.id()) return Invalid("the result is that of another match");
  if (claimed.game.seed && Key::FromSeed(*claimed.game.seed).bytes != key.bytes) {
    return Invalid("the result's seed does not give the match's key");
  }
  ARENA_TRY(
      Merge(claimed.game, referee.game().ToRequest()).In("the result is that of another game"));
  if (!claimed.outcome.interruption.empty()) referee.Interrupt(claimed.outcome.interruption);
  if (!referee.over())
    return Invalid("the result comes early, after round {}", referee.rounds_played());
  ARENA_TRY(CheckClaim(claimed.outcome, referee.Settle(claimed.game.labels), referee.game()));
  return claimed;
}

}  // namespace

Result<Report> VerifyTranscript(std::istream& file,
                                const std::function<Status(const Referee&)>& on_round) {
  ChunkDecoder decoder = ARENA_TRY(ChunkDecoder::Open(file));
  const v1::Opening opening = ARENA_TRY(NextChunk(decoder, 0)).opening();
  Referee referee = ARENA_TRY(RefereeFor(opening));
  while (true) {
    const v1::Chunk chunk = ARENA_TRY(NextChunk(decoder, referee.rounds_played()));
    if (chunk.has_rounds()) {
      const BlockReader all(chunk.rounds(), referee.game().lanes);
      ARENA_TRY(PlayRounds({all}, chunk.rounds().count(), referee, on_round));
    } else if (chunk.has_lap()) {
      std::vector<BlockReader> blocks = ARENA_TRY(BlocksOf(chunk.lap(), referee.game()));
      ARENA_TRY(PlayRounds(std::move(blocks), chunk.lap().blocks(0).count(), referee, on_round));
    } else if (chunk.has_forfeit()) {
      ARENA_TRY(referee.Uphold(ARENA_TRY(wire::Read(chunk.forfeit()))));
    } else {
      Report report = ARENA_TRY(CheckResult(chunk.result(), opening, referee));
      if (file.peek() != std::istream::traits_type::eof())
        return Invalid("bytes follow the result");
      report.transcript_hash = decoder.HeadHex();
      return report;
    }
  }
}

}  // namespace arena
