arena_library(arena_report
  SOURCES csv.cc json.cc text.cc
  PUBLIC arena_game
  PRIVATE nlohmann_json::nlohmann_json)
