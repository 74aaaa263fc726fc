#pragma once

#include <memory>
#include <optional>

#include <grpcpp/security/server_credentials.h>

#include "server/access/certificate.h"

namespace arena {

// Plain text without an `identity`. Otherwise TLS, and new connections get a renewed certificate as
// soon as the identity's files hold it and its key. A self-signed certificate is never replaced,
// because invites pin it. The result must outlive the server that uses it.
std::shared_ptr<grpc::ServerCredentials> MakeServerCredentials(
    const std::optional<TlsIdentity>& identity);

}  // namespace arena
