"""How nodes know each other: each publishes a certificate and a secret in the database."""

import secrets
from datetime import UTC, datetime

from attrs import field, frozen
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from twisted.internet.ssl import Certificate, CertificateOptions, PrivateCertificate

SECRET_BYTES = 32


@frozen
class NodeInfo:
    """A node's row. The certificate proves the node to a caller, and the secret a caller to it."""

    id: int
    host: str
    port: int
    certificate: bytes = field(repr=False)
    secret: bytes = field(repr=False)

    def client_options(self) -> CertificateOptions:
        return CertificateOptions(trustRoot=Certificate.loadPEM(self.certificate))


class Identity:
    """New for each run, so a restarted node is not the holder of its old leases. The private key
    never leaves the process."""

    def __init__(self) -> None:
        self.id = 1 + secrets.randbits(52)
        self.name = f"boardsvc {self.id}"
        self.secret = secrets.token_bytes(SECRET_BYTES)
        key = ec.generate_private_key(ec.SECP256R1())
        subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, self.name)])
        builder = x509.CertificateBuilder(subject, subject, key.public_key(), self.id)
        # It ends with the node's row, not on a date, so the nodes' clocks do not matter.
        builder = builder.not_valid_before(datetime(1970, 1, 2, tzinfo=UTC))
        builder = builder.not_valid_after(datetime(9999, 1, 1, tzinfo=UTC))
        self._certificate = builder.sign(key, hashes.SHA256()).public_bytes(Encoding.PEM)
        self._key = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())

    def info(self, host: str, port: int) -> NodeInfo:
        return NodeInfo(self.id, host, port, self._certificate, self.secret)

    def server_options(self) -> CertificateOptions:
        options: CertificateOptions = PrivateCertificate.loadPEM(
            self._certificate + self._key
        ).options()
        return options
