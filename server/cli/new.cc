#include <filesystem>

#include "client/starters/starters.h"
#include "game/base/params.h"
#include "game/limits.h"
#include "server/cli/command.h"
#include "server/os/files.h"

namespace arena {
namespace {

struct NewFlags {
  std::string seat;
  std::string language = "python";
  std::optional<std::string> folder;
};

struct StarterFile {
  std::string_view name;
  std::string_view text;
};

struct StarterSeat {
  std::string_view name;
  StarterFile bot;
};

struct StarterLanguage {
  std::string_view name;
  std::string_view how_to_run;
  std::vector<StarterSeat> seats;
  std::vector<StarterFile> project;  // What goes with the bot of either seat.
};

std::vector<StarterLanguage> StarterLanguages() {
  const StarterFile ignored = {".dockerignore", Starters().at("dockerignore")};
  return {{"python",
           "python bot.py",
           {{"learner", {"bot.py", Starters().at("python/learner.py")}},
            {"adversary", {"bot.py", Starters().at("python/adversary.py")}}},
           {{"Dockerfile", Starters().at("python/Dockerfile")}, ignored}},
          {"cpp",
           "cmake -B build && cmake --build build && build/bot",
           {{"learner", {"bot.cc", Starters().at("cpp/learner.cc")}},
            {"adversary", {"bot.cc", Starters().at("cpp/adversary.cc")}}},
           {{"CMakeLists.txt", Starters().at("cpp/CMakeLists.txt")},
            {"Dockerfile", Starters().at("cpp/Dockerfile")},
            ignored}}};
}

Status WriteStarter(const std::vector<StarterFile>& files, const std::filesystem::path& folder) {
  const auto shown = [](const std::filesystem::path& path) {
    return "'" + Printable(path.native(), kMaxSpecBytes) + "'";
  };
  std::error_code error;
  // All are looked for first, so that a refusal leaves no half of a starter behind.
  for (const StarterFile& file : files) {
    if (exists(symlink_status(folder / file.name, error))) {
      return Invalid("{} exists already; name another folder", shown(folder / file.name));
    }
  }
  create_directories(folder, error);
  if (error) return Unavailable("cannot make the folder {}: {}", shown(folder), error.message());
  for (const StarterFile& file : files) {
    const std::filesystem::path path = folder / file.name;
    OutputFile output = ARENA_TRY(OutputFile::Create(path, shown(path)));
    ARENA_TRY(output.Write(file.text));
    fmt::print("Wrote {}\n", shown(path));
  }
  return {};
}

Status RunNew(const NewFlags& flags) {
  const std::vector<StarterLanguage> languages = StarterLanguages();
  const auto* language = ARENA_TRY(FindRow(languages, {.name = flags.language}, "language"));
  const auto* seat = ARENA_TRY(FindRow(language->seats, {.name = flags.seat}, "seat"));
  std::vector<StarterFile> files = language->project;
  files.insert(files.begin(), seat->bot);
  ARENA_TRY(WriteStarter(files, flags.folder.value_or("my-" + flags.seat)));
  fmt::print(
      "To play offline, run this in that folder:\n  {}\n"
      "The top of {} says how to play on a server, and that of Dockerfile how to make an image.\n",
      language->how_to_run, seat->bot.name);
  return {};
}

}  // namespace

void AddNew(Command arena) {
  Command command = arena.Subcommand("new", "Write a starter bot that runs as it is");
  NewFlags& flags = command.Runs(RunNew);
  command.Required("seat", "SEAT", flags.seat, "learner or adversary");
  command.Option("folder", "DIR", flags.folder, "Where to write it; by default, my-SEAT");
  command.Option("--lang", "LANGUAGE", flags.language, "python or cpp");
}

}  // namespace arena
