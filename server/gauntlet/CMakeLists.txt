arena_library(arena_gauntlet
  SOURCES gauntlet.cc summary.cc tactic.cc
  PUBLIC arena_adversaries arena_experiment
  PRIVATE nlohmann_json::nlohmann_json)
