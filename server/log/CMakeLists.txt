arena_library(arena_log
  SOURCES log.cc
  PUBLIC arena_game
  PRIVATE nlohmann_json::nlohmann_json spdlog::spdlog)
