#include "arena/v1/records.pb.h"
#include "client/pieces.h"
#include "proto/enums.h"
#include "proto/game_wire.h"
#include "server/core/organiser.h"
#include "server/core/quotas.h"
#include "server/rpc/call_service.h"
#include "server/rpc/services.h"
#include "server/store/bot_logs.h"
#include "server/store/match_store.h"

namespace arena {
namespace {

constexpr size_t kPieceBytes = size_t{256} << 10;

// These calls read the disk, so they use gRPC's synchronous API and its threads, not the seats'.
class RecordsService final : public CallService {
 public:
  RecordsService(Gate gate, MatchStore& store, Quotas& quotas, Organiser& organiser)
      : CallService(std::move(gate)), store_(store), quotas_(quotas), organiser_(organiser) {
    ServeStream<v1::ListResultsRequest, v1::Result>("/arena.v1.Records/ListResults",
                                                    std::bind_front(&RecordsService::List, this));
    ServeStream<v1::ExportTranscriptRequest, v1::TranscriptPiece>(
        "/arena.v1.Records/ExportTranscript", std::bind_front(&RecordsService::Export, this));
    ServeStream<v1::ReadLogsRequest, v1::BotLog>("/arena.v1.Records/ReadLogs",
                                                 std::bind_front(&RecordsService::ReadLogs, this));
  }

 private:
  Status List(const Caller& caller, const v1::ListResultsRequest& request,
              const WriteReply<v1::Result>& write) {
    const Lease lease = ARENA_TRY(quotas_.Take(Resource::kCalls, {caller.name}));
    uint64_t sent = 0;
    return store_.ForEachResult(caller, [&](const Report& report) {
      v1::Result result;
      wire::Write(organiser_.Disclose(report, caller), result);
      return write(result) && ++sent != request.limit();
    });
  }

  Status Export(const Caller& caller, const v1::ExportTranscriptRequest& request,
                const WriteReply<v1::TranscriptPiece>& write) {
    const Lease lease = ARENA_TRY(quotas_.Take(Resource::kCalls, {caller.name}));
    const Report report = ARENA_TRY(store_.RequireEnded(caller, request.id()));
    if (report.fixture && !caller.admin && !organiser_.Revealed(*report.fixture)) {
      return Error{ErrorCode::kDenied, "the transcript is sealed until its phase closes"};
    }
    const std::unique_ptr<std::istream> file = ARENA_TRY(store_.OpenTranscript(report));
    for (v1::TranscriptPiece piece; ReadPiece(*file, kPieceBytes, *piece.mutable_data());) {
      if (piece.data().empty() || !write(piece)) return {};
    }
    return Unavailable("cannot read the transcript");
  }

  // A bot can print its losses, or exit with them, so both wait for as long as its scores do.
  Status ReadLogs(const Caller& caller, const v1::ReadLogsRequest& request,
                  const WriteReply<v1::BotLog>& write) {
    const Lease lease = ARENA_TRY(quotas_.Take(Resource::kCalls, {caller.name}));
    const Report report = ARENA_TRY(store_.RequireEnded(caller, request.id()));
    const std::vector<BotLog> logs = ARENA_TRY(BotLogsOf(store_.database(), report.id));
    if (logs.empty() || !report.fixture) {
      const std::string& cause = report.outcome.interruption;
      return Error{ErrorCode::kNotFound, "no sealed bot played in match " + report.id +
                                             (cause.empty() ? "" : ": " + cause)};
    }
    for (const BotLog& log : logs) {
      const auto& team = log.seat == Seat::kLearner ? report.learner_team : report.adversary_team;
      if (!caller.admin && team != caller.name) continue;
      v1::BotLog out;
      out.set_seat(wire::WriteEnum<v1::Seat>(log.seat));
      out.set_image(log.image);

      out.set_withheld(!caller.admin && !organiser_.ScoresShown(*report.fixture));
      if (!out.withheld()) out.set_output(log.output);
      if (!out.withheld() || report.outcome.ForfeitOf(log.seat) != nullptr)
        out.set_ending(log.ending);
      write(out);
    }
    return {};
  }

  MatchStore& store_;
  Quotas& quotas_;
  Organiser& organiser_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewRecordsService(Gate gate, MatchStore& store, Quotas& quotas,
                                                 Organiser& organiser) {
  return std::make_unique<RecordsService>(std::move(gate), store, quotas, organiser);
}

}  // namespace arena
