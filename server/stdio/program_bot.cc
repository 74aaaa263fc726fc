#include "server/stdio/program_bot.h"

#include "client/player.h"
#include "server/os/process.h"
#include "server/stdio/json_lines.h"

namespace arena {
namespace {

using std::chrono::steady_clock;

constexpr std::chrono::seconds kHintAfter{10};
constexpr std::chrono::milliseconds kLastWords{500};
// How long a program may read nothing while the last observation is being sent.
constexpr std::chrono::seconds kFlushIdleTimeout{10};
constexpr size_t kMostBytesPerNumber = 64;

template <class Side>
class Program final : public Side::Bot {
 public:
  Program(Game game, std::unique_ptr<Process> process, std::optional<uint64_t> bot_seed)
      : game_(std::move(game)),
        process_(std::move(process)),
        bot_seed_(bot_seed),
        clock_(game_.time) {}
  ~Program() override { process_->FlushInput(kFlushIdleTimeout); }

  // The seed has 31 bits, so that every language's generator takes it.
  void Start(std::span<Rng> rngs) override {
    process_->Write(json_lines::Start(game_, Side::kSeat, rngs[0].Bits32() >> 1, bot_seed_));
  }

  void Act(Round round, std::span<Rng> /*rngs*/, typename Side::Move& move) override {
    process_->Write(json_lines::Act(round));
    clock_.Start(steady_clock::now(), round == 1);
    const std::string line = AwaitAnswer(round);
    clock_.Stop(steady_clock::now());
    if (const Status read = json_lines::ReadMove(line, game_, move); !read.ok()) {
      const bool declined = read.error().code == ErrorCode::kDenied;
      throw Resignation({declined ? Breach::kLeft : Breach::kIllegalMove, read.error().message},
                        declined);
    }
    if constexpr (Side::kSeat == Seat::kLearner) played_ = move;
  }

  void Observe(
      const std::conditional_t<Side::kSeat == Seat::kLearner, Observation, Reveal>& news) override {
    if constexpr (Side::kSeat == Seat::kLearner) {
      process_->Write(json_lines::Observe(game_, news, played_));
    } else {
      process_->Write(json_lines::Observe(game_, news));
    }
  }

 private:
  std::string AwaitAnswer(Round round) {
    const size_t numbers = game_.lanes * std::max(game_.width(), game_.space->shape().length);
    const size_t most_bytes = kMostBytesPerNumber * (numbers + 1000);
    const Instant deadline = *clock_.deadline();
    auto answer =
        process_->ReadLine(std::min(deadline, steady_clock::now() + kHintAfter), most_bytes);
    if (IsLate(answer) && steady_clock::now() < deadline) {
      if (round == 1)
        fmt::print(stderr,
                   "Still waiting for the program's first move. Does it flush its output?\n");
      answer = process_->ReadLine(deadline, most_bytes);
    }
    if (auto* line = std::get_if<std::string>(&answer)) return std::move(*line);
    throw Resignation(Diagnose(std::get<Process::Silence>(answer), round, most_bytes));
  }

  static bool IsLate(const std::variant<std::string, Process::Silence>& answer) {
    return answer == std::variant<std::string, Process::Silence>(Process::Silence::kLate);
  }

  Fault Diagnose(Process::Silence silence, Round round, size_t most_bytes) {
    const Instant soon = steady_clock::now() + kLastWords;
    if (silence == Process::Silence::kTooLong) {
      return {Breach::kIllegalMove, fmt::format("its answer is longer than {} bytes", most_bytes)};
    }
    if (silence == Process::Silence::kEnded) {
      return {Breach::kLeft, fmt::format("the program {} before it moved",
                                         process_->Wait(soon).value_or("closed its output"))};
    }
    // A program that forgets to flush gives its first answer up when it ends.
    process_->CloseInput();
    if (round == 1 && std::holds_alternative<std::string>(process_->ReadLine(soon, most_bytes))) {
      return {Breach::kOutOfTime,
              "its move came only once its input was closed: end each move with a newline, and "
              "flush the output"};
    }
    return {Breach::kOutOfTime,
            fmt::format("the program is too slow: it may take {} a move, with a bank of {}",
                        FormatDuration(game_.time.move), FormatDuration(game_.time.bank))};
  }

  Game game_;
  std::unique_ptr<Process> process_;
  std::optional<uint64_t> bot_seed_;
  SeatClock clock_;
  Decisions played_;
};

}  // namespace

template <class Side>
typename Side::Factory ProgramBot(std::vector<std::string> command,
                                  std::optional<uint64_t> bot_seed) {
  return [command = std::move(command),
          bot_seed](const Game& game) -> Result<std::unique_ptr<typename Side::Bot>> {
    return std::make_unique<Program<Side>>(
        game, ARENA_TRY(Process::Spawn(command, {"ARENA_STDIO=1"})), bot_seed);
  };
}

template LearnerFactory ProgramBot<LearnerSide>(std::vector<std::string>, std::optional<uint64_t>);
template AdversaryFactory ProgramBot<AdversarySide>(std::vector<std::string>,
                                                    std::optional<uint64_t>);

}  // namespace arena
