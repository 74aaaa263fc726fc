#include "server/experiment/runner.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <numeric>
#include <thread>

#include "client/lane_blocks.h"
#include "server/core/house.h"
#include "server/experiment/journal.h"
#include "server/stdio/program_bot.h"

namespace arena {
namespace {

constexpr uint64_t kProgressStep = 100'000;

uint64_t WorkOf(const Cell& cell) {
  return cell.game.rounds.value_or(Game().rounds) * cell.game.lanes.value_or(1);
}

template <class Side>
Result<typename Side::Factory> FactoryFor(const Contender& bot, GameRequest& request) {
  if (bot.spec) return House().Hire<Side>(*bot.spec, request);
  return ProgramBot<Side>(bot.program, request.seed);
}

// Reports a cell's work in steps, and whatever is left of it at the end.
class WorkMeter {
 public:
  WorkMeter(const Cell& cell, const RunnerOptions& options)
      : total_(WorkOf(cell)), options_(options) {}
  ~WorkMeter() { Report(total_); }

  void Reach(uint64_t done) {
    if (done >= reported_ + kProgressStep) Report(std::min(done, total_));
  }

 private:
  void Report(uint64_t done) {
    if (options_.on_progress) options_.on_progress(done - reported_);
    reported_ = done;
  }

  uint64_t total_;
  uint64_t reported_ = 0;
  const RunnerOptions& options_;
};

Result<CellResult> TryCell(const Cell& cell, const std::function<void(uint64_t)>& on_played,
                           const std::stop_token& stop, unsigned threads) {
  GameRequest request = cell.game;
  const auto learner = ARENA_TRY(FactoryFor<LearnerSide>(cell.learner, request));
  const auto adversary = ARENA_TRY(FactoryFor<AdversarySide>(cell.adversary, request));
  const Game game = ARENA_TRY(Game::From(request));
  RunOptions options = {.seed = request.seed.value_or(0), .labels = request.labels, .stop = stop};
  if (on_played) options.on_round = [&](Round played) { on_played(played * game.lanes); };
  Outcome outcome = ARENA_TRY(RunMatchInBlocks(
      game, learner, adversary, options, {.threads = threads, .one_block = cell.has_program()}));
  if (!outcome.interruption.empty()) return Unavailable("{}", outcome.interruption);
  if (!outcome.forfeits.empty()) return Invalid("{}", outcome.forfeits[0].Message());
  return CellResult{
      .cell = cell, .game = FillFrom(game.ToRequest(), request), .outcome = std::move(outcome)};
}

// One run of some cells. Its methods fail only if the machine does.
class CellRun {
 public:
  CellRun(const std::vector<Cell>& cells, const Journal* journal, const RunnerOptions& options)
      : cells_(cells),
        journal_(journal),
        options_(options),
        keys_(cells.size()),
        results_(cells.size()) {}

  Result<std::vector<CellResult>> Finish() {
    // The longest first, so that no core is left alone with one at the end.
    std::vector<size_t> order(cells_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return WorkOf(cells_[i]); });
    std::vector<size_t> here;
    std::vector<size_t> elsewhere;
    for (const size_t i : order) {
      if (!Recall(i)) (options_.farm && !cells_[i].has_program() ? elsewhere : here).push_back(i);
    }

    // With fewer cells than threads, the spare ones share the cells' lanes.
    const unsigned threads = ThreadsOrCores(options_.threads);
    std::vector<std::future<Status>> parts(std::min<size_t>(threads, here.size()));
    for (auto& part : parts)
      part = std::async(std::launch::async, [&] { return PlayFrom(here, threads / parts.size()); });
    const Status farmed = options_.farm ? FarmOut(elsewhere) : Status();
    if (!farmed.ok()) next_ = here.size();
    for (auto& part : parts) ARENA_TRY(part.get());
    if (!farmed.ok()) return farmed.error();
    return std::move(results_);
  }

 private:
  bool Recall(size_t i) {
    if (journal_ != nullptr) keys_[i] = journal_->ComputeKey(cells_[i]);
    if (!keys_[i]) return false;
    std::optional<CellResult> found = journal_->Find(*keys_[i], cells_[i]);
    if (!found) return false;
    const WorkMeter done(cells_[i], options_);
    results_[i] = *std::move(found);
    return true;
  }

  Status Keep(size_t i, CellResult result) {
    if (result.completed() && keys_[i]) ARENA_TRY(journal_->Keep(*keys_[i], result));
    results_[i] = std::move(result);
    return {};
  }

  Status PlayFrom(const std::vector<size_t>& order, unsigned threads) {
    for (size_t turn = next_++; turn < order.size(); turn = next_++) {
      const size_t i = order[turn];
      WorkMeter meter(cells_[i], options_);
      Result<CellResult> played =
          PlayCell(cells_[i], [&](uint64_t done) { meter.Reach(done); }, {}, threads);
      Status kept = played.ok() ? Keep(i, played.Take()) : played.error();
      if (kept.ok()) continue;
      next_ = order.size();
      return kept;
    }
    return {};
  }

  Status FarmOut(const std::vector<size_t>& order) {
    std::vector<const Cell*> cells;
    cells.reserve(order.size());
    for (const size_t i : order) cells.push_back(&cells_[i]);
    return options_.farm(cells, [&](size_t turn, CellResult result) {
      const WorkMeter done(*cells[turn], options_);
      return Keep(order[turn], std::move(result));
    });
  }

  const std::vector<Cell>& cells_;
  const Journal* journal_;
  const RunnerOptions& options_;
  std::vector<std::optional<std::string>> keys_;  // In `journal_`, for each cell that it may hold.
  std::vector<CellResult> results_;
  std::atomic<size_t> next_ = 0;
};

}  // namespace

Result<CellResult> PlayCell(const Cell& cell, const std::function<void(uint64_t)>& on_played,
                            const std::stop_token& stop, unsigned threads) {
  Result<CellResult> played = TryCell(cell, on_played, stop, threads);
  if (played.ok() || played.error().code == ErrorCode::kUnavailable) return played;
  return CellResult{.cell = cell, .problem = played.error().message};
}

unsigned ThreadsOrCores(unsigned threads) {
  return threads > 0 ? threads : std::max(1U, std::thread::hardware_concurrency());
}

uint64_t WorkOf(const std::vector<Cell>& cells) {
  return std::transform_reduce(cells.begin(), cells.end(), uint64_t{0}, std::plus(),
                               [](const Cell& cell) { return WorkOf(cell); });
}

Result<std::vector<CellResult>> RunCells(const std::vector<Cell>& cells,
                                         const RunnerOptions& options) {
  std::optional<Journal> journal;
  if (options.journal) journal.emplace(ARENA_TRY(Journal::Open(*options.journal)));
  return CellRun(cells, journal ? &*journal : nullptr, options).Finish();
}

}  // namespace arena
