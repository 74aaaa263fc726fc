"""How to reach a server."""

import contextlib
import functools
import ipaddress
import json
import os
import ssl
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

import grpc

from ._program import private_server
from .errors import ArenaError

InvitePath = str | PathLike[str]


PROXY_SIZE_HINT = (
    "if a proxy limits the size of requests, the host must remove that limit "
    "(in nginx, client_max_body_size 0)"
)
# What gRPC reports when its peer answers plain HTTP/2 with TLS, or closes the connection.
_TLS_MISMATCH_MESSAGES = (
    "Socket closed",
    "Connection reset",
    "Failed parsing HTTP/2",
    "http1.x server",
)


def _is_local(address: str) -> bool:
    if address.startswith(("unix:", "unix-abstract:")):
        return True
    host = address.rsplit(":", 1)[0].strip("[]")
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@functools.cache
def _load_system_roots(paths: ssl.DefaultVerifyPaths) -> bytes:
    """The authorities that `ssl` trusts, in PEM. By default grpcio trusts only its own bundle."""
    context = ssl.create_default_context()
    # OpenSSL reads a hashed directory on demand, so get_ca_certs() would omit its certificates.
    for file in Path(paths.capath).glob("????????.[0-9]") if paths.capath else ():
        with contextlib.suppress(OSError):
            context.load_verify_locations(file)
    return "".join(map(ssl.DER_cert_to_PEM_cert, context.get_ca_certs(binary_form=True))).encode()


@dataclass(frozen=True)
class Endpoint:
    address: str
    token: str = field(default="", repr=False)
    tls: bool = False
    certificate: str = ""
    authority: str = ""

    @staticmethod
    def choose(server: str | None, invite: InvitePath | None) -> "Endpoint":
        if not isinstance(server, str | None):
            raise TypeError(f"server must be an address such as 'localhost:7070', not {server!r}")
        if invite is None:
            return Endpoint(server or private_server())
        content = Path(invite).read_bytes()
        try:
            fields = json.loads(content)
            endpoint = Endpoint(
                address=server or fields["address"],
                token=fields["token"],
                tls=not fields.get("plaintext"),
                certificate=fields.get("certificate", ""),
                authority=fields.get("authority", ""),
            )
            header = endpoint.address + endpoint.authority + endpoint.token
            if header.isprintable() and (endpoint.token + endpoint.certificate).isascii():
                return endpoint
        except (ValueError, KeyError, TypeError, AttributeError):
            pass
        raise ArenaError(f"{invite} is not an invite; ask the host for a fresh copy")

    def metadata(self) -> tuple[tuple[str, str], ...]:
        return (("authorization", f"Bearer {self.token}"),) if self.token else ()

    def explain_status(self, code: grpc.StatusCode, details: str, reached: bool = False) -> str:
        """Adds the probable cause of a transport error. `reached` means that a message has come."""
        # nginx sends HTTP status 413 and then resets the stream, and gRPC reports either.
        if not reached and ("status: 413" in details or "RST_STREAM with error code 0" in details):
            return f"{details}; {PROXY_SIZE_HINT}"
        closed = any(message in details for message in _TLS_MISMATCH_MESSAGES)
        if code == grpc.StatusCode.UNAVAILABLE and closed and not (reached or self.tls):
            return (
                f"{details}; it closed a connection without TLS, so it probably requires TLS: "
                "pass invite=, with an invite from its host"
            )
        return details

    def open(self) -> grpc.Channel:
        options: list[tuple[str, int | str]] = [
            ("grpc.max_receive_message_length", -1),
            # A connection of its own, which does not wait out an earlier one's backoff.
            ("grpc.use_local_subchannel_pool", 1),
            # A seat comes back by itself, so gRPC need not keep each message for a retry.
            ("grpc.enable_retries", 0),
            ("grpc.enable_channelz", 0),
            ("grpc.keepalive_time_ms", 15_000),
            ("grpc.http2.max_pings_without_data", 0),
            ("grpc.enable_http_proxy", int(not _is_local(self.address))),
        ]
        if not self.tls:
            return grpc.insecure_channel(self.address, options)
        if self.authority:
            options.append(("grpc.ssl_target_name_override", self.authority))
        roots = self.certificate.encode()
        if not roots and "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH" not in os.environ:
            roots = _load_system_roots(ssl.get_default_verify_paths())
        credentials = grpc.ssl_channel_credentials(roots or None)
        return grpc.secure_channel(self.address, credentials, options)
