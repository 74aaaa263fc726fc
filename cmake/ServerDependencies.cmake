# The libraries that only the server and the arena program link.

find_package(spdlog REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(Zstd REQUIRED IMPORTED_TARGET libzstd)
# Its CMake package would ask for the HTTP libraries of the parts that are not used.
pkg_check_modules(Prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)

# Debian's SOCI has neither a CMake package nor a pkg-config file.
find_path(SOCI_INCLUDE_DIR soci/soci.h REQUIRED)
find_library(SOCI_CORE soci_core REQUIRED)
find_library(SOCI_SQLITE soci_sqlite3 REQUIRED)
find_library(SOCI_POSTGRESQL soci_postgresql REQUIRED)
find_package(PostgreSQL REQUIRED)
add_library(Soci INTERFACE IMPORTED)
target_include_directories(Soci INTERFACE ${SOCI_INCLUDE_DIR})
target_link_libraries(Soci INTERFACE ${SOCI_CORE} ${SOCI_SQLITE} ${SOCI_POSTGRESQL}
  PostgreSQL::PostgreSQL)
if(ARENA_SANITIZE)
  # The library hides the type information that this check would link against.
  target_compile_options(Soci INTERFACE -fno-sanitize=vptr)
endif()

find_file(ARENA_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
  DOC "Chart.js 3, which reports and web pages carry")
