// The timeouts of calls other than a seat's stream, at both ends.
#include <future>
#include <thread>

#include <gmock/gmock.h>
#include <grpcpp/server_builder.h>

#include "arena/v1/records.grpc.pb.h"
#include "client/channel.h"
#include "server/rpc/call_service.h"

namespace arena::testing {
namespace {

constexpr std::chrono::milliseconds kShortTimeout{200};

// ExportTranscript writes until a write fails. ListResults blocks until the server is destroyed.
class BlockingRecordsServer : private CallService {
 public:
  explicit BlockingRecordsServer(Duration timeout)
      : CallService([](const auto& /*context*/) { return Caller::Local(); }, timeout) {
    ServeStream<v1::ExportTranscriptRequest, v1::TranscriptPiece>(
        "/arena.v1.Records/ExportTranscript",
        [this](const auto& /*caller*/, const auto& /*request*/, const auto& write) {
          v1::TranscriptPiece piece;
          piece.set_data(std::string(32'768, 'x'));
          while (write(piece)) continue;
          write_failed_.set_value();
          return Status();
        });
    ServeStream<v1::ListResultsRequest, v1::Result>("/arena.v1.Records/ListResults",
                                                    [this](const auto&... /*arguments*/) {
                                                      stopping_.get_future().wait();
                                                      return Status();
                                                    });
    int port = 0;
    grpc::ServerBuilder builder;
    builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port);
    server_ = builder.RegisterService(this).BuildAndStart();
    endpoint_.address = fmt::format("127.0.0.1:{}", port);
  }
  ~BlockingRecordsServer() override { stopping_.set_value(); }

  const Endpoint& endpoint() const { return endpoint_; }
  void WaitForWriteFailure() { write_failed_.get_future().wait(); }

 private:
  Endpoint endpoint_;
  std::promise<void> write_failed_;
  std::promise<void> stopping_;
  std::unique_ptr<grpc::Server> server_;
};

TEST(CallTimeout, TheServerCancelsAClientThatStopsReading) {
  BlockingRecordsServer server(kShortTimeout);
  Call<v1::Records> call(server.endpoint());
  const auto reader = call->ExportTranscript(call.context(), {});
  server.WaitForWriteFailure();
  for (v1::TranscriptPiece piece; reader->Read(&piece);) continue;
  EXPECT_EQ(reader->Finish().error_code(), grpc::CANCELLED);
}

TEST(CallTimeout, TheClientCancelsACallThatGetsNoResponse) {
  const BlockingRecordsServer server(std::chrono::hours(1));
  TimedCall<v1::Records> call(server.endpoint(), kShortTimeout);
  const auto reader = call->ListResults(call.context(), {});
  v1::Result result;
  EXPECT_FALSE(reader->Read(&result));
  const Status status = call.CheckStatus(reader->Finish());
  EXPECT_EQ(status.error().code, ErrorCode::kUnavailable);
  EXPECT_THAT(status.error().message, ::testing::HasSubstr("no response within"));
}

TEST(Watchdog, ExpiresAtTheLatestDeadlineThatWasSet) {
  std::promise<Instant> expiry;
  Watchdog watchdog(std::chrono::hours(1),
                    [&] { expiry.set_value(std::chrono::steady_clock::now()); });
  watchdog.Reset(std::nullopt);
  std::this_thread::sleep_for(kShortTimeout);
  EXPECT_FALSE(watchdog.expired());
  const Instant reset = std::chrono::steady_clock::now();
  watchdog.Reset(kShortTimeout);
  EXPECT_GE(expiry.get_future().get() - reset, kShortTimeout);
  EXPECT_TRUE(watchdog.expired());
}

TEST(Endpoint, AHostNameThatStartsWithUnixIsNotASocket) {
  EXPECT_FALSE(IsUnixAddress("unix1.example.edu:0"));
  EXPECT_FALSE(IsLocalAddress("unix1.example.edu:7070"));
  EXPECT_TRUE(IsUnixAddress("unix:/run/arena"));
  EXPECT_TRUE(IsLocalAddress("unix-abstract:arena"));
}

}  // namespace
}  // namespace arena::testing
