#pragma once

#include <memory>
#include <string>
#include <vector>

#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "game/base/result.h"
#include "game/clock.h"
#include "server/rpc/services.h"
#include "server/rpc/stream_queue.h"

namespace arena {

// A running gRPC server. Its services must outlive it.
class Listener {
 public:
  // Starts `streams` and the services that `builder` holds, with the settings that a seat needs.
  static Result<std::unique_ptr<Listener>> Start(
      grpc::ServerBuilder& builder, const std::vector<StreamService*>& streams,
      const std::string& address, const std::shared_ptr<grpc::ServerCredentials>& credentials);
  ~Listener() { Stop({}); }

  const std::string& address() const { return address_; }  // With the port that it got.
  StreamQueue& queue() { return queue_; }

  // Cancels the calls that are still open after `patience`, and waits for them to end.
  void Stop(Duration patience);

 private:
  explicit Listener(grpc::ServerBuilder& builder) : queue_(builder.AddCompletionQueue()) {}

  std::shared_ptr<grpc::ServerCredentials> credentials_;  // gRPC calls back into them.
  StreamQueue queue_;
  std::unique_ptr<grpc::Server> server_;
  std::string address_;
};

}  // namespace arena
