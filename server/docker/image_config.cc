#include "server/docker/image_config.h"

#include "game/base/text.h"
#include "server/docker/json_fields.h"

namespace arena {

Result<std::vector<std::string>> SealedCommand(const nlohmann::json& settings) {
  if (const auto& volumes = FieldOf(settings, "Volumes"); volumes.is_object() && !volumes.empty()) {
    return Invalid("the image has a VOLUME, {}, but a sealed bot may write only to /tmp: remove it",
                   Quote(volumes.begin().key()));
  }
  // The engine copies labels over the attributes of its events.
  if (FieldOf(settings, "Labels").contains("exitCode")) {
    return Invalid("the image has a LABEL named exitCode, which would hide how it ends: remove it");
  }
  std::vector<std::string> command;
  for (const char* part : {"Entrypoint", "Cmd"}) {
    for (const nlohmann::json& word : FieldOf(settings, part)) {
      if (!word.is_string()) return Invalid("the image's {} is not a list of strings", part);
      command.push_back(word.get<std::string>());
    }
  }
  if (command.empty()) return Invalid("the image has no command: give it a CMD or an ENTRYPOINT");
  return command;
}

Status CheckArchitecture(std::string_view image_architecture,
                         std::string_view worker_architecture) {
  if (image_architecture == worker_architecture) return {};
  return Invalid(
      "the image's architecture is {0}, and the workers' is {1}: build it with `--platform "
      "linux/{1}`, or, if the workers' is different, give it to `seal` as --architecture",
      Quote(image_architecture), Printable(worker_architecture, 32));
}

}  // namespace arena
