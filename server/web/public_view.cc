#include "server/web/public_view.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "client/entropy.h"
#include "server/report/text.h"

namespace arena {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array kStateNames = {"coming", "open", "closing", "closed"};
constexpr std::array kSeats = {Seat::kLearner, Seat::kAdversary};

std::string Dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// It is safe in a path, and survives a renaming without showing the old name.
std::string TeamId(const std::string& team) { return DigestHex(team).substr(0, 16); }

Json TeamJson(const Book& book, const std::string& team) {
  return {{"id", TeamId(team)}, {"name", book.TeamOf(team).shown}};
}

// A bot's name is often its spec, whose parameters would give its play away.
std::string BotName(const std::string& bot, bool revealed) {
  return revealed ? bot : bot.substr(0, bot.find(':'));
}

Json SpecsJson(const std::vector<Spec>& specs) {
  Json json = Json::array();
  for (const Spec& spec : specs) json.push_back(spec.ToString());
  return json;
}

class CompetitionView {
 public:
  CompetitionView(const Rules& rules, const Standings& standings)
      : rules_(rules), standings_(standings), book_(standings.book) {}

  ApiReplies Replies() const {
    ApiReplies replies;
    Json phases = Json::array();
    for (const Phase& phase : rules_.phases) phases.push_back(PhaseJson(phase));
    replies["/api/competition"] =
        Dump({{"name", rules_.name}, {"description", rules_.description}, {"phases", phases}});
    Json boards = Json::array();
    for (const Board& board : standings_.boards) {
      const Phase& phase = *rules_.FindPhase(board.phase);
      if ((board.league ? phase.league_hidden : phase.hidden) && !Closed(phase)) continue;
      boards.push_back(BoardJson(board, Closed(phase)));
      if (board.league && board.seat == Seat::kLearner && Closed(phase))
        replies[fmt::format("/api/league/{}", IndexOf(phase))] = Dump(LeagueJson(board));
    }
    replies["/api/leaderboard"] = Dump({{"boards", std::move(boards)}});
    AddTeams(replies);
    return replies;
  }

 private:
  size_t IndexOf(const Phase& phase) const { return &phase - rules_.phases.data(); }
  PhaseState StateOf(const Phase& phase) const { return standings_.states[IndexOf(phase)]; }
  bool Closed(const Phase& phase) const { return StateOf(phase) == PhaseState::kClosed; }

  // Another game's panel may hold the same bot, so this goes by the spec.
  bool StillSecret(const PanelMember& member, Seat seat) const {
    const auto same = [&](const PanelMember& other) {
      return other.spec.ToString() == member.spec.ToString();
    };
    const auto uses = [&](const ContestGame& game) {
      return std::ranges::any_of(game.PanelFor(seat), same);
    };
    return std::ranges::any_of(rules_.phases, [&](const Phase& phase) {
      return !Closed(phase) && std::ranges::any_of(phase.games, uses);
    });
  }

  Json PanelJson(const ContestGame& contest, Seat seat) const {
    Json json = Json::array();
    for (const PanelMember& member : contest.PanelFor(seat)) {
      json.push_back({{"name", member.name},
                      {"spec", StillSecret(member, seat) ? Json() : Json(member.spec.ToString())}});
    }
    return json;
  }

  Json GameJson(const ContestGame& contest) const {
    const Game& game = contest.game;
    return {{"name", contest.name},
            {"space", game.space_spec.ToString()},
            {"costs", SpecsJson(game.cost_specs)},
            {"feedback", Name(game.feedback)},
            {"oblivious", game.oblivious},
            {"rounds", game.rounds},
            {"lanes", game.lanes},
            {"startup_time", FormatDuration(game.time.startup)},
            {"move_time", FormatDuration(game.time.move)},
            {"bank", FormatDuration(game.time.bank)},
            {"adversaries", PanelJson(contest, Seat::kLearner)},
            {"learners", PanelJson(contest, Seat::kAdversary)}};
  }

  Json PhaseJson(const Phase& phase) const {
    Json games = Json::array();
    for (const ContestGame& game : phase.games) games.push_back(GameJson(game));
    return {{"name", phase.name},
            {"kind", Name(phase.kind)},
            {"state", kStateNames[static_cast<size_t>(StateOf(phase))]},
            {"opens", phase.opens == 0 ? Json() : Json(UtcTime(phase.opens))},
            {"closes", phase.closes == INT64_MAX ? Json() : Json(UtcTime(phase.closes))},
            {"entries", phase.entries ? Json(*phase.entries) : Json()},
            {"hidden", phase.hidden},
            {"league", phase.league},
            {"images", phase.sealed.has_value()},
            {"games", games}};
  }

