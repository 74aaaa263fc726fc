// gRPC's health protocol. Its own service for that uses the callback API, whose threads then poll
// beside a StreamQueue's and triple the context switches of every round.
#include <mutex>
#include <set>

#include <google/protobuf/wrappers.pb.h>
#include <grpcpp/impl/service_type.h>

#include "server/rpc/duplex.h"
#include "server/rpc/services.h"

namespace arena {
namespace {

// On the wire these are HealthCheckRequest and HealthCheckResponse.
using ServiceName = google::protobuf::StringValue;
using ServingStatus = google::protobuf::Int32Value;

enum Serving { kServing = 1, kNotServing = 2, kServiceUnknown = 3 };
enum HealthMethod { kCheck, kWatch };

class GrpcHealthService final : public HealthService, private grpc::Service {
 public:
  explicit GrpcHealthService(Scheduler& scheduler) : scheduler_(scheduler) {
    using grpc::internal::RpcMethod;
    for (const char* path : {"/grpc.health.v1.Health/Check", "/grpc.health.v1.Health/Watch"}) {
      AddMethod(new grpc::internal::RpcServiceMethod(path, RpcMethod::BIDI_STREAMING, nullptr));
    }
  }

  grpc::Service& methods() override { return *this; }

  void Serve(StreamQueue& queue) override {
    queue_ = &queue;
    AwaitProbe(kCheck);
    AwaitProbe(kWatch);
  }

  void StopServing() override {
    const std::lock_guard lock(mutex_);
    serving_ = kNotServing;
    for (Probe* watcher : watchers_) watcher->Tell(serving_);
  }

 private:
  class Probe final : public Duplex<ServiceName, ServingStatus> {
   public:
    Probe(GrpcHealthService& service, HealthMethod method)
        : Duplex(service.scheduler_), service_(service), method_(method) {}
    ~Probe() override { service_.Forget(this); }

    void Tell(Serving serving) {
      ServingStatus status;
      status.set_value(serving);
      Send(status);
    }

   private:
    Lease OnCall(const grpc::ServerContext& /*context*/) override {
      service_.AwaitProbe(method_);
      return nullptr;
    }

    void OnRequest(const Result<const ServiceName*>& name) override {
      if (!name.ok()) return OnSilence();
      if (!(*name)->value().empty() && (*name)->value() != "arena.v1.Arena") {
        if (method_ == kWatch) return Tell(kServiceUnknown);
        return Close({grpc::StatusCode::NOT_FOUND, "no such service reports its health"});
      }
      const std::lock_guard lock(service_.mutex_);
      Tell(service_.serving_);
      if (method_ == kCheck) return Close(grpc::Status::OK);
      service_.watchers_.insert(this);
    }

    void OnSilence() override {
      Close({grpc::StatusCode::INVALID_ARGUMENT, "no request came that parses"});
    }

    GrpcHealthService& service_;
    const HealthMethod method_;
  };

  void AwaitProbe(HealthMethod method) {
    const auto request = [&](grpc::ServerContext* context, RawStream* stream, void* tag) {
      RequestAsyncBidiStreaming(method, context, stream, queue_->get(), queue_->get(), tag);
    };
    std::make_shared<Probe>(*this, method)->Await(*queue_, request);
  }

  void Forget(Probe* probe) {
    const std::lock_guard lock(mutex_);
    watchers_.erase(probe);
  }

  Scheduler& scheduler_;
  StreamQueue* queue_ = nullptr;

  std::mutex mutex_;
  Serving serving_ = kServing;
  std::set<Probe*> watchers_;
};

}  // namespace

std::unique_ptr<HealthService> NewHealthService(Scheduler& scheduler) {
  return std::make_unique<GrpcHealthService>(scheduler);
}

}  // namespace arena
