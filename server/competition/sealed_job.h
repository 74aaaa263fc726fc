#pragma once

#include <string>
#include <vector>

#include "server/competition/book.h"
#include "server/store/attachments.h"

namespace arena {

// All that a worker must know to play a match of a sealed phase. It draws the key itself.
struct SealedJob {
  static constexpr const char* kKind = "sealed";

  Result<std::string> ToTask(Attachments& attachments) const;
  static Result<SealedJob> FromTask(const std::string& task, Database& database);

  Slot slot() const;

  std::string phase;
  ContestGame game;
  FixtureKind kind = FixtureKind::kQualifier;
  std::vector<EntryRecord> entries;  // One, or two in a league.
  Confinement confinement;
};

}  // namespace arena
