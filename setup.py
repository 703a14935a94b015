"""The one setting that setup.cfg cannot give: examples/ goes into the wheel as boardsvc/kits."""

from setuptools import find_namespace_packages, setup

# twisted/plugins has no __init__.py, so only a namespace search ships it.
found = find_namespace_packages(include=["boardsvc", "boardsvc.*", "twisted.plugins"])
setup(packages=[*found, "boardsvc.kits"], package_dir={"boardsvc.kits": "examples"})
