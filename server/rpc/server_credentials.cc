#include "server/rpc/server_credentials.h"

#include <mutex>
#include <type_traits>
#include <utility>

#include <grpc/grpc_security.h>
#if __has_include(<grpc/credentials.h>)
#include <grpc/credentials.h>
#endif
#include <spdlog/spdlog.h>

#include "game/base/text.h"
#include "game/clock.h"

namespace arena {
namespace {

constexpr std::chrono::seconds kCertificateCheckInterval{1};

// gRPC asks it for the certificate at start-up, and before each handshake.
class CertificateReloader {
 public:
  explicit CertificateReloader(TlsIdentity identity) : identity_(std::move(identity)) {}

  static grpc_ssl_certificate_config_reload_status FetchConfig(
      void* reloader, grpc_ssl_server_certificate_config** config) {
    auto& self = *static_cast<CertificateReloader*>(reloader);
    const std::lock_guard lock(self.mutex_);
    if (std::exchange(self.fetched_, true) && !self.ReloadIdentity())
      return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_UNCHANGED;
    const grpc_ssl_pem_key_cert_pair pair = {self.identity_.key.c_str(),
                                             self.identity_.chain.c_str()};
    // gRPC 1.51 requires roots for client certificates, although none is requested.
    *config = grpc_ssl_server_certificate_config_create(pair.cert_chain, &pair, 1);
    return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW;
  }

 private:
  // Returns whether identity_ changed. During a renewal the two files may briefly not match.
  bool ReloadIdentity() {
    const Instant now = std::chrono::steady_clock::now();
    if (identity_.self_signed || now < next_check_) return false;
    next_check_ = now + kCertificateCheckInterval;
    Result<TlsIdentity> read = ReadIdentity(identity_.chain_path, identity_.key_path);
    if (read.ok() && read->self_signed) {
      read = Invalid("{} is now self-signed, so no existing invite would trust it",
                     Quote(identity_.chain_path));
    }
    if (!read.ok()) {
      if (std::exchange(last_error_, read.error().message) != read.error().message)
        spdlog::warn("still serving the previous certificate: {}", last_error_);
      return false;
    }
    last_error_.clear();
    if (read->chain == identity_.chain) return false;
    identity_ = read.Take();
    spdlog::info("loaded the renewed certificate from {}", Quote(identity_.chain_path));
    return true;
  }

  std::mutex mutex_;
  TlsIdentity identity_;
  bool fetched_ = false;
  Instant next_check_;
  std::string last_error_;
};

// Owns credentials of gRPC's C API. The stable C++ API cannot reload a certificate.
template <class Base>
class CoreCredentials final : public Base {
 public:
  explicit CoreCredentials(grpc_server_credentials* credentials) : Base(credentials) {}
};

// In gRPC 1.51 the base class is abstract, and holds no credentials.
template <class Base>
  requires std::is_abstract_v<Base>
class CoreCredentials<Base> final : public Base {
 public:
  explicit CoreCredentials(grpc_server_credentials* credentials) : credentials_(credentials) {}
  ~CoreCredentials() override { grpc_server_credentials_release(credentials_); }

  void SetAuthMetadataProcessor(
      const std::shared_ptr<grpc::AuthMetadataProcessor>& processor) override {
    ARENA_CHECK(processor == nullptr);  // The gate authenticates calls.
  }

 private:
  int AddPortToServer(const std::string& address, grpc_server* server) override {
    return grpc_server_add_http2_port(server, address.c_str(), credentials_);
  }

  grpc_server_credentials* credentials_;
};

struct ReloadingCredentials {
  explicit ReloadingCredentials(TlsIdentity identity) : reloader(std::move(identity)) {}

  CertificateReloader reloader;
  CoreCredentials<grpc::ServerCredentials> credentials{
      grpc_ssl_server_credentials_create_with_options(
          grpc_ssl_server_credentials_create_options_using_config_fetcher(
              GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE, &CertificateReloader::FetchConfig,
              &reloader))};
};

}  // namespace

std::shared_ptr<grpc::ServerCredentials> MakeServerCredentials(
    const std::optional<TlsIdentity>& identity) {
  if (!identity) return grpc::InsecureServerCredentials();
  const auto owner = std::make_shared<ReloadingCredentials>(*identity);
  return {owner, &owner->credentials};
}

}  // namespace arena
