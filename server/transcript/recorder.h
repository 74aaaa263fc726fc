#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "client/packed_rounds.h"
#include "game/desk.h"
#include "server/core/ledger.h"

namespace arena {

// The most that a transcript of this game can take on disk, bar a few hundred bytes a lane.
double TranscriptBytes(const Game& game);

// Refuses a transcript that might not fit in `folder`, of whose free space `promised` is spoken
// for.
Status CheckDiskFor(const Game& game, const std::filesystem::path& folder, double promised);

// Runs tasks in order, at once or on another thread.
using InOrder = std::function<void(Task)>;

// A record that can also take the rounds that RunMatchInBlocks hands over.
class TranscriptRecord : public MatchRecord {
 public:
  // A good length for those laps.
  virtual Round lap() const = 0;
  // In place of AddRound.
  virtual void AddLap(std::vector<PackedRounds> blocks) = 0;
};

// A record that writes a match's transcript to a new file. It compresses and writes through
// `in_order`. Commit waits for that, syncs the file, and puts its hash in the report.
Result<std::unique_ptr<TranscriptRecord>> RecordTranscript(const std::filesystem::path& path,
                                                           const MatchFacts& facts,
                                                           Occupant learner, Occupant adversary,
                                                           InOrder in_order);
// The same for a lobby's match, on the scheduler's threads for the disk.
Result<std::unique_ptr<MatchRecord>> RecordTranscript(const std::filesystem::path& path,
                                                      const MatchFacts& facts,
                                                      Scheduler& scheduler);

}  // namespace arena
