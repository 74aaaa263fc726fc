#include "client/channel.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include <grpcpp/create_channel.h>

#include "proto/lock_order.h"
#include "proto/status.h"

namespace arena {
namespace {

// What gRPC reports when its peer answers plain HTTP/2 with TLS, or closes the connection.
constexpr std::string_view kTlsMismatchMessages[] = {"Socket closed", "Connection reset",
                                                     "Failed parsing HTTP/2", "http1.x server"};

// An empty result selects gRPC's default: GRPC_DEFAULT_SSL_ROOTS_FILE_PATH, or else the system's
// bundle. gRPC itself ignores SSL_CERT_FILE, which replaces that bundle for OpenSSL's users.
std::string LoadRootCertificates(const Endpoint& endpoint) {
  const char* const path = std::getenv("SSL_CERT_FILE");
  if (!endpoint.certificate.empty() || path == nullptr ||
      std::getenv("GRPC_DEFAULT_SSL_ROOTS_FILE_PATH") != nullptr) {
    return endpoint.certificate;
  }
  std::ostringstream bundle;
  bundle << std::ifstream(path).rdbuf();
  return bundle.str();
}

}  // namespace

Error ExplainStatus(const Endpoint& server, const grpc::Status& status, bool reached) {
  Error error = wire::ToError(status);
  const auto contains = [&](std::string_view text) {
    return status.error_message().find(text) != std::string::npos;
  };
  // nginx sends HTTP status 413 and then resets the stream, and gRPC reports either.
  if (!reached && (contains("status: 413") || contains("RST_STREAM with error code 0"))) {
    error.message += fmt::format("; {}", kProxySizeHint);
  } else if (status.error_code() == grpc::UNAVAILABLE && !reached && !server.tls &&
             std::ranges::any_of(kTlsMismatchMessages, contains)) {
    error.message +=
        "; it closed a connection without TLS, so it probably requires TLS: give --invite FILE, "
        "with an invite from its host";
  }
  return error;
}

void ShowToken(const Endpoint& server, grpc::ClientContext& context) {
  if (!server.token.empty()) context.AddMetadata("authorization", "Bearer " + server.token);
}

std::shared_ptr<grpc::Channel> OpenChannel(const Endpoint& endpoint) {
  wire::SkipLockOrderChecks();
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);  // A result grows with the lanes.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // A seat comes back by itself, so gRPC need not keep each message for a retry.
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);  // Nothing reads its counts.
  // Pings notice a connection that has died silently, so that the bot can come back on another.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 15'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // gRPC would send even loopback traffic to the proxy that the environment names.
  if (IsLocalAddress(endpoint.address)) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  if (!endpoint.authority.empty()) arguments.SetSslTargetNameOverride(endpoint.authority);
  const auto credentials =
      endpoint.tls ? grpc::SslCredentials({.pem_root_certs = LoadRootCertificates(endpoint)})
                   : grpc::InsecureChannelCredentials();
  return grpc::CreateCustomChannel(endpoint.address, credentials, arguments);
}

}  // namespace arena
