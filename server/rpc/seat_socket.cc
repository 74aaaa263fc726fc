#include "server/rpc/seat_socket.h"

#include <grpcpp/resource_quota.h>

#include "server/core/quotas.h"
#include "server/rpc/listener.h"
#include "server/rpc/services.h"

namespace arena {
namespace {

constexpr int kSeatConnections = 8;
constexpr int kSeatThreads = 4;

class GrpcSeatSocket final : public SeatSocket {
 public:
  explicit GrpcSeatSocket(const Allowances& allowances) : quotas(allowances) {}

  Quotas quotas;
  std::unique_ptr<StreamService> service;
  std::unique_ptr<Listener> listener;
};

}  // namespace

Result<std::unique_ptr<SeatSocket>> SeatSocket::Open(const std::filesystem::path& path,
                                                     const std::string& owner,
                                                     const std::string& secret,
                                                     Scheduler& scheduler, Lobby& lobby) {
  Allowances allowances;
  ARENA_TRY(allowances.Set("streams=2"));
  ARENA_TRY(allowances.Set("spare-streams=2"));
  auto socket = std::make_unique<GrpcSeatSocket>(allowances);
  const Gate gate = [owner](const grpc::ServerContextBase&) { return Caller{.name = owner}; };
  socket->service = NewArenaService(gate, scheduler, lobby, socket->quotas, secret);

  grpc::ServerBuilder builder;
  builder.SetResourceQuota(
      grpc::ResourceQuota().Resize(4 * kMaxMessageBytes).SetMaxThreads(kSeatThreads));
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, kSeatConnections);
  builder.AddChannelArgument("grpc.max_allowed_incoming_connections", kSeatConnections);
  GuardReflection([](const grpc::ServerContextBase&) { return Invalid("not offered"); }, builder);
  socket->listener =
      ARENA_TRY(Listener::Start(builder, {socket->service.get()}, "unix:" + path.string(),
                                grpc::InsecureServerCredentials()));
  return socket;
}

}  // namespace arena
