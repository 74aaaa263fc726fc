// The ceiling for two remote bots: three processes pass messages of a match's sizes on 10 arms, and
// do nothing else. A round ends when the relay has heard from both seats and answered both.
// Usage: relay tcp|grpc|eager LANES ROUNDS, where `eager` is gRPC with the server's polling. Prints
// lane-rounds a second.
#include <algorithm>
#include <array>
#include <functional>
#include <string>

#include <arpa/inet.h>
#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>
#include <netinet/tcp.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "proto/lock_order.h"
#include "proto/seat_wire.h"
#include "server/rpc/eager_reader.h"

namespace arena {
namespace {

constexpr size_t kRelayArms = 10;
constexpr unsigned kRelaySeconds = 60;

// What one seat sends and is sent.
struct Traffic {
  std::string move;
  std::string news;
};

struct Plan {
  std::array<Traffic, 2> seats;
  size_t lanes = 0;
  Round rounds = 0;
};

Plan PlanOf(size_t lanes, Round rounds) {
  Decisions decisions;
  decisions.indices.resize(lanes);
  v1::LearnerRequest learner;
  v1::AdversaryRequest adversary;
  v1::LearnerEvent observation;
  v1::AdversaryEvent reveal;
  wire::Write(rounds, decisions, *learner.mutable_move());
  wire::Write(rounds, Costs(lanes * kRelayArms), *adversary.mutable_move());
  wire::Write(Observation{.round = rounds, .losses = std::vector<double>(lanes)}, observation);
  wire::Write(Reveal{rounds, decisions}, reveal);
  return {{Traffic{learner.SerializeAsString(), observation.SerializeAsString()},
           Traffic{adversary.SerializeAsString(), reveal.SerializeAsString()}},
          lanes,
          rounds};
}

// The clock starts after the first round, as a match's does.
void TimeRounds(const Plan& plan, const std::function<void()>& round) {
  round();
  const Instant start = std::chrono::steady_clock::now();
  for (Round played = 1; played < plan.rounds; ++played) round();
  const double seconds = Seconds(std::chrono::steady_clock::now() - start);
  fmt::print("{}\n", static_cast<double>(plan.lanes * (plan.rounds - 1)) / seconds);
}

void SendAll(int socket, const std::string& bytes) {
  ARENA_CHECK(send(socket, bytes.data(), bytes.size(), 0) == std::ssize(bytes));
}

void ReceiveAll(int socket, std::string& bytes) {
  ARENA_CHECK(recv(socket, bytes.data(), bytes.size(), MSG_WAITALL) == std::ssize(bytes));
}

int TcpSocket() {
  const int descriptor = socket(AF_INET, SOCK_STREAM, 0);
  const int on = 1;
  ARENA_CHECK(setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0);
  return descriptor;
}

// Runs this program again as a seat. A mere fork would keep our addresses, and so share the
// processor's branch predictions as no real bot can, which alone can add half to the rate.
void SpawnSeat(const Plan& plan, const char* transport, size_t seat, int port) {
  std::vector<std::string> words = {"relay",
                                    transport,
                                    std::to_string(plan.lanes),
                                    std::to_string(plan.rounds),
                                    std::to_string(seat),
                                    std::to_string(port)};
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  ARENA_CHECK(posix_spawn(&child, "/proc/self/exe", nullptr, nullptr, arguments.data(), environ) ==
              0);
}

sockaddr_in Loopback(int port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

void PlayTcpSeat(Plan plan, size_t seat, int port) {
  const int relay = TcpSocket();
  const sockaddr_in address = Loopback(port);
  ARENA_CHECK(connect(relay, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0);
  for (Round round = 0; round < plan.rounds; ++round) {
    SendAll(relay, plan.seats[seat].move);
    ReceiveAll(relay, plan.seats[seat].news);
  }
}

void RelayTcp(Plan plan) {
  const int listener = TcpSocket();
  sockaddr_in loopback = Loopback(0);
  auto* address = reinterpret_cast<sockaddr*>(&loopback);
  socklen_t size = sizeof loopback;
  ARENA_CHECK(bind(listener, address, size) == 0 && listen(listener, 2) == 0);
  ARENA_CHECK(getsockname(listener, address, &size) == 0);
  std::array<int, 2> sockets{};
  for (const size_t seat : {0, 1}) {
    SpawnSeat(plan, "tcp", seat, ntohs(loopback.sin_port));
    sockets[seat] = accept(listener, nullptr, nullptr);
  }
  TimeRounds(plan, [&] {
    for (const size_t seat : {0, 1}) ReceiveAll(sockets[seat], plan.seats[seat].move);
    for (const size_t seat : {0, 1}) SendAll(sockets[seat], plan.seats[seat].news);
  });
}

grpc::ByteBuffer BufferOf(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  return {&slice, 1};
}

void AwaitOperations(auto& queue, int count) {
  void* tag = nullptr;
  for (bool ok = false; count > 0; --count) ARENA_CHECK(queue.Next(&tag, &ok) && ok);
}

void PlayGrpcSeat(const Plan& plan, size_t seat, int port) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);
  grpc::GenericStub stub(grpc::CreateCustomChannel(fmt::format("127.0.0.1:{}", port),
                                                   grpc::InsecureChannelCredentials(), arguments));
  grpc::CompletionQueue queue;
  grpc::ClientContext context;
  const auto stream = stub.PrepareCall(&context, "/relay/Play", &queue);
  stream->StartCall(&queue);
  AwaitOperations(queue, 1);
  const grpc::ByteBuffer move = BufferOf(plan.seats[seat].move);
  grpc::ByteBuffer news;
  for (Round round = 0; round < plan.rounds; ++round) {
    stream->Write(move, &queue);  // First, so that the window's update travels with it.
    stream->Read(&news, &queue);
    AwaitOperations(queue, 2);
  }
}

// One thread on one completion queue, with messages that are never parsed or built.
void RelayGrpc(const Plan& plan, bool eager) {
  int port = 0;
  grpc::AsyncGenericService service;
  grpc::ServerBuilder builder;
  builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  builder.RegisterAsyncGenericService(&service);
  const auto queue = builder.AddCompletionQueue();
  const auto server = builder.BuildAndStart();
  struct Peer {
    grpc::GenericServerContext context;
    grpc::GenericServerAsyncReaderWriter stream{&context};
    grpc::ByteBuffer move;
    grpc::ByteBuffer news;
  };
  std::array<Peer, 2> peers;
  for (const size_t seat : {0, 1}) {
    Peer& peer = peers[seat];
    SpawnSeat(plan, "grpc", seat, port);
    service.RequestCall(&peer.context, &peer.stream, queue.get(), queue.get(), &peer);
    AwaitOperations(*queue, 1);
    peer.news = BufferOf(plan.seats[seat].news);
  }
  int writes = 0;
  EagerReader reader(*queue);
  TimeRounds(plan, [&] {
    for (Peer& peer : peers) peer.stream.Read(&peer.move, &peer);
    const int operations = 2 + std::exchange(writes, 2);
    eager ? AwaitOperations(reader, operations) : AwaitOperations(*queue, operations);
    for (Peer& peer : peers) peer.stream.Write(peer.news, &peer);
  });
  AwaitOperations(*queue, writes);
  server->Shutdown(std::chrono::system_clock::now() + std::chrono::seconds(1));
  queue->Shutdown();
}

}  // namespace
}  // namespace arena

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if ((words.size() != 3 && words.size() != 5) ||
      (words[0] != "tcp" && words[0] != "grpc" && words[0] != "eager")) {
    fmt::print(stderr, "usage: relay tcp|grpc|eager LANES ROUNDS\n");
    return 2;
  }
  alarm(arena::kRelaySeconds);
  arena::wire::SkipLockOrderChecks();  // As in the arena program, whose allocation it also has.
  const arena::Plan plan = arena::PlanOf(std::stoul(words[1]), std::stoul(words[2]));
  const bool tcp = words[0] == "tcp";
  if (words.size() == 5) {
    const size_t seat = std::stoul(words[3]);
    const int port = std::stoi(words[4]);
    tcp ? arena::PlayTcpSeat(plan, seat, port) : arena::PlayGrpcSeat(plan, seat, port);
    return 0;
  }
  tcp ? arena::RelayTcp(plan) : arena::RelayGrpc(plan, words[0] == "eager");
  while (wait(nullptr) > 0) {
  }
}
