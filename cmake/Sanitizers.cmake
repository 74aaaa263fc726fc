# The builds behind `./run test asan`, `./run test tsan` and `./run fuzz`. They need Clang.

set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only -fno-omit-frame-pointer -DNDEBUG")

if(ARENA_SANITIZE STREQUAL "asan")
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
  # Edge counters are cheap enough for the tests to share this build with the fuzzers.
  add_compile_options(-fsanitize-coverage=inline-8bit-counters,pc-table)
  # The first catches an index past the end of a span, or past a vector's size but not its capacity.
  # Without the second, gRPC's headers give its mutex another layout than the prebuilt library has.
  add_compile_definitions(_GLIBCXX_ASSERTIONS GRPC_ASAN_SUPPRESSED)
elseif(ARENA_SANITIZE STREQUAL "asan-quick")
  set(CMAKE_CXX_FLAGS_RELEASE "-O0 -gline-tables-only -DNDEBUG")  # It compiles several times as fast.
  add_compile_options(-fsanitize=address)
  add_link_options(-fsanitize=address)
  add_compile_definitions(_GLIBCXX_ASSERTIONS GRPC_ASAN_SUPPRESSED)
elseif(ARENA_SANITIZE STREQUAL "tsan")
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
else()
  message(FATAL_ERROR "ARENA_SANITIZE is '${ARENA_SANITIZE}'; the choices are asan, asan-quick and tsan")
endif()
