#include "server/docker/engine_socket.h"

#include <cstdlib>
#include <filesystem>

#include "game/base/text.h"
#include "server/docker/json_fields.h"
#include "server/os/files.h"

namespace arena {
namespace {

std::string GetEnvironmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// Null if the file cannot be read.
nlohmann::json ReadJsonFile(const std::filesystem::path& path) {
  const Result<std::string> text = ReadFile(path);
  return text.ok() ? ParseLeniently(*text) : nlohmann::json();
}

Result<std::string> ParseEngineHost(const std::string& host, std::string_view source) {
  constexpr std::string_view kScheme = "unix://";
  if (host.starts_with(kScheme)) return host.substr(kScheme.size());
  return Unavailable("{} is {}, but only a local engine will do, named as unix://PATH", source,
                     Quote(host));
}

}  // namespace

Result<std::string> FindEngineSocket() {
  if (const std::string host = GetEnvironmentVariable("DOCKER_HOST"); !host.empty())
    return ParseEngineHost(host, "DOCKER_HOST");
  std::filesystem::path config_directory = GetEnvironmentVariable("DOCKER_CONFIG");
  if (config_directory.empty()) config_directory = GetEnvironmentVariable("HOME") + "/.docker";
  std::string context = GetEnvironmentVariable("DOCKER_CONTEXT");
  if (context.empty())
    context = TextOf(ReadJsonFile(config_directory / "config.json"), "currentContext");
  if (context.empty() || context == "default") return "/var/run/docker.sock";

  std::error_code error;
  for (std::filesystem::directory_iterator entry(config_directory / "contexts/meta", error), end;
       entry != end; entry.increment(error)) {
    const nlohmann::json metadata = ReadJsonFile(entry->path() / "meta.json");
    if (TextOf(metadata, "Name") != context) continue;
    return ParseEngineHost(TextOf(metadata, "Endpoints", "docker", "Host"),
                           "the host of the Docker context " + Quote(context));
  }
  return Unavailable("the Docker context {} does not exist: see `docker context ls`",
                     Quote(context));
}

}  // namespace arena
