#include "client/records.h"

#include "arena/v1/records.grpc.pb.h"
#include "client/channel.h"
#include "game/base/text.h"
#include "game/limits.h"
#include "proto/enums.h"
#include "proto/game_wire.h"

namespace arena {
namespace {

// The timeout applies to each message, so that a transfer of any size can finish.
template <class Message, class Take>
Status ReadAll(TimedCall<v1::Records>& call, grpc::ClientReader<Message>& reader, Take take) {
  for (Message message; reader.Read(&message);) {
    call.SetTimeout(std::nullopt);
    ARENA_TRY(take(message));
    call.SetTimeout(kCallTimeout);
  }
  const grpc::Status status = reader.Finish();
  const Status checked = call.CheckStatus(status);
  return status.error_code() == grpc::CANCELLED
             ? checked.In(
                   "the transfer was cancelled, because it or the reader of its output paused")
             : checked;
}

}  // namespace

Status ListResults(const Endpoint& server, uint64_t limit,
                   const std::function<Status(const Report&)>& take) {
  v1::ListResultsRequest request;
  request.set_limit(limit);
  TimedCall<v1::Records> call(server);
  return ReadAll(
      call, *call->ListResults(call.context(), request),
      [&](const v1::Result& result) -> Status { return take(ARENA_TRY(wire::Read(result))); });
}

Status ExportTranscript(const Endpoint& server, const std::string& id,
                        const std::function<Status(std::string_view)>& take) {
  v1::ExportTranscriptRequest request;
  request.set_id(Printable(id, kMaxNameBytes));
  TimedCall<v1::Records> call(server);
  return ReadAll(call, *call->ExportTranscript(call.context(), request),
                 [&](const v1::TranscriptPiece& piece) { return take(piece.data()); });
}

Result<std::vector<BotLog>> ReadBotLogs(const Endpoint& server, const std::string& id) {
  v1::ReadLogsRequest request;
  request.set_id(Printable(id, kMaxNameBytes));
  TimedCall<v1::Records> call(server);
  std::vector<BotLog> logs;
  const auto take = [&](const v1::BotLog& log) -> Status {
    const Seat seat = ARENA_TRY(wire::ReadEnum<Seat>(log.seat(), v1::Seat_MAX, "seat"));
    logs.push_back({seat, log.image(), log.ending(), log.output(), log.withheld()});
    return {};
  };
  ARENA_TRY(ReadAll(call, *call->ReadLogs(call.context(), request), take));
  return logs;
}

}  // namespace arena
