arena_library(arena_competition
  SOURCES
    administration.cc
    boards.cc
    book.cc
    competition.cc
    deadline_clock.cc
    dispatcher.cc
    entry_sessions.cc
    hosted_competition.cc
    marks.cc
    panel.cc
    persistence.cc
    roster.cc
    rules.cc
    rules_file.cc
    schedule.cc
    sealed_job.cc
    sealed_schedule.cc
    sealing.cc
    terms.cc
  PUBLIC arena_access arena_report
  PRIVATE arena_config arena_transcript arena_wire spdlog::spdlog)
