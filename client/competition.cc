#include "client/competition.h"

#include <algorithm>
#include <optional>
#include <thread>

#include "arena/v1/competition.grpc.pb.h"
#include "client/channel.h"
#include "client/pieces.h"
#include "game/base/text.h"
#include "game/limits.h"
#include "proto/enums.h"

namespace arena {
namespace {

constexpr std::chrono::milliseconds kAskEvery{250};
constexpr std::chrono::seconds kMaxBackoffDelay{2};  // A waiting bot must ask every 3 s.
constexpr std::chrono::hours kReplayTimeout{1};      // For matches that fail one after another.
constexpr std::chrono::minutes kSealTimeout{10};     // For the server to store an upload.
constexpr size_t kUploadPieceBytes = size_t{1} << 20;

Result<Step> AskNextStep(const Endpoint& server, const EntryRequest& entrant) {
  v1::NextStepRequest request;
  request.set_seat(wire::WriteEnum<v1::Seat>(entrant.seat));
  request.set_bot(Printable(entrant.bot, kMaxNameBytes));
  request.set_entry(entrant.entry);
  request.set_resume(entrant.resume);
  TimedCall<v1::Competition> call(server);
  v1::Step step;
  ARENA_TRY(call.CheckStatus(call->NextStep(call.context(), request, &step)));
  return Step{ARENA_TRY(wire::ReadEnum<Step::Action>(step.action(), v1::Action_MAX, "action")),
              step.entry(), step.text(), step.against_entry()};
}

// Exponential back-off over consecutive failures.
class Backoff {
 public:
  explicit Backoff(Duration timeout) : timeout_(timeout) {}

  // Sleeps, or returns false if the first failure is more than the timeout ago.
  bool WaitBeforeRetry() {
    const Instant now = std::chrono::steady_clock::now();
    if (!first_failure_) first_failure_ = now;
    if (now - *first_failure_ > timeout_) return false;
    std::this_thread::sleep_for(delay_);
    delay_ = std::min<Duration>(2 * delay_, kMaxBackoffDelay);
    return true;
  }

 private:
  Duration timeout_;
  Duration delay_ = kAskEvery;
  std::optional<Instant> first_failure_;
};

bool IsTransient(const Error& error) {
  return error.code == ErrorCode::kUnavailable || error.code == ErrorCode::kOverLimit;
}

// The first call is not retried, so that a wrong address or a used-up quota is reported at once.
Result<Step> GetNextStepWithRetry(const Endpoint& server, const EntryRequest& entrant) {
  for (Backoff backoff(kOutageTimeout);;) {
    Result<Step> step = AskNextStep(server, entrant);
    if (step.ok() || entrant.entry.empty() || !IsTransient(step.error()) ||
        !backoff.WaitBeforeRetry()) {
      return step;
    }
  }
}

// Waits before the next NextStep after a match of `step` failed, or returns the error to stop with.
Status WaitAfterFailedMatch(const EntryOptions& options, Step step, const Error& error,
                            Backoff& backoff) {
  if (error.code == ErrorCode::kUnknownCaller || error.code == ErrorCode::kDenied ||
      error.message.starts_with(kResultUnknown)) {
    return error;
  }
  // Opponents who decline or do not come must not drive a bot away. The server limits how often it
  // offers each one.
  if (step.against_entry && error.code != ErrorCode::kOverLimit) {
    std::this_thread::sleep_for(kAskEvery);
    return {};
  }
  // kNotFound: the seat reconnected, and the server had stored no result for it.
  if (!IsTransient(error) && error.code != ErrorCode::kNotFound) return error;
  step.action = Step::Action::kWait;
  step.text = "retrying: " + error.message;
  if (options.on_step) options.on_step(step);
  return backoff.WaitBeforeRetry() ? Status() : error;
}

}  // namespace

Status PlayEntry(const EntryOptions& options) {
  EntryRequest entrant = options.entrant;
  std::string last_said;
  for (Backoff backoff(kReplayTimeout);;) {
    const Step step = ARENA_TRY(GetNextStepWithRetry(options.server, entrant));
    entrant.entry = step.entry;
    if (std::exchange(last_said, step.text) != step.text && options.on_step) options.on_step(step);
    if (step.action == Step::Action::kDone) return {};
    if (step.action == Step::Action::kWait) {
      std::this_thread::sleep_for(kAskEvery);
      continue;
    }
    const Result<Report> report = options.play({.name = entrant.bot, .entry = step.entry});
    if (!report.ok()) {
      ARENA_TRY(WaitAfterFailedMatch(options, step, report.error(), backoff));
      continue;
    }
    const Forfeit* own = report->outcome.ForfeitOf(entrant.seat);
    if (own != nullptr && report->fixture && report->fixture->kind == FixtureKind::kQualifier) {
      return Invalid("the bot did not qualify, which costs no entry: {}", own->Message());
    }
    if (report->outcome.ending == Ending::kInterrupted) {
      const Error error =
          Unavailable("the match was interrupted: {}", report->outcome.interruption);
      ARENA_TRY(WaitAfterFailedMatch(options, step, error, backoff));
    } else {
      backoff = Backoff(kReplayTimeout);
    }
  }
}

Result<std::string> HostCompetition(const Endpoint& server, const HostAct& act) {
  v1::HostRequest request;
  request.set_verb(act.verb);
  request.set_subject(Printable(act.subject, kMaxReasonBytes));
  request.set_detail(Printable(act.detail, kMaxReasonBytes));
  TimedCall<v1::Competition> call(server);
  v1::HostResponse response;
  ARENA_TRY(call.CheckStatus(call->Host(call.context(), request, &response)));
  return response.text();
}

// A write fails once the server has refused, and the status then says why.
Result<std::string> SealEntry(const Endpoint& server, const SealRequest& entry,
                              std::istream& archive) {
  v1::SealRequest request;
  request.set_team(Printable(entry.team, kMaxReasonBytes));
  request.set_seat(wire::WriteEnum<v1::Seat>(entry.seat));
  request.set_bot(Printable(entry.bot, kMaxNameBytes));
  request.set_image(entry.image);
  request.set_phase(Printable(entry.phase, kMaxReasonBytes));
  TimedCall<v1::Competition> call(server);
  v1::HostResponse response;
  const auto writer = call->Seal(call.context(), &response);
  for (bool more = writer->Write(request); more;) {
    call.SetTimeout(std::nullopt);
    request.Clear();
    std::string& data = *request.mutable_data();
    if (!ReadPiece(archive, kUploadPieceBytes, data)) return Unavailable("cannot read the archive");
    call.SetTimeout(kCallTimeout);
    more = writer->Write(request) && !data.empty();
  }
  call.SetTimeout(kSealTimeout);
  writer->WritesDone();
  ARENA_TRY(call.CheckStatus(writer->Finish()));
  return response.text();
}

}  // namespace arena
