# The lobby and its matches. It needs no gRPC, and takes its time and threads from a Scheduler.
arena_library(arena_core
  SOURCES asio_scheduler.cc guest.cc lobby.cc mailbox.cc match.cc organiser.cc
    memory_estimate.cc quotas.cc service_clock.cc
  PUBLIC arena_learners arena_adversaries
  PRIVATE Boost::headers spdlog::spdlog Threads::Threads)
