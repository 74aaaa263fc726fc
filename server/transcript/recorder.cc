#include "server/transcript/recorder.h"

#include <condition_variable>
#include <mutex>
#include <utility>

#include "arena/v1/transcript.pb.h"
#include "proto/enums.h"
#include "proto/game_wire.h"
#include "server/core/catch_exceptions.h"
#include "server/core/mailbox.h"
#include "server/limits.h"
#include "server/os/files.h"
#include "server/transcript/chunk_file.h"

namespace arena {
namespace {

using Compression = ChunkEncoder::Compression;

constexpr size_t kChunkTargetBytes = size_t{128} << 10;
constexpr size_t kLapBytes = size_t{6} << 20;  // Unless its costs are packed.
constexpr size_t kFewRounds = 4;
constexpr int kMaxUnwrittenChunks = 3;

size_t RoundBytes(const Game& game) {
  const DecisionShape& shape = game.space->shape();
  const size_t decision = shape.kind == DecisionShape::Kind::kPoint
                              ? sizeof(double) * shape.length
                              : sizeof(uint32_t) * (shape.length + 1);
  return game.lanes * (decision + sizeof(double) * game.width());
}

void WriteRounds(const PackedRounds& packed, v1::Rounds& rounds) {
  rounds.set_count(packed.count());
  wire::Copy(packed.decisions().indices, rounds.mutable_indices());
  wire::Copy(packed.decisions().lengths, rounds.mutable_lengths());
  wire::Copy(packed.decisions().points, rounds.mutable_points());
  wire::Copy(packed.costs(), rounds.mutable_costs());
  rounds.set_index_bytes(packed.index_bytes());
  rounds.set_cost_bits(packed.cost_bits());
}

// A lap may be large, so each copy of it goes as soon as the next is made.
v1::Chunk ChunkOf(std::vector<PackedRounds> blocks) {
  v1::Chunk chunk;
  if (blocks.size() == 1) {
    WriteRounds(blocks[0], *chunk.mutable_rounds());
    return chunk;
  }
  for (PackedRounds& each : blocks) {
    const PackedRounds block = std::move(each);
    v1::Rounds& rounds = *chunk.mutable_lap()->add_blocks();
    WriteRounds(block, rounds);
    rounds.set_lanes(block.lanes());
  }
  return chunk;
}

// The file, and the count of chunks on their way to it. Shared with the tasks that write them.
class ChunkSink {
 public:
  explicit ChunkSink(OutputFile file) : file_(std::move(file)) {}

  void Expect() {
    const std::lock_guard lock(mutex_);
    ++unwritten_;
  }

  // `serialize` returns the chunk's bytes.
  template <class Serialize>
  void Write(Serialize serialize, Compression compression) {
    const Status written =
        CatchExceptions([&] { return file_.Write(encoder_.Encode(serialize(), compression)); });
    std::unique_lock lock(mutex_);
    if (status_.ok()) status_ = written;
    --unwritten_;
    const Task wake = std::exchange(wake_, nullptr);
    lock.unlock();
    changed_.notify_all();
    if (wake) wake();
  }

  Result<bool> Ready(const Task& wake) {
    const std::lock_guard lock(mutex_);
    ARENA_TRY(status_);
    if (unwritten_ < kMaxUnwrittenChunks) return true;
    wake_ = wake;
    return false;
  }

  // Waits for every chunk to reach the disk, and returns the last hash.
  Result<std::string> Finish() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return unwritten_ == 0; });
    ARENA_TRY(status_);
    ARENA_TRY(file_.Sync());
    return encoder_.HeadHex();
  }

 private:
  OutputFile file_;
  ChunkEncoder encoder_;

  std::mutex mutex_;
  std::condition_variable changed_;
  int unwritten_ = 0;
  Status status_;
  Task wake_;
};

class Recorder final : public TranscriptRecord {
 public:
  Recorder(std::filesystem::path path, OutputFile file, const Game& game, InOrder in_order)
      : path_(std::move(path)),
        sink_(std::make_shared<ChunkSink>(std::move(file))),
        in_order_(std::move(in_order)),
        game_(game),
        pending_(game) {}

  void AddRound(const Decisions& decisions, const Costs& costs) override {
    pending_.Add(decisions, costs);
    if (pending_.bytes() >= kChunkTargetBytes) Flush();
  }

