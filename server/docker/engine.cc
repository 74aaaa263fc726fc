#include "server/docker/engine.h"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <sstream>
#include <utility>

#include <boost/asio/write.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "game/base/text.h"
#include "server/docker/engine_socket.h"
#include "server/docker/json_fields.h"
#include "server/os/files.h"

namespace arena {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Fault = boost::system::error_code;
using HttpRequest = http::request<http::string_body>;

constexpr size_t kEngineBlockBytes = 1 << 16;
constexpr size_t kMaxEngineMessageBytes = 600;
// Engine 20.10 speaks up to the first, and Engine 29 nothing below the second.
constexpr std::string_view kOldestApi = "1.41";
constexpr std::string_view kNewestApi = "1.44";

// What Beast needs of a stream. Asio's own sockets have no timeout on a blocking call.
class TimedSocket {
 public:
  TimedSocket() : socket_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {}

  Status Connect(const std::string& path) {
    sockaddr_un address{.sun_family = AF_UNIX};
    path.copy(address.sun_path, sizeof address.sun_path - 1);
    // It bounds connecting, and each write.
    const timeval limit{.tv_sec = kEnginePatience / std::chrono::seconds(1)};
    if (number() >= 0 && setsockopt(number(), SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit) == 0 &&
        connect(number(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0) {
      return {};
    }
    const char* remedy =
        errno == EACCES ? "run as a user who may write to it, such as one in the docker group"
                        : "start the engine, or select it with DOCKER_HOST or a Docker context";
    return Unavailable("{}; {}", SystemError("cannot reach Docker at " + path).message, remedy);
  }

  int number() const { return socket_.number(); }
  void set_read_patience(std::optional<Duration> patience) {
    read_milliseconds_ = patience ? *patience / std::chrono::milliseconds(1) : -1;
  }

  template <class Buffers>
  size_t read_some(const Buffers& buffers, Fault& fault) {
    const auto into = FirstOf<asio::mutable_buffer>(buffers);
    pollfd watched{.fd = number(), .events = POLLIN};
    if (TEMP_FAILURE_RETRY(poll(&watched, 1, read_milliseconds_)) == 0) {
      fault = asio::error::timed_out;
      return 0;
    }
    const ssize_t count = recv(number(), into.data(), into.size(), MSG_DONTWAIT);
    if (count != 0) return Counted(count, fault);
    fault = asio::error::eof;
    return 0;
  }

  template <class Buffers>
  size_t write_some(const Buffers& buffers, Fault& fault) {
    const auto from = FirstOf<asio::const_buffer>(buffers);
    return Counted(TEMP_FAILURE_RETRY(send(number(), from.data(), from.size(), MSG_NOSIGNAL)),
                   fault);
  }

  // Beast checks that the throwing forms exist, and never calls them here.
  template <class Buffers>
  size_t read_some(const Buffers& buffers);
  template <class Buffers>
  size_t write_some(const Buffers& buffers);

 private:
  template <class Buffer, class Buffers>
  static Buffer FirstOf(const Buffers& buffers) {
    const auto end = asio::buffer_sequence_end(buffers);
    for (auto at = asio::buffer_sequence_begin(buffers); at != end; ++at) {
      if (const Buffer buffer = *at; buffer.size() > 0) return buffer;
    }
    return {};
  }

  static size_t Counted(ssize_t count, Fault& fault) {
    fault.assign(count >= 0        ? 0
                 : errno == EAGAIN ? ETIMEDOUT
                                   : errno,
                 boost::system::system_category());
    return std::max<ssize_t>(count, 0);
  }

  Descriptor socket_;
  int read_milliseconds_ = -1;
};

Status EngineStatus(const Fault& fault) {
  if (!fault) return {};
  return Unavailable("the connection to Docker failed: {}", fault.message());
}

// A full disk is detected before the message is truncated, and anywhere in it: containerd appends
// a status, as in "no space left on device: unknown".
Error EngineRefusal(std::string_view message, ErrorCode code = ErrorCode::kInvalid) {
  for (const std::string_view cause : {"no space left on device", "disk quota exceeded"}) {
    if (message.find(cause) != std::string_view::npos)
      return OverLimit("Docker's storage is full: {}", cause);
  }
  return {code, "Docker says: " + Printable(Trim(message), kMaxEngineMessageBytes)};
}

// One request and its answer.
class Exchange final : public EngineStream {
 public:
  Exchange() {
    parser_.body_limit(UINT64_MAX);
    unparsed_.reserve(kEngineBlockBytes);
  }

  Status Send(const std::string& socket, const HttpRequest& request) {
    ARENA_TRY(socket_.Connect(socket));
    http::request_serializer<http::string_body> serializer(request);
    Fault fault;
    if (request.chunked()) {
      http::write_header(socket_, serializer, fault);
    } else {
      http::write(socket_, serializer, fault);
    }
    return EngineStatus(fault);
  }

  Status SendChunks(std::istream& source) {
    Fault fault;
    for (std::string block(kEngineBlockBytes, '\0'); source && !fault;) {
      const size_t count = source.read(block.data(), block.size()).gcount();
      if (count > 0) asio::write(socket_, http::make_chunk(asio::buffer(block, count)), fault);
    }
    if (source.bad()) return Unavailable("cannot read the image's archive");
    if (!fault) asio::write(socket_, http::make_chunk_last(), fault);
    // An engine that stops reading has sent its reason.
    return fault == asio::error::broken_pipe ? Status() : EngineStatus(fault);
  }

  Status AwaitAcceptance(Duration patience) {
    socket_.set_read_patience(patience);
    Fault fault;
    http::read_header(socket_, unparsed_, parser_, fault);
    ARENA_TRY(EngineStatus(fault));
    const unsigned status = parser_.get().result_int();
    if (status < 300) return {};
    const std::string reason = TextOf(ParseLeniently(ARENA_TRY(ReadAll(patience))), "message");
    return EngineRefusal(reason.empty() ? fmt::format("HTTP status {}", status) : reason,
                         status == 404 ? ErrorCode::kNotFound : ErrorCode::kInvalid);
  }

  std::string Header(const char* name) const { return parser_.get()[name]; }

  Result<std::string> ReadAll(Duration patience) {
    for (std::string all;;) {
      const std::string more = ARENA_TRY(Read(patience));
      if (more.empty()) return all;
      all += more;
    }
  }

  Result<std::string> Read(std::optional<Duration> patience) override {
    socket_.set_read_patience(patience);
    if (parser_.get().result() == http::status::switching_protocols) return ReadRaw();
    std::string& body = parser_.get().body();
    Fault fault;
    while (body.empty() && !parser_.is_done() && !fault) {
      http::read_some(socket_, unparsed_, parser_, fault);
    }
    ARENA_TRY(EngineStatus(fault));
    return std::exchange(body, {});
  }

  Status Write(std::string_view bytes) override {
    Fault fault;
    asio::write(socket_, asio::buffer(bytes.data(), bytes.size()), fault);
    return EngineStatus(fault);
  }

  void CloseInput() override { shutdown(socket_.number(), SHUT_WR); }
  void Abort() override { shutdown(socket_.number(), SHUT_RDWR); }

 private:
  Result<std::string> ReadRaw() {
    Fault fault;
    if (unparsed_.size() == 0) {
      unparsed_.commit(socket_.read_some(unparsed_.prepare(kEngineBlockBytes), fault));
    }
    if (fault != asio::error::eof) ARENA_TRY(EngineStatus(fault));
    std::string bytes = boost::beast::buffers_to_string(unparsed_.data());
    unparsed_.clear();
    return bytes;
  }

  TimedSocket socket_;
  boost::beast::flat_buffer unparsed_;
  http::response_parser<http::string_body> parser_;
};

HttpRequest RequestOf(std::string_view line, const std::string& version, std::string json = "") {
  const size_t space = line.find(' ');
  HttpRequest request;
  request.method_string(std::string(line.substr(0, space)));
  request.target(version + std::string(line.substr(space + 1)));
  request.set(http::field::host, "docker");
  if (!json.empty()) request.set(http::field::content_type, "application/json");
  request.body() = std::move(json);
  request.prepare_payload();
  return request;
}

Result<std::unique_ptr<Exchange>> Ask(const std::string& socket, const HttpRequest& request,
                                      Duration patience = kEnginePatience) {
  auto exchange = std::make_unique<Exchange>();
  ARENA_TRY(exchange->Send(socket, request));
  ARENA_TRY(exchange->AwaitAcceptance(patience));
  return exchange;
}

// Paths need not be UTF-8.
std::string Dumped(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

Result<Engine> Engine::Connect() {
  const std::string socket = ARENA_TRY(FindEngineSocket());
  const std::string api =
      ARENA_TRY(Ask(socket, RequestOf("GET /_ping", "")))->Header("Api-Version");
  if (api < kOldestApi) {
    return Unavailable("Docker's API version is {}, and {} (Engine 20.10) is the oldest that works",
                       Quote(api), kOldestApi);
  }
  return Engine(socket, fmt::format("/v{}", std::min<std::string_view>(api, kNewestApi)));
}

Result<nlohmann::json> Engine::Call(std::string_view request) const {
  return Call(request, nullptr);
}

Result<nlohmann::json> Engine::Call(std::string_view request, const nlohmann::json& body) const {
  const auto exchange =
      ARENA_TRY(Ask(socket_, RequestOf(request, version_, body.is_null() ? "" : Dumped(body))));
  return ParseLeniently(ARENA_TRY(exchange->ReadAll(kEnginePatience)));
}

Result<nlohmann::json> Engine::Upload(std::string_view request, std::istream& archive) const {
  HttpRequest head = RequestOf(request, version_);
  head.set(http::field::content_type, "application/x-tar");
  head.chunked(true);
  Exchange exchange;
  ARENA_TRY(exchange.Send(socket_, head));
  ARENA_TRY(exchange.SendChunks(archive));
  ARENA_TRY(exchange.AwaitAcceptance(kImagePatience));
  std::istringstream lines(ARENA_TRY(exchange.ReadAll(kImagePatience)));
  nlohmann::json reports = nlohmann::json::array();
  for (std::string line; std::getline(lines, line);) {
    reports.push_back(ParseLeniently(line));
    const std::string failure = TextOf(reports.back(), "errorDetail", "message");
    if (!failure.empty()) return EngineRefusal(failure);
    // The containerd image store reports this failure as ordinary progress.
    const std::string progress = TextOf(reports.back(), "stream");
    if (progress.starts_with("Error unpacking image")) return EngineRefusal(progress);
  }
  return reports;
}

Result<std::unique_ptr<EngineStream>> Engine::Follow(std::string_view request,
                                                     Duration patience) const {
  return ARENA_TRY(Ask(socket_, RequestOf(request, version_), patience));
}

Result<std::unique_ptr<EngineStream>> Engine::Attach(const std::string& container) const {
  HttpRequest request = RequestOf(
      fmt::format("POST /containers/{}/attach?stream=1&stdin=1&stdout=1&stderr=1", container),
      version_);
  request.set(http::field::connection, "Upgrade");
  request.set(http::field::upgrade, "tcp");
  return ARENA_TRY(Ask(socket_, request));
}

std::string UrlEscaped(std::string_view text) {
  std::string escaped;
  for (const unsigned char byte : text) {
    const bool plain = std::isalnum(byte) || std::string_view("-_./:").find(byte) != text.npos;
    escaped += plain ? std::string(1, byte) : fmt::format("%{:02X}", byte);
  }
  return escaped;
}

std::string EngineFilter(const std::string& key, const std::string& value) {
  nlohmann::json filters;
  filters[key].push_back(value);
  return "filters=" + UrlEscaped(Dumped(filters));
}

}  // namespace arena
