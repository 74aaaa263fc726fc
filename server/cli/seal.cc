#include <fstream>

#include "client/competition.h"
#include "server/cli/server_flags.h"
#include "server/docker/image_archive.h"

namespace arena {
namespace {

struct SealFlags {
  ServerFlags server;
  std::string team;
  std::string as;
  std::optional<std::string> image;
  std::optional<std::string> tar;
  std::optional<std::string> name;
  std::optional<std::string> phase;
  std::string architecture{GetNativeArchitecture()};
};

Status RunSeal(const SealFlags& flags) {
  if (flags.image.has_value() == flags.tar.has_value())
    return Invalid("give the bot as --image NAME or as --tar FILE");
  SealRequest request = {.team = flags.team, .phase = flags.phase.value_or("")};
  request.seat = ARENA_TRY(ReadSeat(flags.as).In("--as"));
  const Endpoint server = ARENA_TRY(flags.server.ToEndpoint());

  const TemporaryPath folder = ARENA_TRY(TemporaryPath::NewFolder());
  const std::filesystem::path saved = flags.tar.value_or(folder.path() / "saved.tar");
  const std::filesystem::path frozen = folder.path() / "frozen.tar";
  if (flags.image) ARENA_TRY(SaveImage(*flags.image, saved));
  request.image = ARENA_TRY(FreezeImage(saved, frozen, flags.architecture)
                                .In(Quote(flags.image.value_or(saved.filename()))));
  request.bot = flags.name.value_or(flags.image.value_or(saved.stem()));
  std::ifstream archive(frozen, std::ios::binary);
  fmt::print("{}\n", ARENA_TRY(SealEntry(server, request, archive)));
  return FlushOutput();
}

}  // namespace

void AddSeal(Command competition) {
  Command command = competition.Subcommand("seal", "Enter a team's image in the sealed phase");
  SealFlags& flags = command.Runs(RunSeal);
  command.Required("team", "TEAM", flags.team, "Its name on the roster");
  command.Required("--as", "SEAT", flags.as, "learner or adversary");
  command.Option("--image", "NAME", flags.image, "An image that this machine's Docker has");
  command.Option("--tar", "FILE", flags.tar, "What `docker save` wrote; this needs no Docker");
  command.Option("--name", "NAME", flags.name, "The bot's name on the boards");
  command.Option("--phase", "NAME", flags.phase, "By default, the first sealed one not yet closed");
  command.Option("--architecture", "NAME", flags.architecture,
                 "The workers' processor, which the image must be built for");
  flags.server.Declare(command);
}

}  // namespace arena
