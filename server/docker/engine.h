// A client of the Docker Engine API, over the Unix socket that FindEngineSocket returns.
//
// An error is kUnavailable if the engine gave no answer, and kOverLimit if its disk is full. Any
// other refusal is kNotFound or kInvalid, which says nothing of whose fault that is.
#pragma once

#include <chrono>
#include <istream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "game/base/result.h"
#include "game/clock.h"

namespace arena {

inline constexpr Duration kEnginePatience = std::chrono::seconds(30);
// The engine is silent while it packs or unpacks a whole image.
inline constexpr Duration kImagePatience = std::chrono::minutes(10);

// The body of an answer, as it arrives. One thread may read while another uses the rest.
class EngineStream {
 public:
  virtual ~EngineStream() = default;

  // The next bytes, or none at the end. Without `patience`, it waits until Abort.
  virtual Result<std::string> Read(std::optional<Duration> patience) = 0;
  virtual void Abort() = 0;

  // These are for an attached container's input.
  virtual Status Write(std::string_view bytes) = 0;
  virtual void CloseInput() = 0;
};

// Each request, written as in "GET /info", has a connection of its own. Thread-safe.
class Engine {
 public:
  // Agrees on a version of the API.
  static Result<Engine> Connect();

  Result<nlohmann::json> Call(std::string_view request) const;
  Result<nlohmann::json> Call(std::string_view request, const nlohmann::json& body) const;
  // Sends a tar archive, and returns the list of the engine's reports on it.
  Result<nlohmann::json> Upload(std::string_view request, std::istream& archive) const;
  Result<std::unique_ptr<EngineStream>> Follow(std::string_view request,
                                               Duration patience = kEnginePatience) const;
  Result<std::unique_ptr<EngineStream>> Attach(const std::string& container) const;

 private:
  Engine(std::string socket, std::string version)
      : socket_(std::move(socket)), version_(std::move(version)) {}

  std::string socket_;
  std::string version_;  // The start of every path.
};

// Escapes text for a request's path or query.
std::string UrlEscaped(std::string_view text);
// The query parameter that selects the objects or events whose `key` is `value`.
std::string EngineFilter(const std::string& key, const std::string& value);

}  // namespace arena
