#include "server/docker/engine_support.h"

#include <algorithm>

#include "server/docker/json_fields.h"

namespace arena {

Status CheckEngineSupport(const Engine& engine) {
  const nlohmann::json version = ARENA_TRY(engine.Call("GET /version"));
  for (const nlohmann::json& component : FieldOf(version, "Components")) {
    // The verdict on a container rests on Docker's events and on how it closes an attached input.
    if (TextOf(component, "Name").starts_with("Podman"))
      return Unavailable("the engine is Podman, and sealed matches need Docker Engine");
  }
  const nlohmann::json info = ARENA_TRY(engine.Call("GET /info"));
  const nlohmann::json& options = FieldOf(info, "SecurityOptions");
  const bool rootless = std::find(options.begin(), options.end(), "name=rootless") != options.end();
  // An engine drops a limit that its kernel lacks, and starts the container all the same.
  for (const char* ability : {"MemoryLimit", "SwapLimit", "PidsLimit", "CpuCfsQuota"}) {
    if (FieldOf(info, ability) == true) continue;
    return Unavailable("Docker cannot confine a bot here, for lack of {}: {}", ability,
                       rootless ? "rootless Docker needs cgroup v2, and systemd must delegate the "
                                  "cpu, memory and pids controllers to its user"
                                : "see `docker info`");
  }
  return {};
}

}  // namespace arena
