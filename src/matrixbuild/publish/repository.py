"""Tags, manifests and small blobs of one repository. Whatever is read is checked against its digest."""

import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Annotated

import msgspec
import oras.container
import requests

from matrixbuild.documents import MAX_JSON_BYTES, from_json
from matrixbuild.errors import RegistryError, UsageError
from matrixbuild.model.text import Digest
from matrixbuild.publish.address import Address
from matrixbuild.publish.tags import TAG
from matrixbuild.publish.transport import Client, MissingError, quote

OCI_MANIFEST = "application/vnd.oci.image.manifest.v1+json"
MANIFEST_TYPES = (
    OCI_MANIFEST,
    "application/vnd.oci.image.index.v1+json",
    "application/vnd.docker.distribution.manifest.v2+json",
    "application/vnd.docker.distribution.manifest.list.v2+json",
)
MAX_TAGS = 100_000
MAX_PAGES = 1000


class InvalidError(RegistryError):
    """Something in the registry is not what it should be."""


class Descriptor(msgspec.Struct, frozen=True, kw_only=True, rename="camel", omit_defaults=True):
    media_type: str
    digest: Digest
    size: Annotated[int, msgspec.Meta(ge=0)]
    annotations: dict[str, str] = {}


class Manifest(msgspec.Struct, frozen=True, kw_only=True, rename="camel"):
    schema_version: int = 2
    media_type: str = OCI_MANIFEST
    artifact_type: str | None = None
    config: Descriptor
    layers: tuple[Descriptor, ...]
    subject: Descriptor | None = None


@dataclass(frozen=True, kw_only=True)
class Page:
    tags: list[str] | None = None


def digest_of(data: bytes) -> str:
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def parse[T](data: bytes, kind: type[T], origin: str) -> T:
    try:
        return from_json(data, kind, origin)
    except UsageError as error:
        raise InvalidError(f"{quote(error.cause)}.") from error


@dataclass(frozen=True, kw_only=True)
class Stored:
    """A manifest, byte for byte: its digest depends on every one."""

    media_type: str
    data: bytes

    @property
    def digest(self) -> str:
        return digest_of(self.data)

    @property
    def descriptor(self) -> Descriptor:
        return Descriptor(media_type=self.media_type, digest=self.digest, size=len(self.data))

    def parsed(self) -> Manifest:
        return parse(self.data, Manifest, self.digest)


class Repository:
    def __init__(self, address: Address, client: Client) -> None:
        self.address = address
        self.login = client.login
        self._client = client
        self._place = oras.container.Container(address.path)
        self._place.registry = address.api_host
        self._place.namespace, _, self._place.repository = address.path.rpartition("/")

    def _url(self, path: str) -> str:
        return f"{self._client.prefix}://{path}"

    def tags(self) -> list[str]:
        tags: list[str] = []
        pages = 0

        def take(response: requests.Response) -> bool:
            nonlocal pages
            pages += 1
            tags.extend(parse(response.content, Page, f"The tag list of {self.address}").tags or ())
            if len(tags) > MAX_TAGS or pages > MAX_PAGES:
                raise RegistryError(
                    f"{self.address} lists more than the limit of {MAX_TAGS:,} tags or {MAX_PAGES:,} pages.",
                    "Delete old tags, or publish to another repository.",
                )
            return True

        with suppress(MissingError):
            self._client.each_page(self._url(self._place.tags_url()), take)
        return [tag for tag in tags if TAG.fullmatch(tag)]

    def manifest(self, reference: str) -> Stored | None:
        """By tag or digest."""
        url = self._url(self._place.manifest_url(reference))
        try:
            response = self._client.do_request(url, headers={"Accept": ", ".join(MANIFEST_TYPES)})
        except MissingError:
            return None
        if reference.startswith("sha256:"):
            self._check(response.content, reference)
        return Stored(media_type=response.headers.get("Content-Type", ""), data=response.content)

    def set_tag(self, tag: str, manifest: Stored) -> None:
        url = self._url(self._place.manifest_url(tag))
        self._client.do_request(url, "PUT", {"Content-Type": manifest.media_type}, data=manifest.data)

    def blob(self, descriptor: Descriptor) -> bytes:
        if descriptor.size > MAX_JSON_BYTES:
            raise InvalidError(
                f"{self.address}@{descriptor.digest} is larger than the limit of {MAX_JSON_BYTES >> 20} MiB."
            )
        data: bytes = self._client.get_blob(self._place, descriptor.digest).content
        self._check(data, descriptor.digest)
        if len(data) != descriptor.size:
            raise InvalidError(f"{self.address}@{descriptor.digest} has another size than its manifest says.")
        return data

    def add_blob(self, data: bytes, media_type: str, annotations: dict[str, str]) -> Descriptor:
        """Upload it, unless it is there."""
        blob = Descriptor(
            media_type=media_type, digest=digest_of(data), size=len(data), annotations=annotations
        )
        with tempfile.NamedTemporaryFile() as file:
            file.write(data)
            file.flush()
            try:
                self._client.upload_blob(file.name, self._place, msgspec.to_builtins(blob))
            except ValueError as error:
                raise RegistryError(f"{self.address} gave no address to upload to.") from error
        return blob

    def _check(self, data: bytes, digest: str) -> None:
        if digest_of(data) != digest:
            raise InvalidError(
                f"{self.address} served other bytes than {digest}.", "Do not trust this registry."
            )


@contextmanager
def connect(registry: str, *, push: bool = False) -> Iterator[Repository]:
    address = Address.parse(registry)
    client = Client(address, push=push)
    with client.session:
        yield Repository(address, client)
