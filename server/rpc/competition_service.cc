#include "arena/v1/competition.pb.h"
#include "proto/enums.h"
#include "server/competition/administration.h"
#include "server/competition/sealed_schedule.h"
#include "server/docker/digest.h"
#include "server/os/pulled_stream.h"
#include "server/report/csv.h"
#include "server/report/text.h"
#include "server/rpc/call_service.h"
#include "server/rpc/services.h"
#include "server/store/file_store.h"

namespace arena {
namespace {

std::string LogCsv(const std::vector<HostAct>& acts) {
  std::string csv = "time,by,act,subject,detail\n";
  for (const auto& [at, by, verb, subject, detail] : acts) {
    csv += fmt::format("{},{},{},{},{}\n", UtcTime(at), CsvText(by), verb, CsvText(subject),
                       CsvText(detail));
  }
  return csv;
}

class CompetitionService final : public CallService {
 public:
  CompetitionService(Gate gate, Administration* administration, Database& database)
      : CallService(std::move(gate)), administration_(administration), files_(database) {
    Serve<v1::NextStepRequest, v1::Step>("/arena.v1.Competition/NextStep",
                                         std::bind_front(&CompetitionService::NextStep, this));
    ServeAdmins<v1::HostRequest, v1::HostResponse>(
        "/arena.v1.Competition/Host", std::bind_front(&CompetitionService::Host, this));
    ServeAdminsUpload<v1::SealRequest, v1::HostResponse>(
        "/arena.v1.Competition/Seal", std::bind_front(&CompetitionService::Seal, this));
  }

 private:
  Result<Competition*> Hosted() const {
    if (administration_ != nullptr) return &administration_->competition();
    return Invalid("this server hosts no competition");
  }

  Status NextStep(const Caller& caller, const v1::NextStepRequest& request,
                  grpc::ServerWriter<v1::Step>& writer) {
    const EntryRequest entrant = {
        .seat = ARENA_TRY(wire::ReadEnum<Seat>(request.seat(), v1::Seat_MAX, "seat")),
        .bot = Printable(request.bot(), kMaxNameBytes),
        .entry = request.entry(),
        .resume = request.resume()};
    const Step step = ARENA_TRY(ARENA_TRY(Hosted())->Next(caller.name, entrant));
    v1::Step reply;
    reply.set_action(wire::WriteEnum<v1::Action>(step.action));
    reply.set_entry(step.entry);
    reply.set_text(step.text);
    reply.set_against_entry(step.against_entry);
    writer.Write(reply);
    return {};
  }

  Result<v1::HostResponse> Host(const Caller& caller, const v1::HostRequest& request) {
    Competition& competition = *ARENA_TRY(Hosted());
    v1::HostResponse reply;
    if (request.verb() == "standings") {
      reply.set_text(ARENA_TRY(competition.ExportStandings()));
    } else if (request.verb() == "entries") {
      reply.set_text(SealedEntriesCsv(competition.CopyOfBook(), competition.rules()));
    } else if (request.verb() == "log") {
      reply.set_text(LogCsv(competition.Current()->book.acts()));
    } else {
      reply.set_text(ARENA_TRY(administration_->ApplyAct({.by = caller.name,
                                                          .verb = request.verb(),
                                                          .subject = request.subject(),
                                                          .detail = request.detail()})));
    }
    return reply;
  }

  Result<v1::HostResponse> Seal(const Caller& caller, grpc::ServerReader<v1::SealRequest>& reader) {
    v1::SealRequest request;
    if (!reader.Read(&request) || !IsDigest(request.image())) {
      return Invalid("the first message must give the image's digest");
    }
    const EntryRecord draft = {
        .phase = request.phase(),
        .team = request.team(),
        .seat = ARENA_TRY(wire::ReadEnum<Seat>(request.seat(), v1::Seat_MAX, "seat")),
        .bot = Printable(request.bot(), kMaxNameBytes),
        .image = request.image()};
    PulledStream archive([&]() -> Result<std::string> {
      if (!reader.Read(&request)) return Unavailable("the upload broke off");
      return request.data();
    });
    const EntryRecord entry =
        ARENA_TRY(ARENA_TRY(Hosted())->Seal(caller.name, draft, archive, files_));
    v1::HostResponse reply;
    reply.set_text(fmt::format("Sealed {} as entry {} of {} in the phase {}. Workers now play it.",
                               entry.image, entry.number, Quote(entry.team), Quote(entry.phase)));
    return reply;
  }

  Administration* administration_;
  FileStore files_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewCompetitionService(Gate gate, Administration* administration,
                                                     Database& database) {
  return std::make_unique<CompetitionService>(std::move(gate), administration, database);
}

}  // namespace arena
