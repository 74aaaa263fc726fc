# Writing bots and playing them in process. It needs no gRPC.
arena_library(arena_bots
  SOURCES bot_estimate.cc doubling.cc entropy.cc lane_blocks.cc lap_relay.cc local_match.cc
    needs.cc packed_rounds.cc run_match.cc spanner.cc
  PUBLIC arena_game
  PRIVATE PkgConfig::Sodium Threads::Threads)

# Playing on a server.
arena_library(arena_client
  SOURCES admin.cc channel.cc competition.cc endpoint.cc records.cc remote.cc
  PUBLIC arena_bots
  PRIVATE arena_wire)

add_subdirectory(learners)
add_subdirectory(examples EXCLUDE_FROM_ALL)
add_subdirectory(starters EXCLUDE_FROM_ALL)
