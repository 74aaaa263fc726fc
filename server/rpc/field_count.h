#pragma once

#include <grpcpp/support/byte_buffer.h>

#include "game/base/result.h"
#include "game/limits.h"

namespace google::protobuf {
class Descriptor;
}

namespace arena {

// Refuses a message of `type` that has more than kMaxMessageFields fields, without parsing it. Two
// bytes make a field, which once parsed takes some sixty. Malformed bytes are left to the parser.
Status CheckFieldCount(grpc::ByteBuffer& bytes, const google::protobuf::Descriptor& type);

template <class Message>
Status CheckFieldCount(grpc::ByteBuffer& bytes) {
  if (bytes.Length() <= kMaxMessageFields) return {};  // A field takes a byte at least.
  return CheckFieldCount(bytes, *Message::descriptor());
}

}  // namespace arena
