#pragma once

#include <memory>

#include <grpcpp/support/sync_stream.h>

#include "client/channel.h"
#include "proto/buffers.h"
#include "proto/seat_wire.h"

namespace arena {

// One stream of a seat, on a connection of its own: a fresh channel connects at once, where a used
// one would wait out gRPC's backoff. It is the generated stub's stream, with quicker conversions.
// Destroying it cancels the call.
template <class Side>
class SeatCall {
 public:
  explicit SeatCall(const Endpoint& server) : channel_(OpenChannel(server)) {
    ShowToken(server, context_);
  }

  // Call it once, before the methods below. It blocks until the connection is made or has failed.
  void Start() {
    const grpc::internal::RpcMethod method(Side::kSeat == Seat::kLearner
                                               ? "/arena.v1.Arena/PlayLearner"
                                               : "/arena.v1.Arena/PlayAdversary",
                                           grpc::internal::RpcMethod::BIDI_STREAMING);
    stream_.reset(
        grpc::internal::ClientReaderWriterFactory<grpc::ByteBuffer, grpc::ByteBuffer>::Create(
            channel_.get(), method, &context_));
  }

  // A failure needs no handling: the next read fails too, and the status says why.
  void Write(const typename wire::Stream<Side>::Request& request) {
    grpc::ByteBuffer bytes;
    wire::ToBuffer(request, bytes).ok() ? void(stream_->Write(bytes)) : context_.TryCancel();
  }

  bool Read(typename wire::Stream<Side>::Event& event) {
    grpc::ByteBuffer bytes;
    if (!stream_->Read(&bytes)) return false;
    if (wire::FromBuffer(bytes, event)) return true;
    context_.TryCancel();  // Or Finish would wait for the match to end.
    return false;
  }

  grpc::Status Finish() { return stream_->Finish(); }

  // Thread-safe, and valid before Start.
  void Cancel() { context_.TryCancel(); }

 private:
  std::shared_ptr<grpc::Channel> channel_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>> stream_;
};

}  // namespace arena
