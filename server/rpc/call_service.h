#pragma once

#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/support/method_handler.h>
#include <grpcpp/support/sync_stream.h>

#include "client/watchdog.h"
#include "game/limits.h"
#include "proto/status.h"
#include "server/rpc/gate.h"

namespace arena {

// A synchronous call holds a thread, so it is cancelled if it makes no progress for this long.
inline constexpr std::chrono::seconds kServerCallTimeout{30};
// A large message gets additional time, enough for a transfer at this rate.
inline constexpr size_t kMinReplyBytesPerSecond = size_t{64} << 10;
inline constexpr std::chrono::hours kUploadTimeout{6};

// A service of synchronous calls, each with one small request. A generated service would parse
// whatever came, from anyone; this one first checks the caller and the size.
class CallService : public grpc::Service {
 protected:
  explicit CallService(Gate gate, Duration timeout = kServerCallTimeout)
      : gate_(std::move(gate)), timeout_(timeout) {}

  // Sends one reply of a stream. Returns false if the call has been cancelled or has timed out.
  template <class Reply>
  using WriteReply = std::function<bool(const Reply&)>;

  // A unary method. `answer` takes the caller, the request and a grpc::ServerWriter<Reply>, writes
  // once and returns a Status. `path` must be a literal.
  template <class Request, class Reply, class Answer>
  void Serve(const char* path, Answer answer) {
    AddTimedMethod<Request, Reply>(
        path, [answer](const Caller& caller, const Request& request, auto& writer,
                       Watchdog& /*watchdog*/) { return answer(caller, request, writer); });
  }

  // The same for a stream of replies. `answer` takes a WriteReply<Reply>, and each reply restarts
  // the timeout.
  template <class Request, class Reply, class Answer>
  void ServeStream(const char* path, Answer answer) {
    AddTimedMethod<Request, Reply>(
        path, [this, answer](const Caller& caller, const Request& request, auto& writer,
                             Watchdog& watchdog) {
          return answer(caller, request, [&](const Reply& reply) {
            watchdog.Reset(timeout_ +
                           std::chrono::seconds(reply.ByteSizeLong() / kMinReplyBytesPerSecond));
            return writer.Write(reply);
          });
        });
  }

  // A unary method that only admins may call. `answer` returns a Result<Reply>.
  template <class Request, class Reply, class Answer>
  void ServeAdmins(const char* path, Answer answer) {
    Serve<Request, Reply>(
        path, [answer](const Caller& caller, const Request& request, auto& writer) -> Status {
          ARENA_TRY(RequireAdmin(caller));
          writer.Write(ARENA_TRY(answer(caller, request)));
          return {};
        });
  }

  // The same for a stream of requests. `answer` takes a grpc::ServerReader<Request>.
  template <class Request, class Reply, class Answer>
  void ServeAdminsUpload(const char* path, Answer answer) {
    using Handler = grpc::internal::ClientStreamingHandler<CallService, Request, Reply>;
    const auto screen = [this, answer](const grpc::ServerContext& context,
                                       grpc::ServerReader<Request>& reader,
                                       Reply& reply) -> Status {
      const Caller caller = ARENA_TRY(gate_(context));
      ARENA_TRY(RequireAdmin(caller));
      const Watchdog watchdog(kUploadTimeout, [&] { context.TryCancel(); });
      reply = ARENA_TRY(answer(caller, reader));
      return {};
    };
    const auto handle = [screen](auto* /*service*/, auto* context, auto* reader, auto* reply) {
      return wire::ToStatus(screen(*context, *reader, *reply));
    };
    AddMethod(new grpc::internal::RpcServiceMethod(
        path, grpc::internal::RpcMethod::CLIENT_STREAMING, new Handler(handle, this)));
  }

 private:
  template <class Request, class Reply, class Answer>
  void AddTimedMethod(const char* path, Answer answer) {
    using Handler = grpc::internal::ServerStreamingHandler<CallService, grpc::ByteBuffer, Reply>;
    const auto screen = [this, answer](const grpc::ServerContext& context, grpc::ByteBuffer bytes,
                                       grpc::ServerWriter<Reply>& writer) -> Status {
      const Caller caller = ARENA_TRY(gate_(context));
      if (bytes.Length() > kMaxSpecBytes) {
        return OverLimit("a request of {} bytes is over the limit of {}; shorten it",
                         bytes.Length(), kMaxSpecBytes);
      }
      Request request;
      if (!grpc::SerializationTraits<Request>::Deserialize(&bytes, &request).ok()) {
        return Invalid("the request does not parse");
      }
      Watchdog watchdog(timeout_, [&] { context.TryCancel(); });
      return answer(caller, request, writer, watchdog);
    };
    const auto handle = [screen](auto* /*service*/, auto* context, auto* bytes, auto* writer) {
      return wire::ToStatus(screen(*context, *bytes, *writer));
    };
    AddMethod(new grpc::internal::RpcServiceMethod(
        path, grpc::internal::RpcMethod::SERVER_STREAMING, new Handler(handle, this)));
  }

  static Status RequireAdmin(const Caller& caller) {
    return caller.admin ? Status() : Error{ErrorCode::kDenied, "this takes an admin token"};
  }

  Gate gate_;
  Duration timeout_;
};

}  // namespace arena
