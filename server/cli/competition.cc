#include "client/competition.h"

#include "server/cli/server_flags.h"
#include "server/competition/rules.h"
#include "server/os/overwrite_check.h"

namespace arena {
namespace {

struct HostFlags {
  ServerFlags server;
  HostAct act;
  std::optional<std::string> out;
};

Status RunInit(const std::string& folder) {
  const std::filesystem::path rules = std::filesystem::path(folder) / "competition.toml";
  const std::filesystem::path roster = std::filesystem::path(folder) / "roster.csv";
  std::error_code unreadable;
  if (std::filesystem::exists(rules, unreadable))
    return Invalid("{} already exists", Quote(rules.string()));
  ARENA_TRY(MakePrivateFolder(folder));
  if (!std::filesystem::exists(roster, unreadable))
    ARENA_TRY(WriteFile(roster, "team\nRed\nBlue\n"));
  ARENA_TRY(WriteFile(rules, Rules::Example()));
  fmt::print(
      "Wrote {}. In that folder, host it with:\n  arena serve --competition competition.toml\n",
      rules.string());
  return FlushOutput();
}

Status RunCheckRules(const std::string& file) {
  fmt::print("{}", ARENA_TRY(Rules::Read(file)).Needs());
  return FlushOutput();
}

// The first two column names, which identify an export even if later columns are added.
std::string GetCsvSignature(const std::string& csv) {
  return csv.substr(0, csv.find_first_of(",\n", csv.find(',') + 1));
}

Status RunHostAct(const HostFlags& flags) {
  const Endpoint server = ARENA_TRY(flags.server.ToEndpoint());
  if (flags.out && flags.act.verb == "add") {
    PendingFile invite = ARENA_TRY(CreateInviteFile(*flags.out));
    ARENA_TRY(invite.file().Write(ARENA_TRY(HostCompetition(server, flags.act))));
    return invite.Publish();
  }
  const std::string answer = ARENA_TRY(HostCompetition(server, flags.act));
  if (flags.out) {  // The other verbs with --out are exports, which have no side effect.
    ARENA_TRY(CheckOverwrite({*flags.out, {GetCsvSignature(answer)}}));
    return WriteFile(*flags.out, answer, kOwnerOnly);
  }
  fmt::print("{}", answer);
  return FlushOutput();
}

// Declares a verb that the server carries out, and its subject if it has one.
std::pair<Command, HostFlags&> AddVerb(Command competition, const std::string& verb,
                                       const std::string& subject, const std::string& help) {
  Command command = competition.Subcommand(verb, help);
  HostFlags& flags = command.Runs(RunHostAct);
  flags.act.verb = verb;
  flags.server.Declare(command);
  if (!subject.empty()) {
    command.Required("subject", subject, flags.act.subject,
                     subject == "TEAM" ? "Its name on the roster" : "Its id");
  }
  if (subject.empty() || verb == "add") {
    command.Option("--out", "FILE", flags.out, "Where to write (default: standard output)");
  } else if (verb != "rename") {
    command.Option("--reason", "TEXT", flags.act.detail, "For the log");
  }
  return {command, flags};
}

}  // namespace

void AddSeal(Command competition);

void AddCompetition(Command arena) {
  Command competition =
      arena.Subcommand("competition", "Set a competition up, and run it with an admin's invite");
  Command init =
      competition.Subcommand("init", "Write a competition.toml and a roster to start from");
  init.Required("folder", "DIR", init.Runs(RunInit), "Where");
  Command check =
      competition.Subcommand("check", "Check a file, and estimate the disk and time that it needs");
  check.Required("file", "FILE", check.Runs(RunCheckRules), "A competition.toml");

  AddVerb(competition, "add", "TEAM", "Add a team, or give one a new invite");
  AddVerb(competition, "revoke", "TEAM", "Revoke a team's invites; its results stand");
  auto [rename, renaming] =
      AddVerb(competition, "rename", "TEAM", "Change a team's name on the boards");
  rename.Required("name", "NAME", renaming.act.detail, "The new name");
  AddVerb(competition, "disqualify", "TEAM", "Take a team off the boards, and refuse its entries");
  AddVerb(competition, "reinstate", "TEAM", "Undo a disqualification");
  AddVerb(competition, "void", "MATCH", "Strike a match out, so that it is played again");
  AddSeal(competition);
  AddVerb(competition, "entries", "",
          "Export the sealed entries as CSV, with how far each has come");
  AddVerb(competition, "standings", "", "Export every board as CSV, the hidden ones too");
  AddVerb(competition, "log", "", "Export the host's acts as CSV");
}

}  // namespace arena
