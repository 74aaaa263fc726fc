"""A certificate authority that exists only in a test's directory."""

import subprocess

NEW_CERTIFICATE = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256"


class CertificateAuthority:
    def __init__(self, directory):
        self.directory = directory
        self.certificate = directory / "ca.pem"
        self._create("ca", "-subj /CN=ca")

    def issue(self, name):
        """Returns the paths of a new certificate for 127.0.0.1, and of its key."""
        extensions = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
        self._create(name, f"-subj /CN={name} -CA ca.pem -CAkey ca.key {extensions}")
        return self.directory / f"{name}.pem", self.directory / f"{name}.key"

    def trust(self, monkeypatch):
        """Makes it the system's store, for this test and its child processes."""
        monkeypatch.delenv("GRPC_DEFAULT_SSL_ROOTS_FILE_PATH", raising=False)
        monkeypatch.setenv("SSL_CERT_FILE", str(self.certificate))

    def _create(self, name, flags):
        command = f"{NEW_CERTIFICATE} -out {name}.pem -keyout {name}.key {flags}"
        subprocess.run(command.split(), cwd=self.directory, check=True, capture_output=True)
