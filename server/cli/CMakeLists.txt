add_executable(arena
  bot_flags.cc
  check.cc
  command.cc
  competition.cc
  daemon.cc
  demo.cc
  experiment_flags.cc
  export.cc
  game_flags.cc
  gauntlet.cc
  list.cc
  logs.cc
  main.cc
  match.cc
  new.cc
  play.cc
  progress.cc
  reproduce.cc
  results.cc
  seal.cc
  serve.cc
  sweep.cc
  tokens.cc
  verify.cc
  worker.cc)
target_compile_definitions(arena PRIVATE ARENA_VERSION="${PROJECT_VERSION}")
target_link_libraries(arena
  PRIVATE arena_client arena_competition arena_docker arena_experiment arena_gauntlet arena_papers
          arena_log arena_os arena_report arena_rpc arena_stdio arena_transcript arena_worker
          CLI11::CLI11 spdlog::spdlog)
target_link_libraries(arena PRIVATE arena_starters)
if(NOT ARENA_SANITIZE)  # The sanitizers bring their own.
  target_sources(arena PRIVATE allocation.cc)
endif()
