arena_library(arena_os
  SOURCES files.cc overwrite_check.cc process.cc signals.cc
  PUBLIC arena_bots
  PRIVATE Boost::headers Threads::Threads)
