"""Downloads pinned packages with their registries' clients, and reads their files.

A pin is `apt:NAME=VERSION`, `npm:NAME@VERSION` or `pip:NAME==VERSION`.
"""

import gzip
import io
import re
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

DOWNLOAD_COMMANDS = {
    "apt": ["apt-get", "download", "-qq", "-o", "APT::Sandbox::User=root"],
    "npm": ["npm", "pack", "--silent", "--ignore-scripts"],
    "pip": [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"],
}


@dataclass(frozen=True)
class Package:
    registry: str
    name: str
    version: str
    requirement: str  # the pin without its registry

    @classmethod
    def parse(cls, pin: str) -> "Package":
        match = re.fullmatch(r"(apt|npm|pip):((.[^=@]*)(?:==?|@)(.+))", pin)
        if not match:
            raise ValueError(f"invalid package pin: {pin}")
        return cls(match[1], match[3], match[4], match[2])

    def find_archive(self, cache_directory: Path) -> Path | None:
        patterns = {
            "apt": f"{self.name}_{self.version.replace(':', '%3a')}_*.deb",
            "npm": f"{self.name.lstrip('@').replace('/', '-')}-{self.version}.tgz",
            "pip": f"{self.name.replace('-', '_')}-{self.version}-*.whl",
        }
        return next(cache_directory.glob(patterns[self.registry]), None)


def download_packages(packages: Iterable[Package], cache_directory: Path) -> None:
    """Download the `packages` that are not in `cache_directory`, with one command per registry."""
    cache_directory.mkdir(parents=True, exist_ok=True)
    missing = [package for package in set(packages) if not package.find_archive(cache_directory)]
    for registry, command in DOWNLOAD_COMMANDS.items():
        if requirements := sorted(package.requirement for package in missing if package.registry == registry):
            subprocess.run([*command, *requirements], cwd=cache_directory, check=True, stdout=subprocess.DEVNULL)


def read_files(package: Package, cache_directory: Path, accept: Callable[[str], bool]) -> Iterator[tuple[str, bytes]]:
    """Yield the path and the content of each file whose path satisfies `accept`. `.gz` files are decompressed."""
    archive = package.find_archive(cache_directory)
    if not archive:
        raise FileNotFoundError(f"{cache_directory} has no archive of {package.requirement}")
    read_archive = read_wheel if package.registry == "pip" else read_tar
    for path, content in read_archive(archive, accept):
        yield path, gzip.decompress(content) if path.endswith(".gz") else content


def read_wheel(archive: Path, accept: Callable[[str], bool]) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(archive) as wheel:
        yield from ((path, wheel.read(path)) for path in wheel.namelist() if accept(path))


def read_tar(archive: Path, accept: Callable[[str], bool]) -> Iterator[tuple[str, bytes]]:
    """Read a Debian or npm archive. Paths are relative to its single root directory."""
    is_debian = archive.suffix == ".deb"
    content = subprocess.check_output(["dpkg-deb", "--fsys-tarfile", archive]) if is_debian else archive.read_bytes()
    with tarfile.open(fileobj=io.BytesIO(content)) as tar:
        for member in tar:
            path = member.name.partition("/")[2]
            if member.isfile() and accept(path) and (file := tar.extractfile(member)):
                yield path, file.read()
