// Competition::Seal.
#include <algorithm>

#include "client/entropy.h"
#include "server/competition/competition.h"
#include "server/competition/sealed_schedule.h"
#include "server/store/file_store.h"

namespace arena {

// Fills in the number, and the phase unless it is given.
Status Competition::PlaceSealed(EntryRecord& entry) {
  const std::lock_guard lock(mutex_);
  const auto phase = std::ranges::find_if(rules_.phases, [&](const Phase& each) {
    return each.sealed && GetState(each) <= PhaseState::kOpen &&
           (entry.phase.empty() || entry.phase == each.name);
  });
  if (phase == rules_.phases.end()) {
    return Invalid("no phase {}with `sealed = true` is open or still to come",
                   entry.phase.empty() ? "" : Quote(entry.phase) + " ");
  }
  entry.team = ARENA_TRY(book_.ResolveTeamName(entry.team));
  ARENA_TRY(book_.TeamOf(entry.team).CheckEligible());
  ARENA_TRY(phase->CheckTakes(entry.seat));
  size_t counted = 0;
  entry.number = 1;
  for (const EntryRecord* earlier : book_.EntriesOf(*phase, entry.seat)) {
    if (earlier->team != entry.team) continue;
    ++entry.number;
    counted += FailedToQualify(book_, *phase, *earlier) ? 0 : 1;
  }
  ARENA_TRY(phase->CheckQuota(counted));
  entry.phase = phase->name;
  entry.rules = phase->fingerprint;
  entry.freezes = phase->kind != PhaseKind::kPractice;
  return {};
}

// The entry is placed before the upload, for a quick refusal, and again after it.
Result<EntryRecord> Competition::Seal(const std::string& by, EntryRecord entry,
                                      std::istream& archive, FileStore& files) {
  entry.id = FreshHex(8);
  ARENA_TRY(PlaceSealed(entry));
  Status ready = files.Put(entry.image_file(), archive);
  const std::lock_guard one_at_a_time(writing_);
  if (ready.ok()) ready = ResolveFailedWrites();
  if (ready.ok()) ready = PlaceSealed(entry);
  if (!ready.ok()) {
    ARENA_TRY(files.Remove(entry.image_file()));
    return ready.error();
  }
  ARENA_TRY(StoreEntry(entry));
  ARENA_TRY(
      StoreAct({.by = by,
                .verb = "seal",
                .subject = entry.team,
                .detail = fmt::format("{} {} {}", entry.phase, Name(entry.seat), entry.image)}));
  return entry;
}

}  // namespace arena
