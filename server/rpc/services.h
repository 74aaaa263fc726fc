// The gRPC services. What each is given must outlive it.
#pragma once

#include <memory>
#include <string>

#include "server/rpc/gate.h"

namespace grpc {
class Service;
}

namespace arena {

class Administration;
class Database;
class Lobby;
class MatchStore;
class Organiser;
class Quotas;
class Scheduler;
class StreamQueue;

// A service whose calls are served from a completion queue.
class StreamService {
 public:
  virtual ~StreamService() = default;

  virtual grpc::Service& methods() = 0;
  // Call once, when the server has started.
  virtual void Serve(StreamQueue& queue) = 0;
};

// Answers grpc.health.v1, to anyone.
class HealthService : public StreamService {
 public:
  virtual void StopServing() = 0;
};

std::unique_ptr<HealthService> NewHealthService(Scheduler& scheduler);
// Given a `sole_secret`, it seats nobody new: every Join comes back to the seat with that secret.
std::unique_ptr<StreamService> NewArenaService(Gate gate, Scheduler& scheduler, Lobby& lobby,
                                               Quotas& quotas, std::string sole_secret = "");
std::unique_ptr<grpc::Service> NewRecordsService(Gate gate, MatchStore& store, Quotas& quotas,
                                                 Organiser& organiser);
// Without a competition, it refuses every call.
std::unique_ptr<grpc::Service> NewCompetitionService(Gate gate, Administration* administration,
                                                     Database& database);
std::unique_ptr<grpc::Service> NewAdminService(Gate gate, Access& access);

}  // namespace arena
