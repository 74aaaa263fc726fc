#pragma once

#include <memory>

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include "client/endpoint.h"
#include "client/watchdog.h"
#include "game/base/text.h"

namespace arena {

// How long a call other than a seat's stream waits for each message.
inline constexpr std::chrono::seconds kCallTimeout{60};
// How long a seat or an entry waits for a server that is stalled or unreachable.
inline constexpr std::chrono::minutes kOutageTimeout{10};

inline constexpr std::string_view kProxySizeHint =
    "if a proxy limits the size of requests, the host must remove that limit (in nginx, "
    "client_max_body_size 0)";

// One call to a server's `Service`, on a connection of its own and with the endpoint's token.
// Destroying it cancels the call.
template <class Service>
class Call {
 public:
  explicit Call(const Endpoint& server);

  typename Service::Stub* operator->() { return stub_.get(); }
  grpc::ClientContext* context() { return &context_; }

 private:
  std::unique_ptr<typename Service::Stub> stub_;
  grpc::ClientContext context_;
};

// Converts a failed `status`, and adds the probable cause of a transport error. `reached` is
// whether the server has already sent a message.
Error ExplainStatus(const Endpoint& server, const grpc::Status& status, bool reached = false);

// A call that is cancelled after `timeout`, unless SetTimeout is called before then.
template <class Service>
class TimedCall : public Call<Service> {
 public:
  explicit TimedCall(const Endpoint& server, Duration timeout = kCallTimeout)
      : Call<Service>(server),
        server_(server),
        timeout_(timeout),
        watchdog_(timeout, [context = this->context()] { context->TryCancel(); }) {}

  // Restarts the timer, or stops it for nullopt.
  void SetTimeout(std::optional<Duration> timeout) {
    if (timeout && !watchdog_.expired()) timeout_ = *timeout;
    watchdog_.Reset(timeout);
  }

  // Success, or the call's final `status` as an error that names the server.
  Status CheckStatus(const grpc::Status& status) {
    if (status.ok()) return {};
    const Error error = watchdog_.expired()
                            ? Unavailable("no response within {}", FormatDuration(timeout_))
                            : ExplainStatus(server_, status);
    return error.In("the server at " + Quote(server_.address));
  }

 private:
  const Endpoint& server_;
  Duration timeout_;
  Watchdog watchdog_;
};

std::shared_ptr<grpc::Channel> OpenChannel(const Endpoint& endpoint);
void ShowToken(const Endpoint& server, grpc::ClientContext& context);

template <class Service>
Call<Service>::Call(const Endpoint& server) : stub_(Service::NewStub(OpenChannel(server))) {
  ShowToken(server, context_);
}

}  // namespace arena
