#include "server/web/http_server.h"

#include <array>
#include <atomic>
#include <charconv>
#include <ctime>
#include <tuple>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <fmt/chrono.h>
#include <spdlog/spdlog.h>

#include "game/base/text.h"
#include "server/limits.h"

namespace arena {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Tcp = asio::ip::tcp;
using Failure = boost::system::error_code;

constexpr size_t kHandlerThreads = 4;
constexpr std::chrono::milliseconds kAcceptPause{100};
constexpr const char* kContentPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

// Accepts the absolute form too, as RFC 9112 section 3.2.2 requires, and ignores its authority.
HttpRequest ParseRequestTarget(std::string_view target) {
  const size_t mark = target.find('?');
  std::string_view path = target.substr(0, mark);
  if (boost::istarts_with(path, "http://") || boost::istarts_with(path, "https://")) {
    const size_t slash = path.find('/', path.find("//") + 2);
    path = slash == std::string_view::npos ? "/" : path.substr(slash);
  }
  return {.path = std::string(path),
          .query = std::string(mark == std::string_view::npos ? "" : target.substr(mark + 1))};
}

// What all connections share.
struct Shared {
  HttpServer::Handler handler;
  std::atomic<size_t> connections = 0;
};

// One request and its answer. All but Handle runs on the network thread.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(Tcp::socket socket, Shared& shared, asio::thread_pool& handlers)
      : socket_(std::move(socket)),
        timer_(socket_.get_executor()),
        shared_(shared),
        handlers_(handlers) {
    ++shared_.connections;
    parser_.header_limit(kMaxHttpHeaderBytes);
  }
  ~Exchange() { --shared_.connections; }

  void Read() {
    HangUpIn(kHttpRequestTime);
    http::async_read_header(socket_, buffer_, parser_,
                            [self = shared_from_this()](Failure failure, size_t bytes) {
                              self->Route(failure, bytes);
                            });
  }

 private:
  void HangUpIn(std::chrono::seconds time) {
    timer_.expires_after(time);
    timer_.async_wait([weak = weak_from_this()](Failure cancelled) {
      if (const auto self = weak.lock(); self && !cancelled) {
        std::ignore = self->socket_.close(cancelled);
      }
    });
  }

  void Route(Failure failure, size_t header_bytes) {
    // Beast holds the first line and the fields to the limit apart.
    if (failure == http::error::header_limit || header_bytes > kMaxHttpHeaderBytes) {
      return Write({.status = 431, .body = "The request's header is too long.\n"});
    }
    if (failure) return Write({.status = 400, .body = "That is not an HTTP request.\n"});
    if (const http::verb verb = parser_.get().method();
        verb != http::verb::get && verb != http::verb::head) {
      response_.set(http::field::allow, "GET, HEAD");
      return Write({.status = 405, .body = "Only GET and HEAD are served.\n"});
    }
    HangUpIn(kHttpResponseTime);
    asio::post(handlers_, [self = shared_from_this(), network = socket_.get_executor()]() mutable {
      HttpResponse answer = self->Handle();
      asio::post(network, [self = std::move(self), answer = std::move(answer)]() mutable {
        self->Write(std::move(answer));
      });
    });
  }

  HttpResponse Handle() const {
    const std::string target(parser_.get().target());
    try {
      return shared_.handler(ParseRequestTarget(target));
    } catch (const std::exception& exception) {
      spdlog::error("the page {} failed: {}", Quote(target), Quote(exception.what()));
      return {.status = 500, .body = "The server could not make this page.\n"};
    }
  }

  void Write(HttpResponse answer) {
    response_.result(answer.status);
    response_.set(http::field::date,
                  fmt::format("{:%a, %d %b %Y %H:%M:%S} GMT", fmt::gmtime(std::time(nullptr))));
    response_.set(http::field::content_type, answer.type);
    response_.set("X-Content-Type-Options", "nosniff");
    response_.set("Content-Security-Policy", kContentPolicy);
    response_.set(http::field::cache_control, "no-cache");
    response_.keep_alive(false);
    response_.content_length(answer.body.size());
    if (parser_.get().method() != http::verb::head) response_.body() = std::move(answer.body);
    http::async_write(socket_, response_, [self = shared_from_this()](Failure failure, size_t) {
      std::ignore = self->socket_.shutdown(Tcp::socket::shutdown_send, failure);
      self->Linger();
    });
  }

  // Closing with input unread would reset the connection, and could lose the answer.
  void Linger() {
    socket_.async_read_some(asio::buffer(discarded_),
                            [self = shared_from_this()](Failure failure, size_t) {
                              if (!failure) self->Linger();
                            });
  }

  Tcp::socket socket_;
  asio::steady_timer timer_;
  Shared& shared_;
  asio::thread_pool& handlers_;
  boost::beast::flat_buffer buffer_;
  http::request_parser<http::empty_body> parser_;
  http::response<http::string_body> response_;
  std::array<char, 1024> discarded_{};
};

class BeastServer final : public HttpServer {
 public:
  explicit BeastServer(Handler handler) : shared_{.handler = std::move(handler)} {}
  ~BeastServer() override {
    network_.stop();
    network_.join();
    handlers_.stop();
    handlers_.join();
  }

  // Throws if it cannot.
  void Listen(const std::string& host, uint16_t port) {
    const auto found = Tcp::resolver(network_).resolve(host, std::to_string(port));
    acceptor_ = Tcp::acceptor(network_, found.begin()->endpoint());
    port_ = acceptor_.local_endpoint().port();
    host_ = host;
    asio::post(network_, [this] { Accept(); });
  }

  std::string address() const override {
    return host_.find(':') == std::string::npos ? fmt::format("{}:{}", host_, port_)
                                                : fmt::format("[{}]:{}", host_, port_);
  }

 private:
  void Accept() {
    acceptor_.async_accept([this](Failure failure, Tcp::socket socket) {
      if (failure) {  // Out of descriptors, most likely: trying again at once would spin.
        pause_.expires_after(kAcceptPause);
        return pause_.async_wait([this](Failure) { Accept(); });
      }
      if (shared_.connections < kMaxHttpConnections) {
        std::make_shared<Exchange>(std::move(socket), shared_, handlers_)->Read();
      }
      Accept();
    });
  }

  // The pools' unrun tasks hold exchanges, which need what is shared and the network.
  Shared shared_;
  asio::thread_pool network_{1};
  asio::thread_pool handlers_{kHandlerThreads};
  Tcp::acceptor acceptor_{network_};
  asio::steady_timer pause_{network_};
  std::string host_;
  uint16_t port_ = 0;
};

}  // namespace

Result<std::unique_ptr<HttpServer>> HttpServer::Start(const std::string& address, Handler handler) {
  const size_t colon = address.rfind(':');
  const char* const end = address.data() + address.size();
  uint16_t port = 0;
  const auto parsed = std::from_chars(address.data() + (colon + 1), end, port);
  if (colon == std::string::npos || colon == 0 || parsed.ec != std::errc() || parsed.ptr != end) {
    return Invalid("the web address {} is not host:port", Quote(address));
  }
  std::string host = address.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  auto server = std::make_unique<BeastServer>(std::move(handler));
  try {
    server->Listen(host, port);
  } catch (const boost::system::system_error& error) {
    return Unavailable("cannot serve the web on {}: {}", Quote(address), error.code().message());
  }
  return server;
}

}  // namespace arena
