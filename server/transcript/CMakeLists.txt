arena_library(arena_transcript
  SOURCES
    chunk_file.cc
    claim.cc
    recorder.cc
    replay.cc
    rounds_csv.cc
  PUBLIC arena_core arena_os
  PRIVATE arena_wire PkgConfig::Sodium PkgConfig::Zstd)
