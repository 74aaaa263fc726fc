// The life of one sealed container, and the verdict on how it ended.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "server/docker/engine.h"
#include "server/docker/launcher.h"
#include "server/docker/seat_folder.h"

namespace arena {

// Creates a container with these settings, named after its folder, and starts it.
Result<std::unique_ptr<Sandbox>> StartContainer(const Engine& engine,
                                                const nlohmann::json& settings, SeatFolder folder,
                                                std::filesystem::path socket,
                                                const Confinement& confinement);

// Kills it and removes it, if the engine can. Launcher::Tend tries again.
void RemoveContainer(const Engine& engine, const std::string& name);

}  // namespace arena
