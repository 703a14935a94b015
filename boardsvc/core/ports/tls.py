"""TLS on a port, with a certificate that is read again whenever its files change."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from cryptography import x509
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from OpenSSL import SSL
from twisted.internet import endpoints, ssl
from twisted.internet.interfaces import (
    IOpenSSLServerConnectionCreator,
    IReactorTime,
    IStreamServerEndpoint,
)
from twisted.logger import Logger
from twisted.protocols.tls import TLSMemoryBIOProtocol
from twisted.python.filepath import FilePath
from zope.interface import implementer

from boardsvc.core.ports.token_bucket import TokenBucket

LOOK_EVERY = 1.0

_PART = re.compile(r"(?:\\.|[^\\:])+", re.DOTALL)

log = Logger()


@implementer(IOpenSSLServerConnectionCreator)
class Renewing:
    """Connections that are open keep the old certificate. So do new ones, if the new is faulty."""

    def __init__(
        self, load: Callable[[], Any], files: Callable[[], Iterable[Path]], clock: IReactorTime
    ) -> None:
        self._load = load
        self._files = files
        self._looks = TokenBucket(clock, 1, LOOK_EVERY)
        self._stamps = self._look()
        self._current = load()

    def serverConnectionForTLS(self, protocol: TLSMemoryBIOProtocol) -> SSL.Connection:
        if self._looks.take() and (stamps := self._look()) != self._stamps:
            self._stamps = stamps
            try:
                self._current = self._load()
            except Exception as error:  # OpenSSL's, cryptography's, or the system's
                log.warn("The old TLS certificate stays in use: {error}", error=error)
            else:
                log.info("The TLS certificate was read again.")
        connection: SSL.Connection = self._current.serverConnectionForTLS(protocol)
        return connection

    def _look(self) -> object:
        try:
            stats = [path.stat() for path in self._files()]
        except OSError as error:
            return str(error)
        return [(each.st_ino, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for each in stats]


def split_off_tls(reactor: Any, described: str) -> tuple[IStreamServerEndpoint, Renewing]:
    """An `ssl:` or `tls:` endpoint string, as a TCP endpoint and its certificate.

    Twisted's own endpoints never read a certificate twice. Its `ssl:` also drops the chain from a
    file such as Let's Encrypt's fullchain.pem, without which a phone trusts no server.
    """
    parts = [re.sub(r"\\(.)", r"\1", part) for part in _PART.findall(described)]
    positional = [part for part in parts[1:] if "=" not in part]
    named = dict(part.split("=", 1) for part in parts[1:] if "=" in part)
    if parts[0].lower() == "ssl":
        return _from_files(reactor, *positional, **named)
    parse: Callable[[], Any] = partial(endpoints.serverFromString, reactor, described)
    endpoint, folder = parse().endpoint, Path(named.get("path") or positional[0])
    pems = partial(folder.rglob, "*.pem")
    return endpoint, Renewing(lambda: parse().connectionCreator, pems, reactor)


def _from_files(
    reactor: Any,
    port: str,
    privateKey: str = "server.pem",
    certKey: str | None = None,
    sslmethod: str | None = None,
    interface: str = "",
    backlog: str = "50",
    extraCertChain: str | None = None,
    dhParameters: str | None = None,
) -> tuple[IStreamServerEndpoint, Renewing]:
    """It takes what Twisted's `ssl:` does."""
    key = Path(privateKey).absolute()  # as twistd may change folders
    chain = [Path(each).absolute() for each in (certKey or privateKey, extraCertChain) if each]
    options: dict[str, Any] = {"method": getattr(SSL, sslmethod)} if sslmethod else {}
    if dhParameters:
        options["dhParameters"] = ssl.DiffieHellmanParameters.fromFile(FilePath(dhParameters))
    kind = endpoints.TCP6ServerEndpoint if ":" in interface else endpoints.TCP4ServerEndpoint
    load = partial(_Certified, key, chain, options)
    return kind(reactor, int(port), int(backlog), interface), Renewing(
        load, lambda: [key, *chain], reactor
    )


class _Certified:
    def __init__(self, key: Path, chain: list[Path], options: dict[str, Any]) -> None:
        own, *others = [
            each
            for path in chain
            for each in _read(path, "certificate", x509.load_pem_x509_certificates)
        ]
        private = _read(
            key, "private key without a password", partial(load_pem_private_key, password=None)
        )
        if private.public_key() != own.public_key():
            raise ValueError(f"{key} is not the key of the certificate in {chain[0]}")
        context = self._context = ssl.CertificateOptions(**options).getContext()
        context.use_certificate(own)
        context.use_privatekey(private)
        for each in dict.fromkeys(others):
            context.add_extra_chain_cert(each)
        context.set_alpn_select_callback(_choose_protocol)

    def serverConnectionForTLS(self, protocol: TLSMemoryBIOProtocol) -> SSL.Connection:
        return SSL.Connection(self._context)


def _read(path: Path, what: str, parse: Callable[[bytes], Any]) -> Any:
    try:
        return parse(path.read_bytes())
    except (ValueError, TypeError):
        raise ValueError(f"{path} holds no {what}, in PEM") from None


def _choose_protocol(connection: SSL.Connection, offered: list[bytes]) -> Any:
    """Twisted fails the handshake of a client that offers none of ours. Here it goes on."""
    return b"http/1.1" if b"http/1.1" in offered else SSL.NO_OVERLAPPING_PROTOCOLS
