arena_library(arena_config
  SOURCES entry.cc game_entry.cc
  PUBLIC arena_os
  PRIVATE tomlplusplus::tomlplusplus)
