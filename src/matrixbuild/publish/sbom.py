"""An SPDX 2.3 bill of materials, made from the lock. It names no host, and equal records give equal bytes."""

import datetime
import uuid
from urllib.parse import quote

from matrixbuild.documents import to_json
from matrixbuild.model.cell import Cell
from matrixbuild.model.lock import ImageBase, Input, Lock, fingerprint
from matrixbuild.model.record import Record

IMAGE = "SPDXRef-image"
SHIPPED_STAGES = {
    "runtime": {"bootstrap", "system", "image", "project"},
    "devel": {"bootstrap", "system", "compiler", "cuda", "image", "project"},
}
Package = dict[str, object]


def make_sbom(lock: Lock, record: Record) -> bytes:
    groups: dict[Input, list[str]] = {}
    for group, items in sorted(lock.inputs.items()):
        for item in items:
            groups.setdefault(item, []).append(group)

    parts = [
        (_input(f"SPDXRef-input-{number}", item, names, lock.cell), _relation(names, lock.cell))
        for number, (item, names) in enumerate(groups.items(), 1)
    ]
    if lock.base:
        parts.append((_base(lock.base, lock.cell), "ANCESTOR_OF"))
    if record.wheel:
        wheel = _package("SPDXRef-torch", "torch", lock.cell.version, record.wheel)
        parts.append((wheel | {"comment": "Compiled from the locked source."}, "CONTAINED_BY"))
    image = _package(IMAGE, lock.cell.name, lock.sha256) | {"primaryPackagePurpose": "CONTAINER"}
    return to_json(
        {
            "spdxVersion": "SPDX-2.3",
            "dataLicense": "CC0-1.0",
            "SPDXID": "SPDXRef-DOCUMENT",
            "name": lock.cell.name,
            "documentNamespace": uuid.uuid5(uuid.NAMESPACE_OID, fingerprint(record)).urn,
            "creationInfo": {
                "created": f"{record.date.astimezone(datetime.UTC):%Y-%m-%dT%H:%M:%SZ}",
                "creators": ["Tool: matrixbuild"],
            },
            "packages": [image, *(package for package, _ in parts)],
            "relationships": [
                _relationship("SPDXRef-DOCUMENT", "DESCRIBES", IMAGE),
                *(_relationship(package["SPDXID"], kind, IMAGE) for package, kind in parts),
            ],
        }
    )


def _relation(groups: list[str], cell: Cell) -> str:
    """The lock also holds what only the build needs. A group is named `<kind>-<stage>[-<part>]`."""
    stages = {group.split("-")[:2][-1] for group in groups}
    return "CONTAINED_BY" if stages & SHIPPED_STAGES[cell.flavor] else "BUILD_DEPENDENCY_OF"


def _relationship(subject: object, kind: str, other: str) -> dict[str, object]:
    return {"spdxElementId": subject, "relationshipType": kind, "relatedSpdxElement": other}


def _package(identifier: str, name: str, version: str, sha256: str = "", purl: str = "") -> Package:
    package: Package = {
        "SPDXID": identifier,
        "name": name,
        "versionInfo": version,
        "downloadLocation": "NOASSERTION",
        "filesAnalyzed": False,
    }
    if sha256:
        package["checksums"] = [{"algorithm": "SHA256", "checksumValue": sha256}]
    if purl:
        package["externalRefs"] = [
            {"referenceCategory": "PACKAGE-MANAGER", "referenceType": "purl", "referenceLocator": purl}
        ]
    return package


def _input(identifier: str, item: Input, groups: list[str], cell: Cell) -> Package:
    return _package(identifier, item.name, item.version, item.sha256, _purl(item, cell)) | {
        "packageFileName": item.filename,
        "comment": f"From {item.source}, locked as {', '.join(groups)}.",
    }


def _base(base: ImageBase, cell: Cell) -> Package:
    return _package("SPDXRef-base", base.repository, cell.os_release, base.digest.removeprefix("sha256:")) | {
        "primaryPackagePurpose": "CONTAINER",
        "comment": "The base image, whose own packages are not listed.",
    }


def _purl(item: Input, cell: Cell) -> str:
    """The package URL that vulnerability scanners match."""
    name, version = quote(item.name.lower(), safe=""), quote(item.version, safe=":")
    if item.filename.endswith(".deb"):
        return f"pkg:deb/{cell.distribution}/{name}@{version}?distro={cell.distribution}-{cell.os_release}"
    if item.filename.endswith(".whl"):
        return f"pkg:pypi/{name.replace('_', '-')}@{version}"
    if item.source == "conda-forge":
        return f"pkg:conda/{name}@{version}?channel=conda-forge"
    return f"pkg:generic/{name}@{version}"
