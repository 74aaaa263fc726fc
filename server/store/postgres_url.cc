#include "server/store/postgres_url.h"

#include <array>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <memory>
#include <utility>

#include <libpq-fe.h>

namespace arena {
namespace {

// The client detects a broken network within about 15 s.
constexpr std::string_view kClientSettings =
    "application_name=arena&client_encoding=UTF8&connect_timeout=5&keepalives_idle=5"
    "&keepalives_interval=2&keepalives_count=5&tcp_user_timeout=15000";

// The bundles of Debian, Fedora, openSUSE and Alpine.
constexpr std::array kSystemCertificateFiles = {"/etc/ssl/certs/ca-certificates.crt",
                                                "/etc/pki/tls/certs/ca-bundle.crt",
                                                "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"};

using ConnectionOptions = std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)>;

// The URL's parameters, over those of the environment.
std::map<std::string, std::string> GetEffectiveParameters(const PQconninfoOption* url_options) {
  const ConnectionOptions defaults(PQconndefaults(), PQconninfoFree);
  std::map<std::string, std::string> parameters;
  for (const PQconninfoOption* option : {&std::as_const(*defaults), url_options}) {
    for (; option->keyword != nullptr; ++option) {
      if (option->val != nullptr) parameters[option->keyword] = option->val;
    }
  }
  return parameters;
}

// By default libpq trusts only ~/.postgresql/root.crt. Returns the system's certificate bundle if
// sslmode is verify-full and no other is configured, and otherwise an empty string. Without the
// host name check of verify-full, public authorities would prove nothing.
std::string FindDefaultRootCertificate(std::map<std::string, std::string> parameters) {
  const char* home = std::getenv("HOME");
  std::error_code ignored;
  if (parameters["sslmode"] != "verify-full" || !parameters["sslrootcert"].empty() ||
      !parameters["service"].empty() ||
      (home != nullptr && exists(std::filesystem::path(home) / ".postgresql/root.crt", ignored))) {
    return "";
  }
  if (const char* file = std::getenv("SSL_CERT_FILE"); file != nullptr && *file != '\0')
    return file;
  for (const char* file : kSystemCertificateFiles) {
    if (std::filesystem::exists(file, ignored)) return file;
  }
  return "";
}

}  // namespace

Result<std::string> CompletePostgresUrl(const std::string& url) {
  // The URL's own parameters come after the defaults, and so override them.
  const size_t query = std::min(url.find('?'), url.size());
  std::string completed = fmt::format("{}?{}", url.substr(0, query), kClientSettings);
  if (query + 1 < url.size()) completed += "&" + url.substr(query + 1);
  const ConnectionOptions options(PQconninfoParse(completed.c_str(), nullptr), PQconninfoFree);
  if (!options || url.find(' ') != std::string::npos ||
      !(url.starts_with("postgresql://") || url.starts_with("postgres://"))) {
    return Invalid(
        "a database's URL is postgresql://USER@HOST:PORT/NAME, with odd characters written as %20");
  }
  const std::string root = FindDefaultRootCertificate(GetEffectiveParameters(options.get()));
  if (!root.empty()) completed += completed.ends_with('&') ? "sslrootcert=" : "&sslrootcert=";
  for (const unsigned char byte : root) completed += fmt::format("%{:02X}", byte);
  return completed;
}

}  // namespace arena