  // A block is fetched into the cache once a lap, so a wide match takes more memory for a few
  // rounds.
  Round lap() const override {
    const size_t bytes = RoundBytes(game_);
    return std::max(kLapBytes / bytes,
                    std::clamp<size_t>(kFewRounds * kLapBytes / bytes, 1, kFewRounds));
  }

  void AddLap(std::vector<PackedRounds> blocks) override {
    sink_->Expect();
    in_order_([sink = sink_, blocks = std::move(blocks)]() mutable {
      // A match in several blocks has no core to spare.
      const auto compression = blocks.size() > 1 ? Compression::kHasty : Compression::kUsual;
      const auto serialize = [&] { return ChunkOf(std::move(blocks)).SerializeAsString(); };
      sink->Write(serialize, compression);
    });
  }

  void AddForfeit(const Forfeit& forfeit) override {
    Emit([&](v1::Chunk& chunk) { wire::Write(forfeit, *chunk.mutable_forfeit()); });
  }

  Result<bool> Ready(const Task& wake) override { return sink_->Ready(wake); }

  Status Commit(Report& report) override {
    Emit([&](v1::Chunk& chunk) { wire::Write(report, *chunk.mutable_result()); });
    report.transcript_hash = ARENA_TRY(sink_->Finish());
    return {};
  }

  void Discard() override {
    std::error_code ignored;
    std::filesystem::remove(path_, ignored);
  }

  // Sends a chunk of its own, after the rounds so far.
  template <class Fill>
  void Emit(Fill fill) {
    if (pending_.count() > 0) Flush();
    v1::Chunk chunk;
    fill(chunk);
    Task write = [sink = sink_, bytes = chunk.SerializeAsString()] {
      sink->Write([&] { return std::string_view(bytes); }, Compression::kUsual);
    };
    sink_->Expect();
    in_order_(std::move(write));
  }

 private:
  void Flush() {
    std::vector<PackedRounds> whole;
    whole.push_back(std::exchange(pending_, PackedRounds(game_)));
    AddLap(std::move(whole));
  }

  std::filesystem::path path_;
  std::shared_ptr<ChunkSink> sink_;
  InOrder in_order_;
  Game game_;
  PackedRounds pending_;
};

}  // namespace

double TranscriptBytes(const Game& game) {
  const size_t file = game.space_spec.file ? game.space_spec.file->size() : 0;
  return 1.01 * static_cast<double>(RoundBytes(game)) * game.rounds + file;
}

Status CheckDiskFor(const Game& game, const std::filesystem::path& folder, double promised) {
  std::error_code error;
  const auto available = static_cast<double>(std::filesystem::space(folder, error).available);
  if (error) return Unavailable("cannot measure the free disk space: {}", error.message());
  const double spare = std::max(0.0, available - promised - kDiskReserveBytes);
  if (TranscriptBytes(game) <= spare) return {};
  return OverLimit(
      "the transcript could take {:.1f} MB, and the disk has {:.1f} MB to spare; play fewer rounds "
      "or lanes, or leave out --record",
      TranscriptBytes(game) / 1e6, spare / 1e6);
}

Result<std::unique_ptr<TranscriptRecord>> RecordTranscript(const std::filesystem::path& path,
                                                           const MatchFacts& facts,
                                                           Occupant learner, Occupant adversary,
                                                           InOrder in_order) {
  OutputFile file = ARENA_TRY(OutputFile::Create(path, "the transcript"));
  auto recorder =
      std::make_unique<Recorder>(path, std::move(file), facts.game, std::move(in_order));
  recorder->Emit([&](v1::Chunk& chunk) {
    v1::Opening& opening = *chunk.mutable_opening();
    opening.set_id(facts.id);
    wire::Write(facts.game.ToRequest(), *opening.mutable_settings());
    opening.mutable_key()->assign(facts.key.bytes.begin(), facts.key.bytes.end());
    opening.set_learner(wire::WriteEnum<v1::Occupant>(learner));
    opening.set_adversary(wire::WriteEnum<v1::Occupant>(adversary));
  });
  return recorder;
}

Result<std::unique_ptr<MatchRecord>> RecordTranscript(const std::filesystem::path& path,
                                                      const MatchFacts& facts,
                                                      Scheduler& scheduler) {
  const auto mailbox = std::make_shared<Mailbox>(scheduler, Pool::kDisk, facts.tenant());
  return ARENA_TRY(
      RecordTranscript(path, facts, facts.learner.occupant(), facts.adversary.occupant(),
                       [mailbox](Task task) { mailbox->PostToPool(std::move(task)); }));
}

}  // namespace arena
