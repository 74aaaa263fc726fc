add_subdirectory(docker)

# The lobby and its matches. It needs no gRPC, and takes its time and threads from a Scheduler.
arena_library(arena_core
  SOURCES core/asio_scheduler.cc core/guest.cc core/lobby.cc core/mailbox.cc core/match.cc core/organiser.cc
    core/quotas.cc
  PUBLIC arena_learners arena_adversaries
  PRIVATE Boost::headers spdlog::spdlog Threads::Threads)

arena_library(arena_transcript
  SOURCES
    transcript/chunk_file.cc
    transcript/claim.cc
    transcript/recorder.cc
    transcript/replay.cc
    transcript/rounds_csv.cc
  PUBLIC arena_core arena_os
  PRIVATE arena_wire PkgConfig::Sodium PkgConfig::Zstd)

arena_library(arena_store
  SOURCES
    store/attachments.cc
    store/bot_logs.cc
    store/competition_store.cc
    store/database.cc
    store/file_store.cc
    store/job_queue.cc
    store/match_store.cc
    store/postgres.cc
    store/report_text.cc
    store/schema.cc
    store/sqlite.cc
    store/token_store.cc
  PUBLIC arena_core arena_os
  PRIVATE arena_transcript arena_wire absl::strings Soci spdlog::spdlog)

arena_library(arena_access
  SOURCES access/access.cc access/certificate.cc
  PUBLIC arena_client arena_store
  PRIVATE OpenSSL::Crypto spdlog::spdlog)

arena_library(arena_log
  SOURCES log/log.cc
  PUBLIC arena_game
  PRIVATE nlohmann_json::nlohmann_json spdlog::spdlog)

arena_library(arena_web
  SOURCES web/http_server.cc web/link_use.cc web/match_watch.cc web/metrics.cc web/public_view.cc
    web/site.cc
  PUBLIC arena_core
  PRIVATE arena_assets arena_competition arena_log arena_transcript Boost::headers
          nlohmann_json::nlohmann_json PkgConfig::Prometheus spdlog::spdlog Threads::Threads)

arena_library(arena_competition
  SOURCES
    competition/boards.cc
    competition/book.cc
    competition/competition.cc
    competition/dispatcher.cc
    competition/marks.cc
    competition/panel.cc
    competition/roster.cc
    competition/rules.cc
    competition/rules_file.cc
    competition/schedule.cc
    competition/sealed_job.cc
    competition/sealed_schedule.cc
    competition/sealing.cc
    competition/terms.cc
  PUBLIC arena_access arena_report
  PRIVATE arena_config arena_transcript arena_wire spdlog::spdlog)

arena_library(arena_rpc
  SOURCES
    rpc/admin_service.cc
    rpc/arena_service.cc
    rpc/competition_service.cc
    rpc/field_count.cc
    rpc/gate.cc
    rpc/health_service.cc
    rpc/library_logs.cc
    rpc/listener.cc
    rpc/records_service.cc
    rpc/seat_socket.cc
    rpc/server.cc
    rpc/stream_queue.cc
  PUBLIC arena_core
  PRIVATE arena_access arena_competition arena_web arena_wire gRPC::grpc++_reflection spdlog::spdlog
          $<TARGET_NAME_IF_EXISTS:absl::log_initialize>)

arena_library(arena_os
  SOURCES os/files.cc os/process.cc os/signals.cc
  PUBLIC arena_bots
  PRIVATE Boost::headers Threads::Threads)

arena_library(arena_stdio
  SOURCES stdio/json_lines.cc stdio/program_bot.cc
  PUBLIC arena_os
  PRIVATE arena_wire nlohmann_json::nlohmann_json)

arena_library(arena_report
  SOURCES report/csv.cc report/json.cc report/text.cc
  PUBLIC arena_game
  PRIVATE nlohmann_json::nlohmann_json)

arena_library(arena_config
  SOURCES config/entry.cc config/game_entry.cc
  PUBLIC arena_os
  PRIVATE tomlplusplus::tomlplusplus)

arena_library(arena_assets)
arena_embed(arena_assets WebAssets BASE web/assets
  FILES charts.js report.html report.js route_map.js site.css site.html site.js style.css
    ${ARENA_CHART_JS})

arena_library(arena_experiment
  SOURCES
    experiment/cell.cc
    experiment/cell_bound.cc
    experiment/cell_job.cc
    experiment/growth.cc
    experiment/html_report.cc
    experiment/journal.cc
    experiment/pairs.cc
    experiment/runner.cc
    experiment/sweep_file.cc
    experiment/tidy_csv.cc
  PUBLIC arena_config arena_report arena_store
  PRIVATE arena_adversaries arena_assets arena_learners arena_stdio arena_wire absl::strings
          nlohmann_json::nlohmann_json)
target_compile_definitions(arena_experiment PRIVATE ARENA_VERSION="${PROJECT_VERSION}")

arena_library(arena_worker
  SOURCES worker/leases.cc worker/sealed_hall.cc worker/sealed_seat.cc worker/worker.cc
  PUBLIC arena_game
  PRIVATE arena_competition arena_docker arena_experiment arena_rpc arena_transcript spdlog::spdlog)

arena_library(arena_gauntlet
  SOURCES gauntlet/gauntlet.cc gauntlet/summary.cc gauntlet/tactic.cc
  PUBLIC arena_adversaries arena_experiment
  PRIVATE nlohmann_json::nlohmann_json)

arena_library(arena_papers
  SOURCES papers/claim.cc papers/dani_hayes.cc papers/flaxman_kalai_mcmahan.cc papers/reproduce.cc
  PUBLIC arena_experiment)

add_executable(arena
  cli/bot_flags.cc
  cli/check.cc
  cli/command.cc
  cli/competition.cc
  cli/daemon.cc
  cli/demo.cc
  cli/experiment_flags.cc
  cli/export.cc
  cli/game_flags.cc
  cli/gauntlet.cc
  cli/list.cc
  cli/logs.cc
  cli/main.cc
  cli/match.cc
  cli/new.cc
  cli/play.cc
  cli/progress.cc
  cli/reproduce.cc
  cli/results.cc
  cli/seal.cc
  cli/serve.cc
  cli/sweep.cc
  cli/tokens.cc
  cli/verify.cc
  cli/worker.cc)
target_compile_definitions(arena PRIVATE ARENA_VERSION="${PROJECT_VERSION}")
target_link_libraries(arena
  PRIVATE arena_client arena_competition arena_docker arena_experiment arena_gauntlet arena_papers
          arena_log arena_os arena_report arena_rpc arena_stdio arena_transcript arena_worker
          CLI11::CLI11 spdlog::spdlog)
target_link_libraries(arena PRIVATE arena_starters)
if(NOT ARENA_SANITIZE)  # The sanitizers bring their own.
  target_sources(arena PRIVATE cli/allocation.cc)
endif()
