#include "server/web/site.h"

#include <future>
#include <thread>

#include <spdlog/spdlog.h>

#include "server/os/sleep.h"
#include "server/store/match_store.h"
#include "server/web/assets.h"
#include "server/web/match_watch.h"
#include "server/web/public_view.h"

namespace arena {
namespace {

constexpr size_t kRecentMatches = 40;
constexpr size_t kMostCachedMaps = 64;
constexpr Duration kRefreshEvery = std::chrono::milliseconds(250);
constexpr Duration kErrorCacheTime = std::chrono::seconds(3);  // Pages poll every 2 s.
constexpr int kRestPerWork = 4;  // So that refreshing takes at most a fifth of a core.

HttpResponse JsonReply(std::string body, unsigned status = 200) {
  return {.status = status, .type = "application/json", .body = std::move(body)};
}

HttpResponse NoSuchPage() { return {.status = 404, .body = "There is no such page.\n"}; }

HttpResponse Unreadable(const Error& error) {
  spdlog::error("the site cannot read a match: {}", error.message);
  return {.status = 500, .body = "The match cannot be read.\n"};
}

HttpResponse Asset(std::string_view path) {
  const std::string_view name = path == "/" ? "site.html" : path.substr(1);
  const auto found = WebAssets().find(name);
  if (found == WebAssets().end() || name.starts_with("report.")) return NoSuchPage();
  const char* const type =
      name.ends_with(".js") ? "javascript" : (name.ends_with(".css") ? "css" : "html");
  return {.type = fmt::format("text/{}; charset=utf-8", type), .body = std::string(found->second)};
}

// The replies that change only with a result, an act of the host or a phase. Immutable.
struct Edition {
  std::shared_ptr<const Standings> standings;
  uint64_t ended = 0;
  bool read_failed = false;  // Whether /api/matches is out of date, and must be read again.
  ApiReplies replies;
};

struct CachedResponse {
  HttpResponse response;
  Instant expiry;
};

class LiveSite final : public Site {
 public:
  explicit LiveSite(Sources sources) : sources_(sources) {
    Refresh();
    refresher_ = std::jthread([this](const std::stop_token& stop) { KeepFresh(stop); });
  }

  HttpResponse Answer(const HttpRequest& request) override {
    const std::string& path = request.path;
    if (!path.starts_with('/')) return NoSuchPage();
    if (!path.starts_with("/api/")) return Asset(path);
    const std::shared_ptr<const Edition> edition = Latest();
    if (const auto found = edition->replies.find(path); found != edition->replies.end())
      return JsonReply(found->second);
    const MatchView view = ViewOf(*edition->standings);
    if (path == "/api/running") return JsonReply(view.Running(sources_.watch.Running()));

    const bool links = path.starts_with("/api/links/");
    if (!links && !path.starts_with("/api/matches/")) return NoSuchPage();
    const std::string id = path.substr(path.find('/', std::size("/api/")) + 1);
    Result<std::optional<Report>> found = sources_.matches.FindEnded(Caller::Local(), id);
    if (!found.ok()) return Unreadable(found.error());
    const std::optional<Report> report = found.Take();
    if (!report) return NoSuchPage();
    if (!links) return JsonReply(view.Whole(*report));
    return view.ShowsLinks(*report) ? Links(*report) : NoSuchPage();
  }

 private:
  MatchView ViewOf(const Standings& standings) {
    Organiser* organiser = sources_.competition;
    return {organiser != nullptr ? *organiser : no_organiser_, standings.book, sources_.open};
  }

  std::shared_ptr<const Edition> Latest() {
    const std::lock_guard lock(mutex_);
    return edition_;
  }

  void KeepFresh(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const Instant begun = std::chrono::steady_clock::now();
      Refresh();
      const Duration work = std::chrono::steady_clock::now() - begun;
      Sleep(std::max(kRefreshEvery, kRestPerWork * work), stop);
    }
  }

  void Refresh() {
    Competition* const competition = sources_.competition;
    const std::shared_ptr<const Edition> last = Latest();
    Edition next = {.standings = competition != nullptr ? competition->Current() : no_standings_,
                    .ended = sources_.watch.ended()};
    if (last && last->standings == next.standings && last->ended == next.ended &&
        !last->read_failed)
      return;
    if (competition == nullptr) {
      next.replies = {{"/api/competition", "null"},
                      {"/api/leaderboard", R"({"boards":[]})"},
                      {"/api/teams", R"({"teams":[]})"}};
    } else if (last && last->standings == next.standings) {
      next.replies = last->replies;
    } else {
      next.replies = CompetitionReplies(competition->rules(), *next.standings);
    }
    Result<std::vector<Report>> recent = RecentMatches();
    next.read_failed = !recent.ok();
    if (recent.ok()) {
      recent_matches_ = recent.Take();
    } else if (!last || !last->read_failed) {
      spdlog::error("the site cannot list matches, and will retry: {}", recent.error().message);
    }
    next.replies["/api/matches"] = ViewOf(*next.standings).Recent(recent_matches_);
    auto edition = std::make_shared<const Edition>(std::move(next));
    const std::lock_guard lock(mutex_);
    edition_ = std::move(edition);
  }

  Result<std::vector<Report>> RecentMatches() const {
    std::vector<Report> recent;
    const Status read = sources_.matches.ForEachResult(Caller::Local(), [&](const Report& report) {
      if (!report.fixture || report.fixture->kind != FixtureKind::kQualifier)
        recent.push_back(report);
      return recent.size() < kRecentMatches;
    });
    if (!read.ok()) return read.error();
    return recent;
  }

  // One transcript is replayed at a time. Until its turn has come and gone, the caller asks again.
  HttpResponse Links(const Report& report) {
    const std::lock_guard lock(maps_mutex_);
    if (const auto found = maps_.find(report.id);
        found != maps_.end() && std::chrono::steady_clock::now() < found->second.expiry) {
      return found->second.response;
    }
    if (!counting_) {
      counting_ = true;
      counter_ = std::async(std::launch::async, [this, report] {
        HttpResponse reply = CountLinks(report);
        const std::lock_guard storing(maps_mutex_);
        if (maps_.size() == kMostCachedMaps) maps_.clear();
        const Instant expiry = reply.status == 200
                                   ? Instant::max()
                                   : std::chrono::steady_clock::now() + kErrorCacheTime;
        maps_[report.id] = {std::move(reply), expiry};
        counting_ = false;
      });
    }
    return JsonReply("null", 202);
  }

  HttpResponse CountLinks(const Report& report) const {
    const auto transcript = sources_.matches.OpenTranscript(report);
    const Result<LinkUse> use = transcript.ok() ? LinkUse::Count(**transcript) : transcript.error();
    return use.ok() ? JsonReply(LinkUseJson(*use)) : Unreadable(use.error());
  }

  const Sources sources_;
  Organiser no_organiser_;
  const std::shared_ptr<const Standings> no_standings_ = std::make_shared<Standings>();

  std::vector<Report> recent_matches_;  // The last list that was read. Only Refresh uses it.

  std::mutex mutex_;
  std::shared_ptr<const Edition> edition_;

  std::mutex maps_mutex_;
  std::map<std::string, CachedResponse> maps_;
  bool counting_ = false;

  // Last, so that they end before what they use.
  std::future<void> counter_;
  std::jthread refresher_;
};

}  // namespace

std::unique_ptr<Site> Site::Start(Sources sources) { return std::make_unique<LiveSite>(sources); }

}  // namespace arena
