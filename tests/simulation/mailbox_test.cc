#include "server/core/mailbox.h"

#include <utility>

#include <gtest/gtest.h>

namespace arena {
namespace {

using std::chrono::milliseconds;

class MailboxTest : public ::testing::Test, private Scheduler {
 protected:
  // Posts a task that takes so long, and says whether it ran inside Post.
  bool RunsAtOnce(Duration cost) {
    mailbox_->Post([&] { used_ += cost; });
    if (!pooled_) return true;
    std::exchange(pooled_, nullptr)();
    return false;
  }

  int QuickTasksUntilTrusted() {
    int tasks = 0;
    while (tasks < 10'000 && !RunsAtOnce({})) ++tasks;
    return tasks;
  }

 private:
  Instant Now() override { return {}; }
  Duration GetUptime() override { return {}; }
  std::chrono::system_clock::time_point GetWallTime() override { return {}; }
  Duration ThreadTime() override { return used_; }
  void Post(Pool /*pool*/, const Tenant& /*tenant*/, Task task) override {
    pooled_ = std::move(task);
  }
  std::unique_ptr<Timer> At(Instant /*when*/, Task /*task*/) override { return nullptr; }

  Duration used_{};
  Task pooled_;
  std::shared_ptr<Mailbox> mailbox_ =
      std::make_shared<Mailbox>(static_cast<Scheduler&>(*this), Pool::kReferee, Tenant());
};

TEST_F(MailboxTest, ASlowTaskSendsTheNextToThePoolButNotForGood) {
  EXPECT_FALSE(RunsAtOnce(milliseconds(50)));  // Setting up does not count.
  EXPECT_EQ(QuickTasksUntilTrusted(), 7);
  EXPECT_TRUE(RunsAtOnce(milliseconds(50)));
  EXPECT_EQ(QuickTasksUntilTrusted(), 500);
}

TEST_F(MailboxTest, TasksThatAreOftenSlowStayOnThePool) {
  for (int task = 0; task < 2000; ++task) {
    ASSERT_FALSE(RunsAtOnce(milliseconds(task % 100 == 1 ? 50 : 0))) << task;
  }
}

}  // namespace
}  // namespace arena
