#include "server/competition/panel.h"

#include <algorithm>

#include "client/player.h"
#include "server/core/house.h"

namespace arena {
namespace {

// The members, and the way between the panel's lanes and their own.
template <class Side>
class Bench : public Side::Bot {
 public:
  struct Member {
    std::unique_ptr<typename Side::Bot> bot;
    std::vector<size_t> lanes;
    std::vector<Rng> rngs;
  };

  Bench(const Game& game, std::vector<Member> members)
      : lanes_(game.lanes), members_(std::move(members)) {}

  void Start(std::span<Rng> rngs) final {
    for (Member& member : members_) {
      for (const size_t lane : member.lanes) member.rngs.push_back(rngs[lane]);
      member.bot->Start(member.rngs);
    }
  }

 protected:
  size_t lanes() const { return lanes_; }
  std::vector<Member>& members() { return members_; }

  // The member's rows of a flat array, which may be empty.
  void Gather(const Member& member, const std::vector<double>& all,
              std::vector<double>& own) const {
    own.clear();
    for (const size_t lane : member.lanes) {
      const auto row = LaneOf(all, lane, all.size() / lanes_);
      own.insert(own.end(), row.begin(), row.end());
    }
  }

 private:
  size_t lanes_;
  std::vector<Member> members_;
};

class AdversaryPanel final : public Bench<AdversarySide> {
 public:
  using Bench::Bench;

  void Act(Round round, std::span<Rng> /*rngs*/, Costs& costs) override {
    const size_t width = costs.size() / lanes();
    for (Member& member : members()) {
      own_costs_.resize(member.lanes.size() * width);
      member.bot->Act(round, member.rngs, own_costs_);
      for (size_t i = 0; i < member.lanes.size(); ++i) {
        std::ranges::copy(LaneOf(own_costs_, i, width),
                          LaneOf(costs, member.lanes[i], width).begin());
      }
    }
  }

  void Observe(const Reveal& reveal) override {
    views_.clear();
    reveal.decisions.ForEach(lanes(), [&](size_t, DecisionView view) { views_.push_back(view); });
    own_news_.round = reveal.round;
    for (Member& member : members()) {
      own_news_.decisions.Clear();
      for (const size_t lane : member.lanes) own_news_.decisions.Add(views_[lane]);
      member.bot->Observe(own_news_);
    }
  }

 private:
  Costs own_costs_;
  Reveal own_news_;
  std::vector<DecisionView> views_;
};

class LearnerPanel final : public Bench<LearnerSide> {
 public:
  using Bench::Bench;

  void Act(Round round, std::span<Rng> /*rngs*/, Decisions& decisions) override {
    moves_.resize(members().size());
    views_.resize(lanes());
    for (size_t m = 0; m < moves_.size(); ++m) {
      Member& member = members()[m];
      moves_[m].Clear();
      member.bot->Act(round, member.rngs, moves_[m]);
      moves_[m].ForEach(member.lanes.size(),
                        [&](size_t i, DecisionView view) { views_[member.lanes[i]] = view; });
    }
    for (const DecisionView view : views_) decisions.Add(view);
  }

  void Observe(const Observation& observation) override {
    parts_.clear();
    for (std::span<const double> rest = observation.parts; !rest.empty();
         rest = rest.subspan(parts_.back().size())) {
      parts_.push_back(rest.first(views_[parts_.size()].indices.size()));
    }
    own_news_.round = observation.round;
    for (Member& member : members()) {
      Gather(member, observation.losses, own_news_.losses);
      Gather(member, observation.costs, own_news_.costs);
      Gather(member, observation.gradients, own_news_.gradients);
      own_news_.parts.clear();
      for (const size_t lane : parts_.empty() ? std::span<size_t>() : member.lanes) {
        own_news_.parts.insert(own_news_.parts.end(), parts_[lane].begin(), parts_[lane].end());
      }
      member.bot->Observe(own_news_);
    }
  }

 private:
  std::vector<Decisions> moves_;
  std::vector<DecisionView> views_;  // Into moves_, for each lane.
  std::vector<std::span<const double>> parts_;
  Observation own_news_;
};

// Its first costs, against a learner that plays at random.
Result<Costs> OpeningCosts(const AdversaryFactory& factory, Game game, uint64_t seed) {
  constexpr Round kRounds = 8;
  game.lanes = std::min<size_t>(32, std::max<size_t>(game.lanes, 1'000'000 / game.width()));
  game.oblivious = false;
  auto player = ARENA_TRY(Player<AdversarySide>::Sit(factory, game, Key::FromSeed(seed)));
  std::vector<Rng> rngs = LaneStreams(Key::FromSeed(seed), Role::kLearner, game.lanes);
  Costs all;
  for (Costs costs; player.ready() && all.size() < kRounds * game.lanes * game.width();) {
    Reveal reveal = {.round = player.Act(costs)};
    all.insert(all.end(), costs.begin(), costs.end());
    for (Rng& rng : rngs) reveal.decisions.Add(game.space->Draw(rng));
    player.Hear(reveal);
  }
  return all;
}

}  // namespace

template <class Side>
Status CheckPanelMember(const Spec& spec, const Game& game) {
  const auto factory = ARENA_TRY(House().Hire<Side>(spec));
  if constexpr (Side::kSeat == Seat::kAdversary) {
    if (spec.file ||
        ARENA_TRY(OpeningCosts(factory, game, 1)) == ARENA_TRY(OpeningCosts(factory, game, 2))) {
      return Invalid(
          "{} cannot be ranked: it plays the same costs on every lane, and those add up to full "
          "information",
          spec.name);
    }
  }
  ARENA_TRY(factory(game));
  return {};
}

template <class Side>
typename Side::Factory PanelOf(const std::vector<PanelMember>& members,
                               std::vector<uint32_t> lane_members) {
  return [members, lane_members = std::move(lane_members)](
             const Game& game) -> Result<std::unique_ptr<typename Side::Bot>> {
    std::vector<typename Bench<Side>::Member> bench(members.size());
    for (size_t lane = 0; lane < game.lanes; ++lane)
      bench[lane_members[lane]].lanes.push_back(lane);
    Game own = game;
    own.lanes = game.lanes / members.size();
    for (size_t i = 0; i < members.size(); ++i) {
      bench[i].bot = ARENA_TRY(ARENA_TRY(House().Hire<Side>(members[i].spec))(own));
    }
    using Panel = std::conditional_t<Side::kSeat == Seat::kLearner, LearnerPanel, AdversaryPanel>;
    return std::make_unique<Panel>(game, std::move(bench));
  };
}

template Status CheckPanelMember<LearnerSide>(const Spec&, const Game&);
template Status CheckPanelMember<AdversarySide>(const Spec&, const Game&);
template LearnerFactory PanelOf<LearnerSide>(const std::vector<PanelMember>&,
                                             std::vector<uint32_t>);
template AdversaryFactory PanelOf<AdversarySide>(const std::vector<PanelMember>&,
                                                 std::vector<uint32_t>);

}  // namespace arena
