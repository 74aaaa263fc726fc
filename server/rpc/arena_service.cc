#include "arena/v1/arena.grpc.pb.h"
#include "server/rpc/seat_stream.h"
#include "server/rpc/services.h"

namespace arena {
namespace {

constexpr int kAwaitedCalls = 16;  // So that a busy queue still admits many in one turn.

using RawArena = v1::Arena::WithRawMethod_PlayLearner<
    v1::Arena::WithRawMethod_PlayAdversary<v1::Arena::Service>>;

class ArenaService final : public StreamService {
 public:
  ArenaService(Gate gate, Scheduler& scheduler, Lobby& lobby, Quotas& quotas,
               std::string sole_secret)
      : gate_(std::move(gate)),
        scheduler_(scheduler),
        lobby_(lobby),
        quotas_(quotas),
        sole_secret_(std::move(sole_secret)) {}

  grpc::Service& methods() override { return raw_; }

  void Serve(StreamQueue& queue) override {
    for (int i = 0; i < kAwaitedCalls; ++i) {
      AwaitSeat<LearnerSide>(queue);
      AwaitSeat<AdversarySide>(queue);
    }
  }

 private:
  // Only its Join says whether a stream replaces a dead one, so one past the limit gets a spare.
  Result<Admission> Admit(const grpc::ServerContext& context) {
    const std::string team = ARENA_TRY(gate_(context)).name;
    Result<Lease> lease = quotas_.Take(Resource::kStreams, {team});
    const Status welcome =
        sole_secret_.empty()
            ? Status()
            : Invalid("this socket offers one seat of one match, and this is not it");
    const auto check_token = [this, &context]() -> Status {
      ARENA_TRY(gate_(context));
      return {};
    };
    if (lease.ok()) return Admission{team, lease.Take(), welcome, sole_secret_, check_token};
    Result<Lease> spare = quotas_.Take(Resource::kSpareStreams, {team});
    if (!spare.ok()) return lease.error();
    return Admission{team, spare.Take(), lease.error(), sole_secret_, check_token};
  }

  // Each call that comes asks for the next.
  template <class Side>
  void AwaitSeat(StreamQueue& queue) {
    const auto admit = [this, &queue](const grpc::ServerContext& context) {
      AwaitSeat<Side>(queue);
      return Admit(context);
    };
    const auto request = [&](grpc::ServerContext* context, RawStream* stream, void* tag) {
      if constexpr (Side::kSeat == Seat::kLearner) {
        raw_.RequestPlayLearner(context, stream, queue.get(), queue.get(), tag);
      } else {
        raw_.RequestPlayAdversary(context, stream, queue.get(), queue.get(), tag);
      }
    };
    std::make_shared<SeatStream<Side>>(scheduler_, lobby_, admit)->Await(queue, request);
  }

  RawArena raw_;
  Gate gate_;
  Scheduler& scheduler_;
  Lobby& lobby_;
  Quotas& quotas_;
  const std::string sole_secret_;
};

}  // namespace

std::unique_ptr<StreamService> NewArenaService(Gate gate, Scheduler& scheduler, Lobby& lobby,
                                               Quotas& quotas, std::string sole_secret) {
  return std::make_unique<ArenaService>(std::move(gate), scheduler, lobby, quotas,
                                        std::move(sole_secret));
}

}  // namespace arena
