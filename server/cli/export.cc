#include <fstream>

#include "client/records.h"
#include "server/cli/server_flags.h"
#include "server/os/overwrite_check.h"
#include "server/transcript/rounds_csv.h"

namespace arena {
namespace {

// The first bytes of a transcript, and of its CSV form.
constexpr const char* kTranscriptSignature = "ARENATR\n";
constexpr const char* kRoundsCsvSignature = "round,lane,";

struct ExportFlags {
  ServerFlags server;
  std::string id;
  std::string out;
  bool csv = false;
};

Status RunExport(const ExportFlags& flags) {
  const Endpoint server = ARENA_TRY(flags.server.ToEndpoint());
  PendingFile transcript = ARENA_TRY(PendingFile::For(flags.out));
  ARENA_TRY(ExportTranscript(
      server, flags.id, [&](std::string_view piece) { return transcript.file().Write(piece); }));
  ARENA_TRY(CheckOverwrite({flags.out, {kTranscriptSignature, kRoundsCsvSignature}}));
  if (!flags.csv && !flags.out.ends_with(".csv")) return transcript.Publish();

  PendingFile csv = ARENA_TRY(PendingFile::For(flags.out));
  std::ifstream fetched(transcript.path(), std::ios::binary);
  ARENA_TRY(WriteRoundsCsv(fetched, csv.file()));
  return csv.Publish();
}

}  // namespace

void AddExport(Command arena) {
  Command command = arena.Subcommand("export", "Fetch a recorded match's transcript");
  ExportFlags& flags = command.Runs(RunExport);
  command.Required("id", "ID", flags.id, "The match, as `arena results` lists it");
  flags.server.Declare(command);
  command.Required("--out", "FILE", flags.out, "Where to write it");
  command.Flag("--csv", flags.csv, "Write the rounds as CSV, as for a FILE that ends in .csv");
}

}  // namespace arena
