// Messages to and from gRPC's buffers. gRPC's own conversions go through streams, which take longer
// than the rules of a small round do. So a small message skips them, as one slice.
#pragma once

#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/support/byte_buffer.h>

namespace arena::wire {

template <class Message>
grpc::Status ToBuffer(const Message& message, grpc::ByteBuffer& buffer) {
  constexpr size_t kSmallBytes = 4096;
  const size_t size = message.ByteSizeLong();
  bool owned = false;
  if (size > kSmallBytes)
    return grpc::SerializationTraits<Message>::Serialize(message, &buffer, &owned);
  grpc_slice bytes = grpc_slice_malloc(size);
  message.SerializeWithCachedSizesToArray(GRPC_SLICE_START_PTR(bytes));
  const grpc::Slice slice(bytes, grpc::Slice::STEAL_REF);
  grpc::ByteBuffer(&slice, 1).Swap(&buffer);
  return {};
}

// False if the bytes do not parse. It may empty the buffer.
template <class Message>
bool FromBuffer(grpc::ByteBuffer& buffer, Message& message) {
  if (grpc::Slice slice; buffer.TrySingleSlice(&slice).ok()) {
    return message.ParseFromArray(slice.begin(), static_cast<int>(slice.size()));
  }
  return grpc::SerializationTraits<Message>::Deserialize(&buffer, &message).ok();
}

}  // namespace arena::wire
