"""Making curl and Mono trust the tests' own certificate authority."""

import shutil
import subprocess


def trusting(certificates):
    """What to add to a program's environment."""
    monos = certificates.folder / ".mono/new-certs/Trust"
    monos.mkdir(parents=True, exist_ok=True)
    command = ["openssl", "x509", "-noout", "-hash", "-in", certificates.root]
    name = subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()
    shutil.copy(certificates.root, monos / f"{name}.0")
    return {"CURL_CA_BUNDLE": str(certificates.root), "XDG_CONFIG_HOME": str(certificates.folder)}
