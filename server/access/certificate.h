#pragma once

#include <filesystem>
#include <string>

#include "game/base/result.h"

namespace arena {

// The name in a certificate that the server made itself. Invites pin that certificate, so the name
// need not be the host's, and the server may move.
inline constexpr const char* kOwnAuthority = "bandit-arena.invalid";

// `key` and `chain` are in PEM.
struct TlsIdentity {
  std::string key;
  std::string chain;
  bool self_signed = false;
  std::string key_path;  // The files that they were read from.
  std::string chain_path;
};

// The identity kept in `folder`, which is made on first use.
Result<TlsIdentity> OwnIdentity(const std::filesystem::path& folder);

// Refuses files that are not a certificate and its unencrypted key.
Result<TlsIdentity> ReadIdentity(const std::string& certificate_path, const std::string& key_path);

}  // namespace arena
