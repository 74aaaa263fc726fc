#include "server/competition/rules.h"

#include <algorithm>

#include "game/base/text.h"
#include "server/transcript/recorder.h"

namespace arena {
namespace {

constexpr double kRoundTripSeconds = 0.03;
constexpr uint64_t kAssumedEntries = 3;  // Where a phase sets no limit.

double PhaseBytes(const Phase& phase, const Rules& rules) {
  const auto teams = static_cast<double>(std::max<size_t>(1, rules.roster.teams.size()));
  const auto entries = static_cast<double>(phase.entries.value_or(kAssumedEntries));
  double bytes = 0;
  for (const ContestGame& contest : phase.games) {
    const double opponents =
        (teams * entries + rules.learner_marks.size()) * contest.adversaries.size() +
        (teams * entries + rules.adversary_marks.size()) * contest.learners.size() +
        (phase.league ? teams * (teams - 1) * entries : 0);
    bytes += opponents * TranscriptBytes(contest.game);
  }
  return bytes;
}

}  // namespace

std::string_view Name(PhaseKind kind) {
  constexpr std::array kNames = {"practice", "ranked", "final"};
  return kNames[static_cast<size_t>(kind)];
}

Status Phase::CheckTakes(Seat seat) const {
  return Takes(seat) ? Status()
                     : Invalid("this phase takes no entries in the {}'s seat", Name(seat));
}

Status Phase::CheckQuota(size_t used) const {
  if (used < entries.value_or(SIZE_MAX)) return {};
  return Error{
      ErrorCode::kDenied,
      fmt::format("the team has used all {} of its entries in the phase {}", used, Quote(name))};
}

const Phase* Rules::FindPhase(std::string_view phase) const {
  const auto found = std::ranges::find(phases, phase, &Phase::name);
  return found == phases.end() ? nullptr : &*found;
}

double Rules::DiskBytes() const {
  double bytes = 0;
  for (const Phase& phase : phases) bytes += PhaseBytes(phase, *this);
  return bytes;
}

std::string Rules::Needs() const {
  std::string text = roster.Describe() + '\n';
  for (const Phase& phase : phases) {
    double rounds = 0;
    for (const ContestGame& contest : phase.games) rounds += contest.game.rounds;
    const double matches = phase.league ? std::max<size_t>(1, roster.teams.size()) : 1;
    text += fmt::format(
        "{}: at {} a team and seat, entries take at most {:.1f} GB of transcripts before "
        "compression; "
        "an entry 30 ms away plays for {:.1f} minutes\n",
        phase.name, phase.entries.value_or(kAssumedEntries), PhaseBytes(phase, *this) / 1e9,
        rounds * matches * kRoundTripSeconds / 60);
  }
  return text;
}

std::string_view Rules::Example() {
  return R"(# Host with: arena serve --competition competition.toml
name = "Bandit Arena Open"
description = "Learners and adversaries on ten arms."
roster = "roster.csv"   # A column "team", or an export of Canvas or Moodle. Each team gets an invite.

# House bots that stand on the boards, as marks to beat.
[marks]
learners = ["uniform", "exp3", "exp3ix", "tsallis-inf"]
adversaries = ["bernoulli", "best-response"]

[[games]]
name = "ten arms"
space = "arms:n=10"
feedback = "bandit"
rounds = 10000
lanes = 16            # Against each opponent.
move_time = "1s"
bank = "60s"
startup_time = "60s"
# The panel. A learner meets all of these adversaries in one match, and scores its worst average.
# Their parameters stay secret until the phases that use them close.
adversaries = ["bernoulli:best=0.4,rest=0.5", "best-response", "switching", "stochastically-constrained"]
# An adversary meets these learners. Leave the key out to take no adversaries.
learners = ["exp3ix", "tsallis-inf", "exp3p"]

# A ranked or final phase freezes when it opens: its games, panels and quota can then never change.
[[phases]]
kind = "practice"     # Open from the start, with any number of entries.
# closes = 2030-05-01T09:00:00+02:00

# [[phases]]
# kind = "ranked"     # Provisional: the board shows each team's latest entry.
# opens = 2030-05-01T09:00:00+02:00
# closes = 2030-05-14T09:00:00+02:00
# entries = 10        # For each team and seat.
# games = ["ten arms"]   # By default, all.
# # With `hidden = true`, no board is shown until it closes. By default, only a league's wait.
# league = false      # Teams' learners also meet other teams' adversaries.

# [[phases]]
# kind = "final"      # One entry each, and no score is shown until it closes.
# opens = 2030-05-14T09:00:00+02:00
# closes = 2030-05-15T17:00:00+02:00
# sealed = false      # Entries are Docker images, which `arena worker` runs.
)";
}

}  // namespace arena
