#pragma once

#include <string>
#include <string_view>

#include "game/base/result.h"

namespace arena {

inline constexpr std::string_view kDefaultAddress = "127.0.0.1:7070";

// How to reach a server. A local one needs only its address; for any other, read an invite.
struct Endpoint {
  // Reads the content of an invite file.
  static Result<Endpoint> FromInvite(std::string_view json);
  std::string ToInvite() const;

  std::string address{kDefaultAddress};  // `host:port` or `unix:path`.
  std::string team;
  std::string token;
  bool tls = false;
  std::string certificate;  // To trust, in PEM. If empty, the system's authorities are.
  std::string authority;    // The name in that certificate, if it is not the address's host.
};

bool IsUnixAddress(std::string_view address);

// Whether `address` is on loopback or a Unix socket, and so out of the network's reach.
bool IsLocalAddress(std::string_view address);

}  // namespace arena
