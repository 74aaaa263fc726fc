arena_library(arena_stdio
  SOURCES json_lines.cc program_bot.cc
  PUBLIC arena_os
  PRIVATE arena_wire nlohmann_json::nlohmann_json)
