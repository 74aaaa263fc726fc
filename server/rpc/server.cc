#include "server/rpc/server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/resource_quota.h>
#include <spdlog/spdlog.h>

#include "server/access/access.h"
#include "server/competition/hosted_competition.h"
#include "server/core/lobby.h"
#include "server/limits.h"
#include "server/rpc/listener.h"
#include "server/rpc/server_credentials.h"
#include "server/rpc/services.h"
#include "server/rpc/stream_queue.h"
#include "server/store/match_store.h"
#include "server/web/match_watch.h"
#include "server/web/metrics.h"
#include "server/web/site.h"

namespace arena {
namespace {

void BoundResources(const Allowances& allowances, grpc::ServerBuilder& builder) {
  const double threads = std::min<double>(allowances[Resource::kCalls].in_all + kSpareCallThreads,
                                          std::numeric_limits<int>::max());
  builder.SetResourceQuota(
      grpc::ResourceQuota().Resize(kMaxNetworkBytes).SetMaxThreads(static_cast<int>(threads)));
}

class GrpcServer final : public Server {
 public:
  // The scheduler runs until gRPC has stopped, since streams need it to finish.
  ~GrpcServer() override {
    if (hosted_) hosted_->RequestStop();
    if (listener_) {
      health_->StopServing();
      lobby_->StopAdmitting();
      lobby_->AwaitEmpty(drain_);
      lobby_->Close();
      lobby_->AwaitEmpty(kLastResultsTime);
      listener_->Stop(kLastMessagesTime);
    }
    if (hosted_) hosted_->JoinThreads();
    scheduler_->Stop();
  }

  Status Assemble(ServerOptions& options) {
    Allowances allowances;
    for (const std::string& limit : options.limits) ARENA_TRY(allowances.Set(limit).In("--limit"));
    std::optional<Rules> rules;
    if (options.competition) rules = ARENA_TRY(Rules::Read(*options.competition));
    quotas_ = std::make_unique<Quotas>(allowances);
    database_ = ARENA_TRY(Database::Open(options.data, options.database));
    // Teams are known by their tokens, and without tokens everyone could read hidden scores.
    if (rules || ARENA_TRY(CompetitionStore(*database_).HasCompetition()))
      options.access.secure = !options.access.plaintext;
    store_ = ARENA_TRY(MatchStore::Recover(*database_, *scheduler_, allowances));
    watch_ = std::make_unique<MatchWatch>(*store_);
    metrics_ = Metrics::Over(*watch_);
    drain_ = options.drain;
    access_ = ARENA_TRY(Access::Open(options.listen, options.access, *database_));
    const auto end_sessions = [this](const std::string& team, const Error& reason) {
      lobby_->EndTeamSessions(team, reason);
    };
    access_->tokens().SetRevocationListener([end_sessions](const std::string& team) {
      end_sessions(team, {ErrorCode::kUnknownCaller, "the host has revoked the team's token"});
    });
    if (rules) {
      hosted_ = ARENA_TRY(HostedCompetition::Open(*std::move(rules), *store_, *quotas_, *access_,
                                                  *scheduler_, end_sessions));
    }
    const std::shared_ptr<Organiser> organiser =
        hosted_ ? hosted_->competition() : std::make_shared<Organiser>();
    lobby_ = std::make_unique<Lobby>(*scheduler_, *metrics_, *quotas_, std::move(options.house),
                                     organiser);
    const Gate gate = GateOf(*access_);
    services_.push_back(
        NewCompetitionService(gate, hosted_ ? &hosted_->administration() : nullptr, *database_));
    services_.push_back(NewAdminService(gate, *access_));
    seats_ = NewArenaService(gate, *scheduler_, *lobby_, *quotas_);
    services_.push_back(NewRecordsService(gate, *store_, *quotas_, *organiser));
    return {};
  }

  Status Listen(const std::string& address) {
    static std::once_flag once;
    std::call_once(once, [] { grpc::reflection::InitProtoReflectionServerBuilderPlugin(); });
    grpc::ServerBuilder builder;
    BoundResources(quotas_->allowances(), builder);
    GuardReflection(GateOf(*access_), builder);
    for (const auto& service : services_) builder.RegisterService(service.get());
    listener_ = ARENA_TRY(Listener::Start(builder, {seats_.get(), health_.get()}, address,
                                          MakeServerCredentials(access_->identity())));
    // A move that waits in the completion queue must not spend its seat's time.
    scheduler_->SetHeartbeatExecutor(std::bind_front(&StreamQueue::Post, &listener_->queue()));
    ARENA_TRY(access_->Announce(listener_->address()));
    return hosted_ ? hosted_->Start(*metrics_) : Status();
  }

  Status ServeWeb(const std::optional<std::string>& address) {
    if (address == "off") return {};
    site_ = Site::Start({.matches = *store_,
                         .watch = *watch_,
                         .competition = hosted_ ? hosted_->competition().get() : nullptr,
                         .open = access_->Identify("").ok()});
    const auto answer = [this](const HttpRequest& request) {
      return request.path == "/metrics" ? metrics_->Page(lobby_->Count()) : site_->Answer(request);
    };
    auto web = HttpServer::Start(address.value_or(std::string(kDefaultWebAddress)), answer);
    if (web.ok()) {
      web_ = web.Take();
      spdlog::info("the site is at http://{0}/ and metrics at http://{0}/metrics", web_->address());
    } else if (!address) {
      site_.reset();
      spdlog::warn("{}; to have the site, give --web another address", web.error().message);
    } else {
      return web.error();
    }
    return {};
  }

  const std::string& address() const override { return listener_->address(); }

 private:
  // Tasks that the scheduler never ran hold records and leases, and so must go first.
  std::unique_ptr<Quotas> quotas_;
  std::unique_ptr<Database> database_;
  std::unique_ptr<MatchStore> store_;
  std::unique_ptr<MatchWatch> watch_;
  std::unique_ptr<Metrics> metrics_;
  std::unique_ptr<Access> access_;
  std::unique_ptr<HostedCompetition> hosted_;
  std::unique_ptr<ThreadedScheduler> scheduler_ = ThreadedScheduler::Create();
  std::unique_ptr<Lobby> lobby_;
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<StreamService> seats_;
  std::unique_ptr<HealthService> health_ = NewHealthService(*scheduler_);
  std::unique_ptr<Listener> listener_;
  std::unique_ptr<Site> site_;
  std::unique_ptr<HttpServer> web_;
  Duration drain_{};
};

}  // namespace

Result<std::unique_ptr<Server>> Server::Start(ServerOptions options) {
  auto server = std::make_unique<GrpcServer>();
  ARENA_TRY(server->Assemble(options));
  ARENA_TRY(server->Listen(options.listen));
  ARENA_TRY(server->ServeWeb(options.web));
  return server;
}

}  // namespace arena
