// What is left to play in a sealed phase, from a book alone.
#pragma once

#include <string>
#include <vector>

#include "server/competition/book.h"

namespace arena {

struct DueMatch {
  const Phase* phase;
  const ContestGame* game;
  Slot slot;
};

// Whether a qualifier of the entry was forfeited or given up. Such an entry is not counted.
bool FailedToQualify(const Book& book, const Phase& phase, const EntryRecord& entry);

// The qualifiers of each team's latest entries; and, once the phase has `opened`, the standing
// entries' panel matches, and then every pair of a league. A match that was given up is not due.
std::vector<DueMatch> DueMatches(const Book& book, const Phase& phase, bool opened);

// A row for each sealed entry, with its digest and how far it has come.
std::string SealedEntriesCsv(const Book& book, const Rules& rules);

}  // namespace arena
