# shellcheck shell=bash
# The sanitizers and the fuzzers, for a script that has sourced setup.sh.
: "${root:?}"

# build_sanitized KIND TARGET...: builds in build/KIND, for a KIND of cmake/Sanitizers.cmake.
build_sanitized() {
  local directory=$root/build/$1
  need build test sanitize
  [[ -f $directory/build.ninja ]] ||
    configure "$directory" -DARENA_SANITIZE="$1" -DCMAKE_C_COMPILER=clang-19 \
      -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
  compile "$directory" "${@:2}"
}

test_asan() {
  build_sanitized asan all arena_examples
  need_python
  export UBSAN_OPTIONS=print_stacktrace=1
  # The long statistical runs are too slow here, and `./run test` has them.
  run_ctest "$root/build/asan" --exclude-regex 'Figures?\.|MatchesAnIndependentRun|TenMillionRounds'
  # A report must fail the run even if its program was expected to fail, or was not waited for.
  local reports=$root/build/asan/reports status=0
  rm -rf "$reports" && mkdir "$reports"
  export ARENA_BUILD=$root/build/asan ASAN_OPTIONS=log_path=$reports/report
  (cd "$root" && pytest --timeout=600) || status=$?
  if grep -r '' "$reports"; then status=1; fi
  return "$status"
}

# The server's C++ tests, with fewer simulated seeds.
test_asan_quick() {
  local suites=(server competition simulation threads) suite
  build_sanitized asan-quick "${suites[@]/%/_tests}"
  for suite in "${suites[@]}"; do
    ARENA_SIMULATION_COUNT=100 "$root/build/asan-quick/${suite}_tests" --gtest_brief=1 "$@"
  done
}

# The prebuilt gRPC hides its locks from ThreadSanitizer, so this covers the layers below it.
test_tsan() {
  build_sanitized tsan threads_tests
  "$root/build/tsan/threads_tests" --gtest_repeat=5 "$@"
}

# fuzz [SECONDS [TARGET...]]: stops at the first finding, which it saves in that target's corpus.
fuzz() {
  local seconds=${1:-120} targets=("${@:2}") corpus=$root/tests/fuzz/corpus target
  ((${#targets[@]})) || mapfile -t targets < <(ls "$corpus")
  build_sanitized asan fuzzer
  for target in "${targets[@]}"; do
    echo "Fuzzing $target for $seconds s" >&2
    mkdir -p "$root/build/asan/corpus/$target"
    ARENA_FUZZ=$target UBSAN_OPTIONS=print_stacktrace=1 "$root/build/asan/fuzzer" \
      -max_total_time="$seconds" -max_len=4096 -timeout=30 -verbosity=0 -print_final_stats=1 \
      -dict="$root/tests/fuzz/words.dict" -artifact_prefix="$corpus/$target/" \
      "$root/build/asan/corpus/$target" "$corpus/$target"
  done
}
