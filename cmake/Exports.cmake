# What another project may link, by the same names through find_package and FetchContent.

set(exported adversaries bots client game learners schema wire)
foreach(name IN LISTS exported)
  add_library(BanditArena::${name} ALIAS arena_${name})
  set_target_properties(arena_${name} PROPERTIES EXPORT_NAME ${name})
endforeach()

# A parent project's `install` is its own.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(headers include/bandit_arena)
set(config lib/cmake/BanditArena)

list(TRANSFORM exported PREPEND arena_)
install(TARGETS ${exported} EXPORT BanditArenaTargets
  ARCHIVE DESTINATION lib/bandit_arena COMPONENT library
  INCLUDES DESTINATION ${headers})
install(EXPORT BanditArenaTargets NAMESPACE BanditArena:: DESTINATION ${config})

install(DIRECTORY adversaries client game DESTINATION ${headers}
  FILES_MATCHING PATTERN *.h
  REGEX "/client/(examples|python|starters|invite_wire\\.h|seat_(call|session)\\.h)$" EXCLUDE
  REGEX "/learners/(exponential_law|point_list)\\.h$" EXCLUDE)  # They need Eigen.
install(FILES proto/bot_log.h proto/messages.h DESTINATION ${headers}/proto)
install(DIRECTORY proto/arena DESTINATION ${headers}/proto)
install(FILES LICENSE DESTINATION share/doc/libbandit-arena-dev RENAME copyright)

write_basic_package_version_file(BanditArenaConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(
  FILES cmake/BanditArenaConfig.cmake cmake/Dependencies.cmake
        ${PROJECT_BINARY_DIR}/BanditArenaConfigVersion.cmake
  DESTINATION ${config})
