#include "server/worker/sealed_seat.h"

#include "client/entropy.h"
#include "server/rpc/seat_socket.h"

namespace arena {
namespace {

constexpr std::chrono::milliseconds kTimeToExit{500};  // For a bot to write its last words.

// Holds a seat until its bot's own stream takes it over.
template <class Side>
class VacantLine final : public Line<Side> {
 public:
  std::future<Status> begun() { return begun_.get_future(); }

  void SendStart(const Game& /*game*/, const std::string& /*file_summary*/) override { Settle({}); }
  void Refuse(const Error& reason) override { Settle(reason); }

  void SendWaiting(const std::string& /*room*/) override {}
  void SendResumed(Round /*next_round*/) override {}
  void SendNews(const typename Side::News& /*news*/) override {}
  void SendForfeit(const Forfeit& /*forfeit*/) override {}
  void ReadNext(size_t /*backlog*/) override {}
  void Conclude(const Report& /*report*/) override {}

 private:
  void Settle(const Status& status) {
    if (!settled_.exchange(true)) begun_.set_value(status);
  }

  std::atomic<bool> settled_ = false;
  std::promise<Status> begun_;
};

template <class Side>
class SealedSeatOn final : public SealedSeat {
 public:
  SealedSeatOn(EntryRecord entry, std::unique_ptr<Sandbox> sandbox, Scheduler& scheduler,
               Lobby& lobby)
      : entry_(std::move(entry)),
        scheduler_(scheduler),
        lobby_(lobby),
        sandbox_(std::move(sandbox)) {}

  std::future<Status> Join(const std::string& ticket) override {
    const auto line = std::make_shared<VacantLine<Side>>();
    std::future<Status> begun = line->begun();
    lobby_.Join<Side>(line, entry_.team, {.name = entry_.bot, .entry = ticket, .secret = secret_},
                      [this](const GuestPtr<Side>& guest) { guest_ = guest; });
    return begun;
  }

  Status Release() override {
    socket_ = ARENA_TRY(
        SeatSocket::Open(sandbox_->socket_path(), entry_.team, secret_, scheduler_, lobby_));
    return sandbox_->Release([guest = guest_](const Result<std::string>& ending) {
      ending.ok() ? guest->Abandon({Breach::kLeft, "it " + *ending})
                  : guest->Interrupt(ending.error().message);
    });
  }

  void Interrupt(const std::string& reason) override { guest_->Interrupt(reason); }

  Result<BotLog> Finish() override {
    Remains remains = ARENA_TRY(sandbox_->Finish(kTimeToExit));
    return BotLog{Side::kSeat, entry_.image, std::move(remains.ending), std::move(remains.output)};
  }

 private:
  const EntryRecord entry_;
  const std::string secret_ = FreshHex(kMinSecretBytes);
  Scheduler& scheduler_;
  Lobby& lobby_;
  std::unique_ptr<Sandbox> sandbox_;
  GuestPtr<Side> guest_;
  std::unique_ptr<SeatSocket> socket_;
};

}  // namespace

Result<std::unique_ptr<SealedSeat>> SealedSeat::Prepare(const EntryRecord& entry,
                                                        const Confinement& confinement,
                                                        Launcher& launcher, Database& database,
                                                        Scheduler& scheduler, Lobby& lobby) {
  const auto fetch = [&] { return FileStore(database).Open(entry.image_file()); };
  std::unique_ptr<Sandbox> sandbox = ARENA_TRY(launcher.Launch(entry.image, fetch, confinement));
  if (entry.seat == Seat::kLearner)
    return std::make_unique<SealedSeatOn<LearnerSide>>(entry, std::move(sandbox), scheduler, lobby);
  return std::make_unique<SealedSeatOn<AdversarySide>>(entry, std::move(sandbox), scheduler, lobby);
}

}  // namespace arena
