arena_library(arena_store
  SOURCES
    attachments.cc
    bot_logs.cc
    competition_store.cc
    data_directory.cc
    database.cc
    file_store.cc
    job_queue.cc
    match_store.cc
    postgres.cc
    postgres_url.cc
    report_text.cc
    schema.cc
    sqlite.cc
    token_store.cc
    unnamed_statement_backend.cc
  PUBLIC arena_core arena_os
  PRIVATE arena_transcript arena_wire absl::strings Soci spdlog::spdlog)
