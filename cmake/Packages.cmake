# The Debian packages: one for the program, and one for writing bots in C++.

install(TARGETS arena RUNTIME DESTINATION bin COMPONENT program)
install(FILES LICENSE DESTINATION share/doc/bandit-arena RENAME copyright COMPONENT program)
install(DIRECTORY docs/ DESTINATION share/doc/bandit-arena COMPONENT program)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Bandit Arena project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Referee of repeated bandit games")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME bandit-arena)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The arena program: the server, the house bots and the tools.")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libbandit-arena-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "Headers, libraries and a CMake package, for bots in C++.")
# What Dependencies.cmake looks for.
string(JOIN ", " CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS
  coinor-libclp-dev libcsv-dev libeigen3-dev libfmt-dev libgrpc++-dev libprotobuf-dev libsodium-dev
  libssl-dev libutf8proc-dev pkg-config protobuf-compiler protobuf-compiler-grpc zlib1g-dev)

include(CPack)
