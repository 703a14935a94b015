"""A certificate authority for tests, which signs through an intermediate as public ones do."""

import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from twisted.internet.endpoints import quoteStringArgument

PEM = serialization.Encoding.PEM


def _issue(name, issuer=None, *, authority):
    """A key and its certificate. `issuer` is another such pair."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    signer, signed_by = (issuer[0], issuer[1].subject) if issuer else (key, subject)
    hosts = [x509.DNSName("localhost"), x509.IPAddress(ip_address("127.0.0.1"))]
    signs = x509.KeyUsage(True, False, False, False, False, authority, authority, False, False)
    builder = (
        x509.CertificateBuilder(signed_by, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=30))
        .add_extension(x509.BasicConstraints(authority, None), critical=True)
        .add_extension(signs, critical=True)
        .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
        .add_extension(
            x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()), False
        )
    )
    return key, builder.sign(signer, hashes.SHA256())


class Certificates:
    """`root` is what a client trusts. `key` and `chain` are a server's, for localhost."""

    def __init__(self, folder):
        self.folder = Path(folder).absolute()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.root = self.folder / "root.crt"
        self.key, self.chain = self.folder / "privkey.pem", self.folder / "fullchain.pem"
        root = _issue("root", authority=True)
        self.root.write_bytes(root[1].public_bytes(PEM))
        self._intermediate = _issue("intermediate", root, authority=True)
        self.renew()

    def renew(self):
        """Write a new key and chain over the old. `current` is the new certificate, in DER."""
        key, certificate = _issue("localhost", self._intermediate, authority=False)
        plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        self.key.write_bytes(key.private_bytes(PEM, *plain))
        self.chain.write_bytes(
            certificate.public_bytes(PEM) + self._intermediate[1].public_bytes(PEM)
        )
        self.current = certificate.public_bytes(serialization.Encoding.DER)

    def endpoint(self, port=0):
        key, chain = (quoteStringArgument(str(each)) for each in (self.key, self.chain))
        return f"ssl:{port}:interface=127.0.0.1:privateKey={key}:certKey={chain}"

    def client_context(self, *alpn):
        context = ssl.create_default_context(cafile=self.root)
        if alpn:
            context.set_alpn_protocols(alpn)
        return context
