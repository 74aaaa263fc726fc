// Times the parts of one finite game apart, for finite.py, which has the floors.
//
//   finite_probe SPACE ROUNDS [learner|adversary FEEDBACK SPEC]...
//
// Prints a JSON object of processor seconds, a line at a time: first the steps that floors are
// made of, then the space, then each bot.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ctime>
#include <numeric>
#include <queue>

#include <Eigen/Core>
#include <nlohmann/json.hpp>

#include "adversaries/adversaries.h"
#include "client/learners/learners.h"
#include "client/player.h"
#include "game/limits.h"
#include "game/spaces/route_space.h"
#include "server/os/files.h"

namespace arena {
namespace {

using Figures = nlohmann::json;

double Once(auto&& work) {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  };
  const double start = now();
  work();
  return now() - start;
}

// The mean of a batch of calls that lasts for some milliseconds.
double Each(auto&& work) {
  for (size_t calls = 1;; calls *= 2) {
    const double seconds = Once([&] {
      for (size_t i = 0; i < calls; ++i) work();
    });
    if (seconds > 0.004) return seconds / calls;
  }
}

// Stops the compiler from dropping the work that made `value`.
void Keep(const auto& value) { asm volatile("" : : "g"(&value) : "memory"); }

// Each step on its own, over arrays as long as a cost, so that they meet the same caches.
Figures Steps(size_t length) {
  const size_t n = std::max<size_t>(length, 1000);
  Rng rng(Key::FromSeed(1), Role::kReferee, 0);
  std::vector<double> in(n);
  std::vector<double> out(n);
  for (double& x : in) x = 0.5 + rng.Uniform();
  const auto map = [&](auto step) {
    return Each([&] { Keep(*(std::ranges::transform(in, out.begin(), step).out - 1)); }) / n;
  };
  std::vector<uint32_t> cycle(n);  // Sattolo's shuffle leaves one cycle.
  std::iota(cycle.begin(), cycle.end(), 0);
  for (size_t i = n - 1; i > 0; --i) std::swap(cycle[i], cycle[rng.Below(i)]);
  std::priority_queue<double> heap(in.begin(), in.begin() + std::lround(std::sqrt(n)));
  const Eigen::MatrixXd square = Eigen::MatrixXd::Ones(128, 128);
  std::array<char, 32> text{};
  constexpr std::string_view kNumber = "0.4375";

  return {{"sweep", map([](double x) { return 2 * x + 1; })},
          {"sum", Each([&] { Keep(std::accumulate(in.begin(), in.end(), 0.0)); }) / n},
          {"divide", map([](double x) { return 1 / x; })},
          {"exp", map([](double x) { return std::exp(x); })},
          {"log", map([](double x) { return std::log(x); })},
          {"draw", map([&](double) { return rng.Bits32(); })},
          {"hop", map([&, at = 0U](double) mutable { return at = cycle[at]; })},
          {"heap", map([&](double) {
             const double top = heap.top();
             heap.pop();
             heap.push(top - rng.Bits32());
             return top;
           })},
          {"product", Each([&] { Keep((square * square).eval()); }) / std::pow(128, 3)},
          {"parse", map([&](double x) {
             std::from_chars(kNumber.begin(), kNumber.end(), x);
             return x;
           })},
          {"print",
           map([&](double x) { return *(std::to_chars(text.begin(), text.end(), x).ptr - 1); })}};
}

// Enough legal costs that no processor learns their branches.
std::vector<Costs> SampleCosts(const Game& game) {
  Rng rng(Key::FromSeed(1), Role::kAdversary, 0);
  const size_t numbers = game.lanes * game.width();
  std::vector<Costs> samples(std::max<size_t>(2, 50'000 / numbers), Costs(numbers));
  for (Costs& costs : samples) {
    for (size_t i = 0; i < numbers; ++i) {
      costs[i] = game.space->cost_set().bounds[i % game.width()].FromUnit(rng.Uniform());
    }
  }
  return samples;
}

Figures TimeSpace(const Game& game) {
  const Space& space = *game.space;
  const std::vector<Costs> samples = SampleCosts(game);
  Rng rng(Key::FromSeed(1), Role::kLearner, 0);
  const Decision drawn = space.Draw(rng);
  constexpr size_t kLanes = 32;  // The referee checks a round's lanes in one call.
  Decisions move;
  for (size_t lane = 0; lane < kLanes; ++lane) move.Add(drawn);
  const auto listed = space.List(kMaxListedDecisions);
  const auto* routes = space.As<RouteSpace>();
  size_t turn = 0;
  return {{"width", game.width()},
          {"choices", space.shape().choices},
          {"parts", drawn.view().indices.size()},
          {"listed", listed ? listed->size() : 0},
          {"nodes", routes != nullptr ? routes->graph().nodes() : 0},
          {"cyclic", !space.signed_costs()},
          {"oracle", Each([&] { Keep(space.Minimise(samples[++turn % samples.size()])); })},
          {"draw", Each([&] { Keep(space.Draw(rng)); })},
          {"check", Each([&] { Keep(space.FirstIllegal(move, kLanes)); }) / kLanes}};
}

// With no adversary and no referee: the costs are at hand, and only the losses are worked out.
Result<Figures> TimeLearner(const Spec& spec, const Game& game) {
  const LearnerFactory factory = ARENA_TRY(HouseLearner(spec));
  std::optional<Result<Player<LearnerSide>>> seated;
  const double start =
      Once([&] { seated.emplace(Player<LearnerSide>::Sit(factory, game, Key::FromSeed(1))); });
  if (!seated->ok()) return Figures{{"refused", seated->error().message}, {"start", start}};
  Player<LearnerSide> player = seated->Take();
  std::vector<Costs> samples = SampleCosts(game);
  Decisions decisions;
  Observation news{.losses = std::vector<double>(game.lanes)};
  const double round = Each([&] {
    news.round = player.Act(decisions);
    Costs& costs = samples[news.round % samples.size()];
    news.parts.clear();
    decisions.ForEach(game.lanes, [&](size_t lane, DecisionView decision) {
      const auto cost = LaneOf(costs, lane, game.width());
      news.losses[lane] = game.space->Dot(cost, decision);
      if (game.feedback != FeedbackKind::kSemiBandit) return;
      for (const uint32_t part : decision.indices) news.parts.push_back(cost[part]);
    });
    if (game.feedback == FeedbackKind::kFull) news.costs.swap(costs);
    player.Hear(news);
    if (game.feedback == FeedbackKind::kFull) news.costs.swap(costs);
  });
  return Figures{{"start", start}, {"round", round / game.lanes}};
}

Result<Figures> TimeAdversary(const Spec& spec, const Game& game) {
  const AdversaryFactory factory = ARENA_TRY(HouseAdversary(spec)).factory;
  auto player = ARENA_TRY(Player<AdversarySide>::Sit(factory, game, Key::FromSeed(1)));
  Rng rng(Key::FromSeed(1), Role::kLearner, 0);
  std::vector<AdversaryNews> reveals(16);
  for (AdversaryNews& news : reveals) {
    for (size_t lane = 0; lane < game.lanes; ++lane) {
      std::get<Reveal>(news).decisions.Add(game.space->Draw(rng));
    }
  }
  Costs costs;
  const double round = Each([&] { player.Hear(reveals[player.Act(costs) % reveals.size()]); });
  return Figures{{"round", round / game.lanes}};
}

Result<Figures> TimeBot(std::span<char*> words, GameRequest request) {
  request.feedback = ARENA_TRY(ParseFeedback(words[1]));
  const Game game = ARENA_TRY(Game::From(request));
  const Spec spec = ARENA_TRY(LoadSpec(words[2]));
  return std::string_view(words[0]) == "learner" ? TimeLearner(spec, game)
                                                 : TimeAdversary(spec, game);
}

Status Probe(std::span<char*> words) {
  if (words.size() % 3 != 2) return Invalid("give SPACE ROUNDS [SEAT FEEDBACK SPEC]...");
  GameRequest request = {.space = ARENA_TRY(LoadSpec(words[0])), .rounds = ParseCount(words[1])};
  const Game game = ARENA_TRY(Game::From(request));
  fmt::print("{}\n{}\n", Steps(game.width()).dump(), TimeSpace(game).dump());
  request.lanes = game.width() <= 30 && game.space->shape().choices <= 30 ? 32 : 1;
  for (words = words.subspan(2); !words.empty(); words = words.subspan(3)) {
    const Result<Figures> timed = TimeBot(words, request);
    fmt::print("{}\n", (timed.ok() ? *timed : Figures{{"refused", timed.error().message}}).dump());
  }
  return {};
}

}  // namespace
}  // namespace arena

int main(int count, char** words) {
  const arena::Status status = arena::Probe({words + 1, words + count});
  if (!status.ok()) fmt::print(stderr, "{}\n", status.error().message);
  return status.ok() ? 0 : 1;
}
