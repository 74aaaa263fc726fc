pkg_check_modules(Archive REQUIRED IMPORTED_TARGET GLOBAL libarchive)

# It runs inside teams' images, so it is static, and takes none of the build's flags or sanitizers.
set(init ${CMAKE_CURRENT_BINARY_DIR}/init)
add_custom_command(
  OUTPUT ${init}
  COMMAND ${CMAKE_C_COMPILER} -Os -Wall -Wextra -static -s -I${PROJECT_SOURCE_DIR}
          ${CMAKE_CURRENT_SOURCE_DIR}/init.c -o ${init}
  DEPENDS init.c init.h
  VERBATIM)

arena_library(arena_docker
  SOURCES
    container.cc
    engine.cc
    engine_socket.cc
    engine_support.cc
    image_archive.cc
    image_config.cc
    image_store.cc
    launcher.cc
    seat_folder.cc
    tar.cc
  PUBLIC arena_os
  PRIVATE Boost::headers nlohmann_json::nlohmann_json OpenSSL::Crypto PkgConfig::Archive
          Threads::Threads)
arena_embed(arena_docker SandboxPrograms BASE ${CMAKE_CURRENT_BINARY_DIR} FILES init)
