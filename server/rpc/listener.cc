#include "server/rpc/listener.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "client/endpoint.h"
#include "game/base/text.h"
#include "game/limits.h"
#include "proto/lock_order.h"

namespace arena {
namespace {

// gRPC deletes whatever socket is at its path, even one that another server is using.
bool SocketIsInUse(std::string_view address) {
  if (!address.starts_with("unix:")) return false;
  sockaddr_un path{.sun_family = AF_UNIX};
  address.substr(address.find(':') + 1).copy(path.sun_path, sizeof path.sun_path - 1);
  const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const bool answered = connect(probe, reinterpret_cast<sockaddr*>(&path), sizeof path) == 0;
  close(probe);
  return answered;
}

void Configure(grpc::ServerBuilder& builder) {
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);  // Nothing reads its counts.
  // gRPC may inflate a whole message before it checks the size.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  // Otherwise a second server would share the port, and silently split the lobby.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // Both ends may ping a quiet connection, such as one that waits in a room.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 10'000);
  // A bot that is stopped in a debugger answers no pings. Its clock should end it, not they.
  const TimeControl practice;
  const int patience_ms = static_cast<int>(1000 * Seconds(practice.move + practice.bank));
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, patience_ms);
  builder.AddChannelArgument("grpc.http2.ping_timeout_ms", patience_ms);
}

}  // namespace

Result<std::unique_ptr<Listener>> Listener::Start(
    grpc::ServerBuilder& builder, const std::vector<StreamService*>& streams,
    const std::string& address, const std::shared_ptr<grpc::ServerCredentials>& credentials) {
  if (SocketIsInUse(address)) return Unavailable("another server listens on {}", Quote(address));
  wire::SkipLockOrderChecks();
  Configure(builder);
  int port = 0;
  builder.AddListeningPort(address, credentials, &port);
  for (StreamService* service : streams) builder.RegisterService(&service->methods());
  std::unique_ptr<Listener> listener(new Listener(builder));
  listener->credentials_ = credentials;
  listener->server_ = builder.BuildAndStart();
  if (!listener->server_ || port == 0) {
    return Unavailable("cannot listen on {}: it is in use, or is not host:port or unix:path",
                       Quote(address));
  }
  for (StreamService* service : streams) service->Serve(listener->queue_);
  listener->address_ = address;
  if (address.ends_with(":0") && !IsUnixAddress(address))
    listener->address_.replace(address.size() - 1, 1, std::to_string(port));
  return listener;
}

void Listener::Stop(Duration patience) {
  if (server_) server_->Shutdown(std::chrono::system_clock::now() + patience);
  queue_.Stop();
}

}  // namespace arena
