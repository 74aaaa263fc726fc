arena_library(arena_worker
  SOURCES leases.cc sealed_hall.cc sealed_seat.cc worker.cc
  PUBLIC arena_game
  PRIVATE arena_competition arena_docker arena_experiment arena_rpc arena_transcript spdlog::spdlog)
