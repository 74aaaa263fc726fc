#include "server/rpc/stream_queue.h"

#include <latch>

#include <grpcpp/alarm.h>
#include <grpcpp/server_builder.h>
#include <gtest/gtest.h>

namespace arena {
namespace {

// It hangs, and so times out, if the second completion has to wait for the first.
TEST(StreamQueue, ALongCompletionHoldsNoOtherUp) {
  grpc::ServerBuilder builder;
  StreamQueue queue(builder.AddCompletionQueue());
  std::latch first_began(1);
  std::latch second_ran(1);
  bool first_ended = false;
  StreamQueue::Completion first = [&](bool) {
    first_began.count_down();
    second_ran.wait();
    first_ended = true;
  };
  StreamQueue::Completion second = [&](bool) { second_ran.count_down(); };
  grpc::Alarm first_alarm;
  grpc::Alarm second_alarm;

  std::this_thread::sleep_for(std::chrono::milliseconds(50));  // The assistants fall asleep.
  first_alarm.Set(queue.get(), std::chrono::system_clock::now(), &first);
  first_began.wait();
  std::this_thread::sleep_for(std::chrono::milliseconds(50));  // They must not do so again.
  second_alarm.Set(queue.get(), std::chrono::system_clock::now(), &second);
  second_ran.wait();
  queue.Stop();
  EXPECT_TRUE(first_ended);
}

}  // namespace
}  // namespace arena
