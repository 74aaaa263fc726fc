# The libraries that a bot links. scripts/packages.txt names their Debian packages.
# This file is installed too: find_package(BanditArena) reads it.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
pkg_check_modules(Sodium REQUIRED IMPORTED_TARGET libsodium)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
pkg_check_modules(Clp REQUIRED IMPORTED_TARGET clp)
find_library(CSV_LIBRARY csv REQUIRED)
pkg_check_modules(Utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
find_package(ZLIB REQUIRED)

# Debian ships no config package for Protobuf; conda-forge ships nothing else.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf REQUIRED)
endif()
find_package(gRPC CONFIG REQUIRED)
