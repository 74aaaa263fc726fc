#include "server/competition/sealed_job.h"

#include "arena/v1/job.pb.h"
#include "proto/enums.h"
#include "proto/game_wire.h"

namespace arena {
namespace {

using Members = google::protobuf::RepeatedPtrField<v1::SealedJob::Member>;

Status WriteMembers(const std::vector<PanelMember>& panel, Attachments& attachments, Members& out) {
  for (const PanelMember& member : panel) {
    v1::SealedJob::Member& written = *out.Add();
    written.set_name(member.name);
    wire::Write(ARENA_TRY(attachments.Detach(member.spec)), *written.mutable_spec());
  }
  return {};
}

Result<std::vector<PanelMember>> ReadMembers(const Members& members, Database& database) {
  std::vector<PanelMember> panel;
  for (const v1::SealedJob::Member& member : members) {
    Spec spec = ARENA_TRY(Attachments::Attach(ARENA_TRY(wire::Read(member.spec())), database));
    panel.push_back({member.name(), std::move(spec)});
  }
  return panel;
}

EntryRecord ReadSealedEntry(const v1::SealedJob::Entry& entry, Seat seat) {
  return {.id = entry.id(),
          .team = entry.team(),
          .seat = seat,
          .bot = entry.bot(),
          .image = entry.image()};
}

}  // namespace

Slot SealedJob::slot() const {
  return entries.size() == 1 ? Slot::Solo(kind, game, entries[0])
                             : Slot::Between(game, entries[0], entries[1]);
}

Result<std::string> SealedJob::ToTask(Attachments& attachments) const {
  v1::SealedJob out;
  out.set_phase(phase);
  out.set_game(game.name);
  out.set_kind(wire::WriteEnum<v1::FixtureKind>(kind));
  wire::Write(ARENA_TRY(attachments.Detach(game.game.ToRequest())), *out.mutable_settings());
  ARENA_TRY(WriteMembers(game.adversaries, attachments, *out.mutable_adversaries()));
  ARENA_TRY(WriteMembers(game.learners, attachments, *out.mutable_learners()));
  for (const EntryRecord& entry : entries) {
    auto& written =
        entry.seat == Seat::kLearner ? *out.mutable_learner() : *out.mutable_adversary();
    written.set_id(entry.id);
    written.set_team(entry.team);
    written.set_bot(entry.bot);
    written.set_image(entry.image);
  }
  out.set_memory_mib(confinement.memory_mib);
  out.set_processes(confinement.processes);
  out.set_cpu_percent(confinement.cpu_percent);
  out.set_output_mib(confinement.output_mib);
  return out.SerializeAsString();
}

Result<SealedJob> SealedJob::FromTask(const std::string& task, Database& database) {
  v1::SealedJob in;
  if (!in.ParseFromString(task) || !(in.has_learner() || in.has_adversary()))
    return Invalid("the job is damaged");
  SealedJob job = {
      .phase = in.phase(),
      .game = {.name = in.game()},
      .confinement = {in.memory_mib(), in.processes(), in.cpu_percent(), in.output_mib()}};
  job.kind = ARENA_TRY(wire::ReadEnum<FixtureKind>(in.kind(), v1::FixtureKind_MAX, "fixture"));
  const GameRequest request = ARENA_TRY(wire::Read(in.settings()));
  job.game.game = ARENA_TRY(Game::From(ARENA_TRY(Attachments::Attach(request, database))));
  job.game.adversaries = ARENA_TRY(ReadMembers(in.adversaries(), database));
  job.game.learners = ARENA_TRY(ReadMembers(in.learners(), database));
  if (in.has_learner()) job.entries.push_back(ReadSealedEntry(in.learner(), Seat::kLearner));
  if (in.has_adversary()) job.entries.push_back(ReadSealedEntry(in.adversary(), Seat::kAdversary));
  return job;
}

}  // namespace arena
