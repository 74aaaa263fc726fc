// A database that survives restarts, and the faulty connections of servers to it.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>
#include <vector>

#include "server/core/ledger.h"
#include "server/store/competition_store.h"

namespace arena::testing {

struct SimulatedDatabase {
  struct MatchRow {
    std::set<std::string> seat_keys;
    Report report;
    bool ended = false;
  };

  std::map<std::string, EntryRecord> entries;
  std::vector<HostAct> acts;
  PhaseClosings closings;
  std::vector<MatchRow> matches;  // The oldest first.
};

enum class DatabaseFault {
  kNone,
  kFailure,        // The statement has no effect.
  kHiddenSuccess,  // It has its effect, and returns an error all the same.
};

// Opening one ends, as interrupted, the matches that an earlier server left running.
class SimulatedConnection final : public CompetitionRepository, public ResultReader, public Ledger {
 public:
  // `draw_fault` is called once for each statement.
  SimulatedConnection(SimulatedDatabase& database, Scheduler& scheduler,
                      std::function<DatabaseFault()> draw_fault)
      : database_(database), scheduler_(scheduler), draw_fault_(std::move(draw_fault)) {
    for (SimulatedDatabase::MatchRow& row : database.matches) row.ended = true;
  }

  Status Put(const EntryRecord& entry) override {
    return Execute([&] { database_.entries[entry.id] = entry; });
  }
  Result<std::vector<EntryRecord>> Entries() override {
    ARENA_TRY(Execute([] {}));
    const auto entries = std::views::values(database_.entries);
    return std::vector(entries.begin(), entries.end());
  }
  Status Log(const HostAct& act) override {
    return Execute([&] { database_.acts.push_back(act); });
  }
  Result<std::vector<HostAct>> Acts() override {
    ARENA_TRY(Execute([] {}));
    return database_.acts;
  }
  Status PutClosings(const PhaseClosings& closings) override {
    return Execute([&] { database_.closings = closings; });
  }
  Result<PhaseClosings> GetClosings() override {
    ARENA_TRY(Execute([] {}));
    return database_.closings;
  }

  Status ForEachResult(const Caller& /*caller*/,
                       const std::function<bool(const Report&)>& visit) override {
    return Execute([&] {
      for (const auto& row : std::views::reverse(database_.matches)) {
        if (row.ended && !visit(row.report)) break;
      }
    });
  }
  Result<std::optional<Report>> ResolveMatch(const std::string& id) override {
    std::optional<Report> report;
    ARENA_TRY(Execute([&] {
      if (const auto row = FindRow(id); row != database_.matches.end()) {
        row->ended = true;
        report = row->report;
      }
    }));
    return report;
  }

  double DiskBytes(const Game& /*game*/) const override { return 0; }
  Result<std::unique_ptr<MatchRecord>> Open(const MatchFacts& facts) override {
    ARENA_TRY(Execute([&] {
      database_.matches.push_back({{facts.learner.seat_key, facts.adversary.seat_key},
                                   facts.Unplayed("no result was stored")});
    }));
    return std::make_unique<Record>(*this, facts.id);
  }
  Result<std::optional<Report>> FindBySeatKey(const std::string& seat_key) override {
    ARENA_TRY(Execute([] {}));
    for (const SimulatedDatabase::MatchRow& row : database_.matches) {
      if (row.ended && row.seat_keys.contains(seat_key)) return row.report;
    }
    return std::nullopt;
  }

 private:
  class Record final : public MatchRecord {
   public:
    Record(SimulatedConnection& connection, std::string id)
        : connection_(connection), id_(std::move(id)) {}

    void AddRound(const Decisions& /*decisions*/, const Costs& /*costs*/) override {}
    void AddForfeit(const Forfeit& /*forfeit*/) override {}
    Result<bool> Ready(const Task& /*wake*/) override { return true; }
    Status Commit(Report& report) override {
      report.ended_at = std::chrono::system_clock::to_time_t(connection_.scheduler_.GetWallTime());
      return connection_.Execute([&] {
        connection_.FindRow(id_)->report = report;
        connection_.FindRow(id_)->ended = true;
      });
    }
    void Discard() override {
      std::ignore = connection_.Execute(
          [&] { connection_.database_.matches.erase(connection_.FindRow(id_)); });
    }

   private:
    SimulatedConnection& connection_;
    const std::string id_;
  };

  Status Execute(const std::function<void()>& statement) {
    const DatabaseFault fault = draw_fault_();
    if (fault != DatabaseFault::kFailure) statement();
    return fault == DatabaseFault::kNone ? Status() : Unavailable("the database failed");
  }

  std::vector<SimulatedDatabase::MatchRow>::iterator FindRow(const std::string& id) {
    return std::ranges::find(database_.matches, id, [](auto& row) { return row.report.id; });
  }

  SimulatedDatabase& database_;
  Scheduler& scheduler_;
  std::function<DatabaseFault()> draw_fault_;
};

}  // namespace arena::testing