  Json CellsJson(const BoardRow& row, bool league) const {
    Json json = Json::array();
    for (const BoardCell& cell : row.cells) {
      json.push_back({{"game", cell.game},
                      {"opponent", league ? book_.TeamOf(cell.opponent).shown : cell.opponent},
                      {"mean", cell.mean},
                      {"match", cell.match}});
    }
    return json;
  }

  // A league's cells stay off its boards: even unnamed, equal means would pair two teams.
  Json BoardJson(const Board& board, bool closed) const {
    Json rows = Json::array();
    for (const BoardRow& row : board.rows) {
      const bool mark = row.team.empty();
      const auto scored = [&](const Json& value) { return row.score ? value : Json(); };
      rows.push_back({{"name", row.shown},
                      {"team", mark ? Json() : Json(TeamId(row.team))},
                      {"bot", BotName(row.bot, closed || mark)},
                      {"rank", row.rank ? Json(row.rank->place) : Json()},
                      {"rank_interval", row.rank ? Json{row.rank->best, row.rank->worst} : Json()},
                      {"score", scored(row.score.value_or(0))},
                      {"score_interval", scored({row.interval.low, row.interval.high})},
                      {"plain_mean", scored(row.plain_mean)},
                      {"forfeits", row.forfeits},
                      {"entries", row.entries},
                      {"cells", board.league ? Json::array() : CellsJson(row, /*league=*/false)}});
    }
    return {{"phase", board.phase},
            {"seat", Name(board.seat)},
            {"league", board.league},
            {"rows", std::move(rows)}};
  }

  Json LeagueJson(const Board& learners) const {
    Json rows = Json::array();
    for (const BoardRow& row : learners.rows) {
      rows.push_back({{"name", row.shown},
                      {"team", TeamId(row.team)},
                      {"cells", CellsJson(row, /*league=*/true)}});
    }
    return {{"rows", std::move(rows)}};
  }

  // Whoever is on the roster or has entered, with the matches that may be tied to them.
  std::map<std::string, Json> MatchesByTeam() const {
    std::map<std::string, Json> teams;
    for (const auto& [name, team] : book_.teams()) teams[name] = Json::array();
    for (const auto& [slot, match] : book_.played()) {
      const Phase* phase = rules_.FindPhase(match->fixture().phase);
      for (const Seat seat : kSeats) {
        const EntryRecord* entry =
            book_.FindEntry(seat == Seat::kLearner ? slot.learner_entry : slot.adversary_entry);
        if (phase == nullptr || entry == nullptr || entry->is_mark()) continue;
        Json& matches = teams.try_emplace(entry->team, Json::array()).first->second;
        if (slot.kind == FixtureKind::kQualifier) continue;
        if (slot.kind == FixtureKind::kLeague && !Closed(*phase)) continue;
        matches.push_back({{"id", match->id()},
                           {"phase", phase->name},
                           {"game", slot.game},
                           {"kind", Name(slot.kind)},
                           {"seat", Name(seat)},
                           {"entry", entry->number},
                           {"bot", BotName(entry->bot, Closed(*phase))},
                           {"forfeited", match->forfeited(seat)}});
      }
    }
    return teams;
  }

  void AddTeams(ApiReplies& replies) const {
    Json teams = Json::array();
    for (auto& [name, matches] : MatchesByTeam()) {
      if (!book_.TeamOf(name).CheckEligible().ok()) continue;
      Json team = TeamJson(book_, name);
      teams.push_back(team);
      team["matches"] = std::move(matches);
      replies["/api/teams/" + TeamId(name)] = Dump(team);
    }
    replies["/api/teams"] = Dump({{"teams", std::move(teams)}});
  }

  const Rules& rules_;
  const Standings& standings_;
  const Book& book_;
};

}  // namespace

// One match, as Organiser::Disclose gives it to someone of no team.
class MatchView::Writer {
 public:
  Writer(const MatchView& view, const Report& report, bool ended)
      : view_(view),
        // No team's name has a line break.
        report_(view.organiser_.Disclose(report, {.name = "\nspectator"})),
        revealed_(ended && view.Revealed(report)) {}

  Json Progress() const {
    const GameRequest& game = report_.game;
    const Spec space = game.space.value_or(Spec());
    Json json = {{"id", report_.id},
                 {"learner", Player(report_.learner, report_.learner_team)},
                 {"adversary", Player(report_.adversary, report_.adversary_team)},
                 {"space", revealed_ ? space.ToString() : space.name},
                 {"feedback", Name(game.feedback.value_or(FeedbackKind::kBandit))},
                 {"lanes", game.lanes.value_or(1)},
                 {"rounds", game.rounds.value_or(0)},
                 {"rounds_played", report_.outcome.rounds_played()}};
    if (const auto& fixture = report_.fixture) {
      json.update(
          {{"phase", fixture->phase}, {"game", fixture->game}, {"kind", Name(fixture->kind)}});
    }
    return json;
  }

