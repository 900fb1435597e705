"""Usage: packages.py FILES VERSION OS ARCH FOLDER

Puts the program darn in FILES, with its README and licences, into a wheel and an npm package. The names of OS and ARCH are Go's.
Each holds the program itself as its command, so no interpreter stands between a hook and darn.
"""

import base64
import hashlib
import io
import json
import re
import sys
import tarfile
import zipfile
from pathlib import Path

SUMMARY = "Turns a failing command green with a small, proven patch"
HOME = "https://github.com/darn/darn"
LICENCES = ["LICENSE", "THIRD_PARTY_LICENSES"]

# On Linux the program is static, so it fits any C library.
PLATFORMS = {
    ("linux", "amd64"): ["manylinux_2_17_x86_64", "musllinux_1_1_x86_64"],
    ("linux", "arm64"): ["manylinux_2_17_aarch64", "musllinux_1_1_aarch64"],
    ("darwin", "amd64"): ["macosx_12_0_x86_64"],
    ("darwin", "arm64"): ["macosx_12_0_arm64"],
}


def python_version(version: str) -> str:
    """Returns a Go module's version as PEP 440 has it. What that has no form for becomes a development release."""
    match = re.fullmatch(r"(\d+\.\d+\.\d+)(?:-(a|b|rc)(?:lpha|eta)?\.?(\d+))?", version)
    if match:
        return "".join(match.groups(""))
    release, *rest = re.split(r"[-+]", version)
    return f"{release}.dev0+{'.'.join(rest)}"


def write_wheel(files: Path, version: str, platforms: list[str], folder: Path) -> None:
    name = f"darn_cli-{version}"
    info, program = f"{name}.dist-info", f"{name}.data/scripts/darn"
    metadata = f"Metadata-Version: 2.4\nName: darn-cli\nVersion: {version}\nSummary: {SUMMARY}\nProject-URL: Source, {HOME}\n"
    metadata += "".join(f"License-File: {licence}\n" for licence in LICENCES) + "Description-Content-Type: text/markdown\n\n"
    wheel = "Wheel-Version: 1.0\nGenerator: darn\nRoot-Is-Purelib: false\n" + "".join(f"Tag: py3-none-{p}\n" for p in platforms)
    entries = {
        program: (files / "darn").read_bytes(),
        **{f"{info}/licenses/{licence}": (files / licence).read_bytes() for licence in LICENCES},
        f"{info}/METADATA": metadata.encode() + (files / "README.md").read_bytes(),
        f"{info}/WHEEL": wheel.encode(),
    }
    record = ""
    for path, content in entries.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        record += f"{path},sha256={digest},{len(content)}\n"
    entries[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    with zipfile.ZipFile(folder / f"{name}-py3-none-{'.'.join(platforms)}.whl", "w") as archive:
        for path, content in entries.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (0o100755 if path == program else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def write_npm(files: Path, version: str, system: str, arch: str, folder: Path) -> None:
    manifest = {
        "name": "darn-cli",
        "version": version,
        "description": SUMMARY,
        "homepage": HOME,
        "license": "MIT",
        "bin": {"darn": "darn"},
        "os": [system],
        "cpu": [arch.replace("amd64", "x64")],
    }
    entries = {name: (files / name).read_bytes() for name in ["darn", "README.md", *LICENCES]}
    entries["package.json"] = json.dumps(manifest, indent=2).encode()
    with tarfile.open(folder / f"darn_{version}_{system}_{arch}.npm.tgz", "w:gz", compresslevel=6) as archive:
        for name, content in entries.items():
            entry = tarfile.TarInfo(f"package/{name}")
            entry.size, entry.mode = len(content), 0o755 if name == "darn" else 0o644
            archive.addfile(entry, io.BytesIO(content))


def main(files: str, version: str, system: str, arch: str, folder: str) -> None:
    write_wheel(Path(files), python_version(version), PLATFORMS[system, arch], Path(folder))
    write_npm(Path(files), version, system, arch, Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
