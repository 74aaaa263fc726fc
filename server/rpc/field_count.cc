#include "server/rpc/field_count.h"

#include <tuple>

#include <google/protobuf/descriptor.h>
#include <google/protobuf/io/coded_stream.h>
#include <grpcpp/support/proto_buffer_reader.h>

#include "game/limits.h"

namespace arena {
namespace {

namespace protobuf = google::protobuf;

enum WireType { kVarint = 0, kFixed64 = 1, kSized = 2, kFixed32 = 5 };

// Adds to `count` until the message ends or the limit is passed. No request's type contains itself,
// so the schema bounds the depth. A group's fields count as those of the message around it.
void CountFields(protobuf::io::CodedInputStream& input, const protobuf::Descriptor& type,
                 size_t& count) {
  for (uint32_t tag = input.ReadTag(); tag != 0 && ++count <= kMaxMessageFields;
       tag = input.ReadTag()) {
    const uint32_t wire_type = tag & 7;
    uint64_t value = 0;
    if ((wire_type == kVarint || wire_type == kSized) && !input.ReadVarint64(&value)) return;
    if (wire_type == kFixed64 && !input.Skip(8)) return;
    if (wire_type == kFixed32 && !input.Skip(4)) return;
    if (wire_type != kSized) continue;

    const int size = static_cast<int>(std::min<uint64_t>(value, kMaxMessageBytes));
    const protobuf::FieldDescriptor* field = type.FindFieldByNumber(static_cast<int>(tag >> 3));
    const auto outer = input.PushLimit(size);
    if (field != nullptr && field->message_type() != nullptr) {
      CountFields(input, *field->message_type(), count);
    }
    std::ignore = input.Skip(input.BytesUntilLimit());  // If the input ends, so does the loop.
    input.PopLimit(outer);
  }
}

}  // namespace

Status CheckFieldCount(grpc::ByteBuffer& bytes, const protobuf::Descriptor& type) {
  grpc::ProtoBufferReader reader(&bytes);
  protobuf::io::CodedInputStream input(&reader);
  size_t count = 0;
  CountFields(input, type, count);
  if (count <= kMaxMessageFields) return {};
  return OverLimit(
      "a message of {} bytes has more fields than the limit of {}; send fewer labels, and pack "
      "repeated numbers",
      bytes.Length(), kMaxMessageFields);
}

}  // namespace arena
