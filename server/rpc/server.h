#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/endpoint.h"
#include "game/base/result.h"
#include "game/clock.h"
#include "server/access/access_options.h"
#include "server/core/house.h"

namespace arena {

inline constexpr std::string_view kDefaultWebAddress = "127.0.0.1:7080";

struct ServerOptions {
  std::string listen{kDefaultAddress};  // `host:port` or `unix:path`. Port 0 takes a free one.
  std::string data = "arena-data";      // The folder for results and transcripts.
  std::optional<std::string> database;  // A PostgreSQL URL, to keep those there instead.
  // `host:port` or `off`. If absent, kDefaultWebAddress, provided that it is free.
  std::optional<std::string> web = "off";
  Duration drain{};                 // How long running matches get to finish when the server stops.
  std::vector<std::string> limits;  // Changes to the allowances, each `name=value`.
  std::optional<std::string> competition;  // The path of its file.
  AccessOptions access;
  House house;
};

// A running gRPC server. Destroying it drains it, interrupts the matches that are left, tells
// their seats, and waits for any house bot or solver that is still computing.
class Server {
 public:
  static Result<std::unique_ptr<Server>> Start(ServerOptions options);
  virtual ~Server() = default;

  // Where it listens, with the port that it got.
  virtual const std::string& address() const = 0;
};

}  // namespace arena