  Json Summary() const {
    Json json = Progress();
    json.update({{"ended", UtcTime(report_.ended_at)},
                 {"ending", Name(report_.outcome.ending)},
                 {"voided", view_.book_.Voided(report_.id)},
                 {"sealed", report_.sealed()}});
    if (Scored()) {
      json.update({{"mean_regret", report_.outcome.mean_regret()},
                   {"stderr", report_.outcome.standard_error()}});
    }
    return json;
  }

  Json Whole() const {
    Json json = Summary();
    json["forfeits"] = Json::array();
    for (const Forfeit& forfeit : report_.outcome.forfeits) {
      json["forfeits"].push_back({{"seat", Name(forfeit.seat)},
                                  {"round", forfeit.round},
                                  {"rule", Name(forfeit.fault.breach)}});
    }
    if (!Scored()) return json;
    for (const CurvePoint& point : report_.outcome.curve)
      json["curve"].push_back({point.round, point.mean_regret, point.standard_error});
    if (report_.fixture && !report_.fixture->members.empty())
      json["members"] = Members(*report_.fixture);
    return json;
  }

 private:
  bool Scored() const { return !report_.sealed() && !report_.outcome.lanes.empty(); }

  Json Player(const std::string& bot, const std::string& team) const {
    const bool masked = report_.fixture && report_.fixture->kind == FixtureKind::kLeague &&
                        bot == "anonymous" && team == bot;
    if (masked || team.empty() || team == Caller::Local().name)
      return {{"bot", BotName(bot, revealed_)}, {"team", nullptr}};
    // A private bot's name may be that of its file.
    return {{"bot", report_.fixture || revealed_ ? Json(BotName(bot, revealed_)) : Json()},
            {"team", TeamJson(view_.book_, team)}};
  }

  Json Members(const Fixture& fixture) const {
    const std::vector<LaneOutcome>& lanes = report_.outcome.lanes;
    std::vector<double> sums(fixture.members.size());
    for (size_t lane = 0; lane < lanes.size(); ++lane)
      sums[fixture.lane_members[lane]] += lanes[lane].regret();
    Json json = Json::array();
    for (size_t i = 0; i < sums.size(); ++i) {
      const double mean = sums[i] * sums.size() / lanes.size();
      json.push_back(
          {{"name", fixture.members[i]}, {"mean_regret", mean}, {"scaled", mean / fixture.unit}});
    }
    return json;
  }

  const MatchView& view_;
  const Report report_;
  const bool revealed_;
};

bool MatchView::Revealed(const Report& report) const {
  if (!report.fixture) return open_;
  // A qualifier hides nothing from its team, but it bears the name of a bot that plays on.
  return report.fixture->kind != FixtureKind::kQualifier && organiser_.Revealed(*report.fixture);
}

std::string MatchView::Running(const std::vector<Report>& reports) const {
  Json matches = Json::array();
  for (const Report& report : reports)
    matches.push_back(Writer(*this, report, /*ended=*/false).Progress());
  return Dump({{"matches", std::move(matches)}});
}

std::string MatchView::Recent(const std::vector<Report>& reports) const {
  Json matches = Json::array();
  for (const Report& report : reports)
    matches.push_back(Writer(*this, report, /*ended=*/true).Summary());
  return Dump({{"matches", std::move(matches)}});
}

std::string MatchView::Whole(const Report& report) const {
  Json json = Writer(*this, report, /*ended=*/true).Whole();
  json["has_links"] = ShowsLinks(report);
  return Dump(json);
}

bool MatchView::ShowsLinks(const Report& report) const {
  const std::optional<Spec>& space = report.game.space;
  return space && (space->name == "grid" || space->name == "paths") &&
         !report.transcript_hash.empty() && report.outcome.rounds_played() > 0 && Revealed(report);
}

ApiReplies CompetitionReplies(const Rules& rules, const Standings& standings) {
  return CompetitionView(rules, standings).Replies();
}

std::string LinkUseJson(const LinkUse& use) {
  Json links = Json::array();
  for (const LinkUse::Road& link : use.links)
    links.push_back({{"tail", link.tail}, {"head", link.head}, {"share", link.share}});
  return Dump(
      {{"source", use.source}, {"target", use.target}, {"rounds", use.rounds}, {"links", links}});
}

}  // namespace arena
