// The simulated machine: a disk that survives restarts, and one lobby after another.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include <gtest/gtest.h>

#include "server/core/lobby.h"
#include "tests/simulation/virtual_scheduler.h"

namespace arena::testing {

struct StoredMatch {
  MatchFacts facts;
  int endings = 0;
  std::optional<Report> report;
};

// One life of the server. After a crash it winds down unseen: nothing of it reaches disk or client.
class Life final : public Ledger {
 public:
  Life(VirtualScheduler& scheduler, Rng& rng, std::vector<StoredMatch>& disk, bool faulty_disk,
       const Allowances& allowances)
      : scheduler_(scheduler),
        rng_(rng),
        disk_(disk),
        faulty_disk_(faulty_disk),
        quotas_(allowances) {}

  Lobby& lobby() { return lobby_; }
  Quotas& quotas() { return quotas_; }
  bool crashed() const { return crashed_; }
  int live_records() const { return live_records_; }

  void Crash() {
    crashed_ = true;
    for (StoredMatch& match : disk_) {
      if (match.endings > 0) continue;
      ++match.endings;
      match.report = match.facts.ReportOf({.ending = Ending::kInterrupted});
    }
    lobby_.Close();
  }

  double DiskBytes(const Game& game) const override { return game.rounds; }

  Result<std::unique_ptr<MatchRecord>> Open(const MatchFacts& facts) override {
    if (crashed_ || DiskFails(0.05)) return Unavailable("the disk is full");
    disk_.push_back({.facts = facts});
    return std::make_unique<Record>(*this, disk_.size() - 1);
  }

  Result<std::optional<Report>> FindBySeatKey(const std::string& key) override {
    std::optional<Report> latest;
    for (const auto& [facts, endings, report] : disk_) {
      if (facts.learner.seat_key == key || facts.adversary.seat_key == key) latest = report;
    }
    return latest;
  }

 private:
  class Record final : public MatchRecord {
   public:
    Record(Life& life, size_t index) : life_(life), index_(index) { ++life_.live_records_; }
    ~Record() override { --life_.live_records_; }

    void AddRound(const Decisions& /*decisions*/, const Costs& /*costs*/) override { ++rounds_; }
    void AddForfeit(const Forfeit& forfeit) override { EXPECT_EQ(forfeit.round, rounds_ + 1); }

    Result<bool> Ready(const Task& wake) override {
      if (life_.DiskFails(0.002)) return Unavailable("the disk is full");
      if (life_.rng_.Chance(0.95)) return true;
      life_.scheduler_.Post(Pool::kSlow, {}, wake);
      return false;
    }

    Status Commit(Report& report) override {
      if (!report.outcome.lanes.empty()) {  // After an exception, the result has no rounds.
        EXPECT_EQ(report.outcome.rounds_played(), rounds_);
      }
      Discard();
      if (life_.crashed_ || life_.DiskFails(0.1)) return Unavailable("the disk is full");
      life_.disk_[index_].report = report;
      return {};
    }

    void Discard() override { life_.disk_[index_].endings += life_.crashed_ ? 0 : 1; }

   private:
    Life& life_;
    size_t index_;
    Round rounds_ = 0;
  };

  bool DiskFails(double chance) { return faulty_disk_ && rng_.Chance(chance); }

  VirtualScheduler& scheduler_;
  Rng& rng_;
  std::vector<StoredMatch>& disk_;
  bool faulty_disk_;
  bool crashed_ = false;
  int live_records_ = 0;
  Quotas quotas_;
  Lobby lobby_{scheduler_, *this, quotas_, House()};
};

struct World {
  explicit World(uint64_t seed) : rng(Key::FromSeed(seed), Role::kReferee, 0) {
    faulty_disk = rng.Chance(0.15);
    cramped = rng.Chance(0.1);
    const std::array limits = {"matches=1", "team-rooms=1", "team-memory=1", "disk=0"};
    if (cramped) allowances.Set(limits[rng.Below(limits.size())]).Take();
    Boot();
  }

  Life& life() { return *lives.back(); }
  void Boot() {
    lives.push_back(std::make_unique<Life>(scheduler, rng, disk, faulty_disk, allowances));
  }

  Rng rng;
  VirtualScheduler scheduler{rng};
  bool faulty_disk = false;
  bool cramped = false;  // One limit is low enough to refuse some bots.
  Allowances allowances;
  std::vector<StoredMatch> disk;
  std::vector<std::unique_ptr<Life>> lives;
  std::vector<std::weak_ptr<void>> made;  // Lines and guests, which must all be gone in the end.
};

}  // namespace arena::testing
