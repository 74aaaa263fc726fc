arena_library(arena_experiment
  SOURCES
    cell.cc
    cell_bound.cc
    cell_job.cc
    growth.cc
    html_report.cc
    journal.cc
    output_check.cc
    pairs.cc
    runner.cc
    sweep_file.cc
    tidy_csv.cc
  PUBLIC arena_config arena_report arena_store
  PRIVATE arena_adversaries arena_assets arena_learners arena_stdio arena_wire absl::strings
          nlohmann_json::nlohmann_json)
target_compile_definitions(arena_experiment PRIVATE ARENA_VERSION="${PROJECT_VERSION}")
