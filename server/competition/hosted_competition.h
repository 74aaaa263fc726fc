#pragma once

#include <memory>
#include <thread>
#include <vector>

#include "server/competition/administration.h"

namespace arena {

class MatchStore;

// A competition on a real server: its store, its reserved capacity and its background threads.
// What it is given must outlive it, or for the scheduler JoinThreads.
class HostedCompetition {
 public:
  static Result<std::unique_ptr<HostedCompetition>> Open(Rules rules, MatchStore& matches,
                                                         Quotas& quotas, Access& access,
                                                         Scheduler& scheduler,
                                                         Administration::EndSessions end_sessions);

  const std::shared_ptr<Competition>& competition() const { return competition_; }
  Administration& administration() { return *administration_; }

  // Applies the roster, and starts the threads. The marks' matches go to `ledger`. Needs
  // Access::Announce.
  Status Start(Ledger& ledger);
  // Returns at once.
  void RequestStop();
  void JoinThreads() { threads_.clear(); }

 private:
  explicit HostedCompetition(MatchStore& matches);

  MatchStore& matches_;
  CompetitionStore store_;
  std::shared_ptr<Competition> competition_;
  std::unique_ptr<Administration> administration_;
  std::vector<std::jthread> threads_;
};

}  // namespace arena
