find_package(GTest REQUIRED)
include(GoogleTest)

set(test_seconds 120)
if(ARENA_SANITIZE)
  set(test_seconds 1200)
endif()

arena_library(arena_test_support
  SOURCES support/matches.cc support/sample_spaces.cc
  PUBLIC arena_learners arena_adversaries GTest::gmock)
target_compile_definitions(arena_test_support PRIVATE ARENA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# arena_tests(FOLDER libraries...) builds all of a folder's files into FOLDER_tests, so that no test
# can be left out of the build.
function(arena_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE arena_test_support GTest::gmock_main ${ARGN})
  target_compile_options(${folder}_tests PRIVATE -O0)  # They compile in half the time.
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT ${test_seconds})
endfunction()

arena_tests(game)
arena_tests(bots Eigen3::Eigen)
arena_tests(server arena_client arena_docker arena_experiment arena_papers
            arena_rpc arena_store arena_transcript arena_wire
            nlohmann_json::nlohmann_json OpenSSL::Crypto PkgConfig::Archive Soci)
arena_tests(simulation arena_core spdlog::spdlog)
arena_tests(competition arena_competition PkgConfig::Sodium spdlog::spdlog)
arena_tests(threads arena_core arena_transcript spdlog::spdlog)
add_subdirectory(fuzz)

add_executable(solver_bench bench/solver_bench.cc)
target_link_libraries(solver_bench PRIVATE arena_game)

add_executable(load bench/load.cc)
target_link_libraries(load PRIVATE arena_client arena_os)

add_executable(relay bench/relay.cc ../server/cli/allocation.cc)
target_link_libraries(relay PRIVATE arena_wire)

add_executable(matches_at_once bench/matches_at_once.cc)
target_link_libraries(matches_at_once PRIVATE arena_client arena_learners arena_adversaries arena_wire)

add_executable(finite_probe bench/finite_probe.cc)
target_link_libraries(finite_probe PRIVATE arena_adversaries arena_learners arena_os Eigen3::Eigen
                      nlohmann_json::nlohmann_json)

add_executable(fused bench/fused.cc)
target_compile_features(fused PRIVATE cxx_std_20)
target_link_libraries(fused PRIVATE PkgConfig::Sodium)

add_custom_target(benchmarks DEPENDS finite_probe fused load matches_at_once relay solver_bench)
