#include <latch>
#include <thread>

#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <gtest/gtest.h>

#include "server/limits.h"
#include "server/rpc/stream_queue.h"

namespace arena::testing {
namespace {

TEST(Stall, TimeInABlockedCompletionQueueIsNotServiceTime) {
  const auto scheduler = ThreadedScheduler::Create();
  grpc::ServerBuilder builder;
  grpc::AsyncGenericService service;
  builder.RegisterAsyncGenericService(&service);
  StreamQueue queue(builder.AddCompletionQueue());
  const std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  std::latch heartbeat_relayed(1);
  std::once_flag once;
  scheduler->SetHeartbeatExecutor([&](Task heartbeat) {
    queue.Post(std::move(heartbeat));
    std::call_once(once, [&] { heartbeat_relayed.count_down(); });
  });
  heartbeat_relayed.wait();

  // The queue has at most 16 threads, and each of them takes one of these tasks.
  std::latch release(1);
  for (int i = 0; i < 16; ++i) queue.Post([&] { release.wait(); });
  while (true) {
    const Instant before = scheduler->Now();
    std::this_thread::sleep_for(2 * kMaxHeartbeatGap);
    if (scheduler->Now() == before) break;
  }
  std::latch timer_fired(1);
  const Instant stall_start = scheduler->Now();
  const auto timer =
      scheduler->At(stall_start + kMaxHeartbeatGap, [&] { timer_fired.count_down(); });
  std::this_thread::sleep_for(4 * kMaxHeartbeatGap);
  EXPECT_EQ(scheduler->Now(), stall_start);
  EXPECT_FALSE(timer_fired.try_wait());

  release.count_down();
  timer_fired.wait();
  server->Shutdown();
  queue.Stop();
  scheduler->Stop();
}

}  // namespace
}  // namespace arena::testing
