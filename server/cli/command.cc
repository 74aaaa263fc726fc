#include "server/cli/command.h"

#include <CLI/CLI.hpp>

#include "game/base/text.h"

namespace arena {

int Command::Main(int argc, char** argv, const std::function<void(Command)>& declare) {
  CLI::App app("Bandit Arena referees repeated games between a learner and an adversary.", "arena");
  app.set_version_flag("--version", "arena " ARENA_VERSION);
  app.require_subcommand(0, 1);
  Action chosen;
  declare(Command(&app, &chosen));
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    fmt::print(stderr, "arena: {}\n\n{}", Printable(error.what(), 1000), app.help());
    return 2;
  }
  if (!chosen) {
    fmt::print(stderr, "{}", app.help());
    return 2;
  }
  const Status status = chosen();
  if (!status.ok()) fmt::print(stderr, "arena: {}\n", status.error().message);
  return status.ok() ? 0 : 1;
}

Command Command::Subcommand(const std::string& name, const std::string& help) {
  return {app_->add_subcommand(name, help), chosen_};
}

void Command::Flag(const std::string& name, bool& value, const std::string& help) {
  app_->add_flag(name, value, help);
}

void Command::Required(const std::string& name, const std::string& what, std::string& value,
                       const std::string& help) {
  app_->add_option(name, value, help)->type_name(what)->required();
}

void Command::Option(const std::string& name, const std::string& what, std::string& value,
                     const std::string& help) {
  app_->add_option(name, value, help)->type_name(what)->capture_default_str();
}

void Command::Option(const std::string& name, const std::string& what,
                     std::optional<std::string>& value, const std::string& help) {
  app_->add_option_function<std::string>(
          name, [&value](const std::string& text) { value = text; }, help)
      ->type_name(what);
}

void Command::Repeated(const std::string& name, const std::string& what,
                       std::vector<std::string>& values, const std::string& help) {
  // With extra arguments allowed, CLI11 would take the word `[a,b]` for the two words a and b.
  CLI::Option* option =
      app_->add_option(name, values, help)->type_name(what)->allow_extra_args(false);
  if (!name.starts_with('-')) {
    constexpr int kAny = CLI::detail::expected_max_vector_size;
    option->take_all()->expected(kAny - 1, kAny);
  }
}

void Command::SetAction(Action action) {
  app_->callback([chosen = chosen_, action = std::move(action)] { *chosen = action; });
}

}  // namespace arena
