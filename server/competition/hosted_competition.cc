#include "server/competition/hosted_competition.h"

#include <spdlog/spdlog.h>

#include "server/competition/dispatcher.h"
#include "server/competition/marks.h"
#include "server/core/catch_exceptions.h"
#include "server/core/memory_estimate.h"
#include "server/limits.h"
#include "server/os/sleep.h"
#include "server/store/match_store.h"

namespace arena {
namespace {

// Sets aside kReservedFraction of each quota, and at least what the largest match needs.
void ReserveCapacity(const Rules& rules, Quotas& quotas, MatchStore& matches) {
  double max_memory_bytes = 0;
  double max_disk_bytes = 0;
  for (const Phase& phase : rules.phases) {
    for (const ContestGame& contest : phase.games) {
      for (const Seat seat : {Seat::kLearner, Seat::kAdversary}) {
        std::vector<Spec> panel;
        for (const PanelMember& member : contest.PanelFor(seat)) panel.push_back(member.spec);
        if (panel.empty()) continue;
        Game game = contest.game;
        game.lanes *= panel.size();
        // A game that is over a limit is refused when it is played, and a closed phase must still
        // open.
        const Result<double> memory_bytes = EstimateMatchBytes(game, {}, {Opposite(seat), panel});
        if (memory_bytes.ok()) max_memory_bytes = std::max(max_memory_bytes, *memory_bytes);
        max_disk_bytes = std::max(max_disk_bytes, matches.DiskBytes(game));
      }
    }
  }
  const auto reserve = [&](Resource resource, double min_amount) {
    const double limit = quotas.allowances()[resource].in_all;
    if (std::isfinite(limit))
      quotas.Reserve(resource, std::max(min_amount, kReservedFraction * limit));
  };
  reserve(Resource::kRooms, 1);
  reserve(Resource::kMatches, 1);
  reserve(Resource::kMemory, max_memory_bytes);
  reserve(Resource::kDisk, max_disk_bytes);

  std::error_code error;
  const double available = std::filesystem::space(matches.database().folder(), error).available;
  if (rules.DiskBytes() > available)
    spdlog::warn("the disk has less room than that; a match that might not fit will be refused");
  matches.ReserveDisk(kDiskReserveBytes + std::clamp(kReservedFraction * available, max_disk_bytes,
                                                     std::max(max_disk_bytes, rules.DiskBytes())));
}

std::jthread StartUpdateThread(Competition& competition) {
  return std::jthread([&competition](const std::stop_token& stop) {
    for (bool was_ok = true; Sleep(Competition::kUpdateInterval, stop);) {
      const Status updated = CatchExceptions([&] { return competition.Update(); });
      if (std::exchange(was_ok, updated.ok()) && !updated.ok())
        spdlog::error("no phase can close until this passes: {}", updated.error().message);
    }
  });
}

}  // namespace

HostedCompetition::HostedCompetition(MatchStore& matches)
    : matches_(matches), store_(matches.database()) {}

Result<std::unique_ptr<HostedCompetition>> HostedCompetition::Open(
    Rules rules, MatchStore& matches, Quotas& quotas, Access& access, Scheduler& scheduler,
    Administration::EndSessions end_sessions) {
  spdlog::info("{}", Trim(rules.Needs()));
  ReserveCapacity(rules, quotas, matches);
  std::unique_ptr<HostedCompetition> hosted(new HostedCompetition(matches));
  hosted->competition_ =
      ARENA_TRY(Competition::Open(std::move(rules), hosted->store_, matches, scheduler));
  hosted->administration_ = std::make_unique<Administration>(
      *hosted->competition_, access, matches.database().folder() / "invites",
      std::move(end_sessions));
  return hosted;
}

Status HostedCompetition::Start(Ledger& ledger) {
  ARENA_TRY(administration_->ApplyRoster());
  threads_.push_back(StartUpdateThread(*competition_));
  threads_.push_back(PlayMarks(*competition_, ledger));
  threads_.push_back(DispatchSealedMatches(*competition_, matches_));
  return {};
}

void HostedCompetition::RequestStop() {
  for (std::jthread& thread : threads_) thread.request_stop();
}

}  // namespace arena
