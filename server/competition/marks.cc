#include "server/competition/marks.h"

#include <spdlog/spdlog.h>

#include "client/run_match.h"
#include "server/core/catch_exceptions.h"
#include "server/core/house.h"
#include "server/os/sleep.h"

namespace arena {
namespace {

constexpr std::chrono::seconds kPhasePollInterval{1};
constexpr std::chrono::seconds kMaxRetryDelay{60};

// Blocks until the record can take another round.
Status AwaitRoom(MatchRecord& record) {
  while (!ARENA_TRY(record.Ready(nullptr)))
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return {};
}

template <class Side>
Status PlayMarkMatch(const Spec& spec, Arrangement terms, Ledger& ledger,
                     const std::stop_token& stop) {
  std::get<typename Side::Factory>(terms.house) = ARENA_TRY(House().Hire<Side>(spec));
  MatchFacts facts = {
      .id = terms.id, .key = terms.key, .fixture = terms.fixture, .storage_charged = false};
  facts.game = ARENA_TRY(Game::From(terms.game));
  facts.learner.name = Side::kSeat == Seat::kLearner ? spec.ToString() : terms.house_name;
  facts.adversary.name = Side::kSeat == Seat::kLearner ? terms.house_name : spec.ToString();
  const std::unique_ptr<MatchRecord> record = ARENA_TRY(ledger.Open(facts));

  const RunOptions options = {
      .key = facts.key, .on_moves = [&](const Decisions& decisions, const Costs& costs) -> Status {
        record->AddRound(decisions, costs);
        return stop.stop_requested() ? Unavailable("the server is shutting down")
                                     : AwaitRoom(*record);
      }};
  Result<Outcome> outcome =
      RunMatch(facts.game, std::get<0>(terms.house), std::get<1>(terms.house), options);
  if (!outcome.ok() || !outcome->forfeits.empty()) {
    record->Discard();
    return outcome.ok() ? Invalid("{}", outcome->forfeits[0].Message()) : outcome.error();
  }
  Report report = facts.ReportOf(outcome.Take());
  ARENA_TRY(record->Commit(report));
  terms.on_stored(report);
  return report.outcome.ending == Ending::kCompleted
             ? Status()
             : Unavailable("{}", report.outcome.interruption);
}

// Plays what the mark has left in the open phase.
template <class Side>
Status PlayMarkEntry(const Spec& spec, Competition& competition, Ledger& ledger,
                     const std::stop_token& stop) {
  const EntryRequest request = {.seat = Side::kSeat, .bot = spec.ToString()};
  while (!stop.stop_requested()) {
    const Step step = ARENA_TRY(competition.Next("", request));
    if (step.action == Step::Action::kDone) break;
    Arrangement terms = ARENA_TRY(competition.Claim("", Side::kSeat, step.entry));
    ARENA_TRY(PlayMarkMatch<Side>(spec, std::move(terms), ledger, stop));
  }
  return {};
}

// Returns false if a mark failed for a cause that may pass.
template <class Side>
bool PlayMarkEntries(const std::vector<Spec>& marks, Competition& competition, Ledger& ledger,
                     const std::stop_token& stop) {
  bool finished = true;
  for (const Spec& spec : marks) {
    const Status played =
        CatchExceptions([&] { return PlayMarkEntry<Side>(spec, competition, ledger, stop); });
    if (played.ok()) continue;
    spdlog::warn("the mark {} did not finish: {}", spec.name, played.error().message);
    finished = finished && played.error().code == ErrorCode::kInvalid;
  }
  return finished;
}

bool PlayPhaseMarks(const Phase& phase, Competition& competition, Ledger& ledger,
                    const std::stop_token& stop) {
  const Rules& rules = competition.rules();
  bool finished = true;
  if (phase.Takes(Seat::kLearner))
    finished &= PlayMarkEntries<LearnerSide>(rules.learner_marks, competition, ledger, stop);
  if (phase.Takes(Seat::kAdversary))
    finished &= PlayMarkEntries<AdversarySide>(rules.adversary_marks, competition, ledger, stop);
  return finished;
}

}  // namespace

std::jthread PlayMarks(Competition& competition, Ledger& ledger) {
  return std::jthread([&](const std::stop_token& stop) {
    for (const Phase& phase : competition.rules().phases) {
      while (competition.GetTime() < phase.opens) {
        if (!Sleep(kPhasePollInterval, stop)) return;
      }
      for (std::chrono::seconds delay{1}; competition.GetTime() < phase.closes &&
                                          !PlayPhaseMarks(phase, competition, ledger, stop);
           delay = std::min(2 * delay, kMaxRetryDelay)) {
        if (!Sleep(delay, stop)) return;
      }
    }
  });
}

}  // namespace arena
