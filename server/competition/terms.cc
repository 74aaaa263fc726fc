#include "server/competition/terms.h"

#include <algorithm>

#include "client/entropy.h"
#include "server/competition/panel.h"
#include "server/core/house.h"

namespace arena {
namespace {

constexpr Round kQualifierRounds = 20;

// A qualifier has the real match's shape, and a stand-in for the panel, so it gives nothing away.
template <class HouseSide>
Result<Arrangement> AgainstHouse(const ContestGame& contest, Arrangement terms) {
  const std::vector<PanelMember>& panel = contest.PanelFor(Opposite(HouseSide::kSeat));
  terms.game.lanes = contest.game.lanes * panel.size();
  auto& factory = std::get<typename HouseSide::Factory>(terms.house);
  if (terms.fixture.kind == FixtureKind::kQualifier) {
    const Spec stand_in = contest.game.StandIn(HouseSide::kSeat);
    terms.game.rounds = std::min(contest.game.rounds, kQualifierRounds);
    terms.house_name = stand_in.name;
    terms.house_specs = {stand_in};
    factory = ARENA_TRY(House().Hire<HouseSide>(stand_in, terms.game));
    return terms;
  }
  for (const PanelMember& member : panel) {
    terms.fixture.members.push_back(member.name);
    terms.house_specs.push_back(member.spec);
  }
  terms.fixture.lane_members = ShuffleLanes(terms.key, *terms.game.lanes, panel.size());
  terms.house_name = "the panel";
  factory = PanelOf<HouseSide>(panel, terms.fixture.lane_members);
  return terms;
}

}  // namespace

Result<Arrangement> Arrange(const std::string& phase, const ContestGame& contest,
                            const Slot& slot) {
  Arrangement terms = {.game = contest.game.ToRequest(),
                       .key = FreshKey(),
                       .fixture = {.phase = phase,
                                   .game = contest.name,
                                   .kind = slot.kind,
                                   .unit = RegretUnit(contest.game),
                                   .learner_entry = slot.learner_entry,
                                   .adversary_entry = slot.adversary_entry}};
  if (slot.adversary_entry.empty()) return AgainstHouse<AdversarySide>(contest, std::move(terms));
  if (slot.learner_entry.empty()) return AgainstHouse<LearnerSide>(contest, std::move(terms));
  return terms;
}

}  // namespace arena
