#include "server/competition/sealed_schedule.h"

#include <algorithm>

#include "game/base/text.h"
#include "server/report/csv.h"

namespace arena {
namespace {

std::vector<const EntryRecord*> TeamsStanding(const Book& book, const Phase& phase, Seat seat) {
  std::vector<const EntryRecord*> entries = book.StandingEntries(phase, seat);
  std::erase_if(entries, [](const EntryRecord* entry) { return !entry->sealed(); });
  return entries;
}

std::vector<const EntryRecord*> Qualifying(const Book& book, const Phase& phase, Seat seat) {
  std::map<std::string, const EntryRecord*> latest;
  for (const EntryRecord* entry : book.EntriesOf(phase, seat)) {
    if (entry->sealed() && book.TeamOf(entry->team).CheckEligible().ok() &&
        !FailedToQualify(book, phase, *entry)) {
      latest[entry->team] = entry;
    }
  }
  std::vector<const EntryRecord*> entries;
  for (const auto& [team, entry] : latest) {
    if (!book.Qualified(phase, *entry)) entries.push_back(entry);
  }
  return entries;
}

std::string_view ProgressOf(const Book& book, const Phase& phase, const EntryRecord& entry,
                            const std::vector<const EntryRecord*>& standing, size_t due,
                            bool given_up) {
  if (book.TeamOf(entry.team).disqualified) return "disqualified";
  if (!book.TeamOf(entry.team).CheckEligible().ok()) return "removed";
  if (given_up) return "given up";
  if (FailedToQualify(book, phase, entry)) return "did not qualify";
  if (std::ranges::count(standing, &entry) == 0) return due > 0 ? "qualifying" : "replaced";
  return due > 0 ? "qualified" : "finished";
}

}  // namespace

bool FailedToQualify(const Book& book, const Phase& phase, const EntryRecord& entry) {
  return std::ranges::any_of(phase.games, [&](const ContestGame& game) {
    return book.failed().contains(Slot::Solo(FixtureKind::kQualifier, game, entry));
  });
}

std::vector<DueMatch> DueMatches(const Book& book, const Phase& phase, bool opened) {
  std::vector<DueMatch> due;
  const auto in_each_game = [&](auto slot_in) {
    for (const ContestGame& game : phase.games) {
      Slot slot = slot_in(game);
      if (!book.played().contains(slot) && !book.failed().contains(slot))
        due.push_back({&phase, &game, std::move(slot)});
    }
  };
  const auto solo = [&](FixtureKind kind, auto entries_in) {
    for (const Seat seat : {Seat::kLearner, Seat::kAdversary}) {
      for (const EntryRecord* entry : entries_in(book, phase, seat))
        in_each_game([&](const ContestGame& game) { return Slot::Solo(kind, game, *entry); });
    }
  };
  solo(FixtureKind::kQualifier, Qualifying);
  if (opened) solo(FixtureKind::kPanel, TeamsStanding);
  if (!opened || !phase.league) return due;

  const std::vector<const EntryRecord*> rivals = TeamsStanding(book, phase, Seat::kAdversary);
  for (const EntryRecord* learner : TeamsStanding(book, phase, Seat::kLearner)) {
    for (const EntryRecord* rival : rivals) {
      if (rival->team == learner->team) continue;
      in_each_game([&](const ContestGame& game) { return Slot::Between(game, *learner, *rival); });
    }
  }
  return due;
}

std::string SealedEntriesCsv(const Book& book, const Rules& rules) {
  std::map<std::string, std::vector<std::string>> failures;
  std::set<std::string> given_up;
  for (const auto& [slot, match] : book.failed()) {
    for (const std::string& entry : {slot.learner_entry, slot.adversary_entry}) {
      failures[entry].push_back(match.id);
      if (match.given_up) given_up.insert(entry);
    }
  }
  std::string csv = "phase,team,seat,number,bot,image,state,matches_due,failed_matches\n";
  for (const Phase& phase : rules.phases) {
    std::map<std::string, size_t> due;
    for (const DueMatch& match : DueMatches(book, phase, /*opened=*/true)) {
      ++due[match.slot.learner_entry];
      ++due[match.slot.adversary_entry];
    }
    for (const Seat seat : {Seat::kLearner, Seat::kAdversary}) {
      const std::vector<const EntryRecord*> standing = TeamsStanding(book, phase, seat);
      for (const EntryRecord* entry : book.EntriesOf(phase, seat)) {
        if (!entry->sealed()) continue;
        csv += fmt::format(
            "{},{},{},{},{},{},{},{},{}\n", CsvText(phase.name), CsvText(entry->team), Name(seat),
            entry->number, CsvText(entry->bot), entry->image,
            ProgressOf(book, phase, *entry, standing, due[entry->id], given_up.contains(entry->id)),
            due[entry->id], Join(failures[entry->id], " "));
      }
    }
  }
  return csv;
}

}  // namespace arena
