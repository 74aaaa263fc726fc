#include "server/cli/experiment_flags.h"

#include "server/cli/game_flags.h"
#include "server/cli/progress.h"
#include "server/limits.h"

namespace arena {

void ExperimentFlags::Declare(Command command) {
  command.Option("--out", "DIR", out,
                 "Where to write; a run that was broken off goes on from there");
  command.Option("--threads", "N", threads,
                 "How many matches at once (default: one for each core)");
}

Result<unsigned> ReadThreads(const std::optional<std::string>& flag) {
  const uint64_t count = ARENA_TRY(ReadCount(flag.value_or("0")));
  if (count > kMaxThreads)
    return OverLimit("{} threads are over the limit of {}", count, kMaxThreads);
  return ThreadsOrCores(count);
}

Result<std::vector<CellResult>> ExperimentFlags::Run(const std::vector<Cell>& cells,
                                                     Farm farm) const {
  const unsigned count = ARENA_TRY(ReadThreads(threads).In("--threads"));
  Progress progress(WorkOf(cells), "lane-rounds");
  RunnerOptions options = {.threads = count,
                           .farm = std::move(farm),
                           .on_progress = [&](uint64_t done) { progress.Add(done); }};
  if (out) options.journal = std::filesystem::path(*out) / "cells";
  return RunCells(cells, options);
}

}  // namespace arena
