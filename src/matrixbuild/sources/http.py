"""Downloads into the store. They resume, retry with back-off, and are checked against their hash."""

import hashlib
import socket
import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import requests
import tenacity
import urllib3
from requests.adapters import HTTPAdapter

from matrixbuild.errors import InputError, UnreachableError
from matrixbuild.sources.clients import client_of
from matrixbuild.store import file_sha256
from matrixbuild.workspace import Workspace

TIMEOUT = (15, 120)
ATTEMPTS = 4
MAX_PAGE_BYTES = 64 << 20
TRY_LATER = "Try again later, set a mirror for that source, or leave it out of --sources."


class StatusError(InputError):
    """The source answered with an error."""


class NotFoundError(StatusError):
    """The source answered, and does not have the file."""


class MismatchError(InputError):
    """The bytes that arrived are not the ones that were promised."""


class _CutError(InputError):
    """The connection broke after the answer had begun."""


@cache
def _session() -> requests.Session:
    session = requests.Session()
    # The system's CA bundle, as apt and git use. REQUESTS_CA_BUNDLE still overrides it.
    session.verify = ssl.get_default_verify_paths().cafile or True
    retry = urllib3.Retry(
        total=ATTEMPTS,
        connect=1,
        backoff_factor=0.5,
        status_forcelist=(408, 429, 500, 502, 503, 504),
        raise_on_status=False,
        retry_after_max=300,
    )
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=retry, pool_maxsize=16))
    return session


def _refusal(error: BaseException | None) -> str | None:
    """Why a host is definitely out of reach. A time-out says nothing of the kind."""
    while error:
        if isinstance(error, requests.exceptions.ProxyError):
            return None
        if isinstance(error, socket.gaierror):
            return "no such host"
        if isinstance(error, ConnectionRefusedError):
            return "connection refused"
        error = error.__cause__ or error.__context__
    return None


@contextmanager
def _get(work: Workspace, source: str, url: str, start: int = 0) -> Iterator[requests.Response]:
    if work.settings.offline:
        raise InputError(f"{url} is not in the store, and --offline forbids downloading it.")
    # A server must not compress on the way: sizes, hashes and ranges are those of the file.
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    client = client_of(source)
    proxies = {"http": client.http_proxy, "https": client.https_proxy}
    direct = requests.utils.should_bypass_proxies(url, None)
    try:
        response = _session().get(
            url,
            headers=headers,
            stream=True,
            timeout=TIMEOUT,
            proxies={scheme: proxy for scheme, proxy in proxies.items() if proxy and not direct},
            verify=client.ca_bundle,
        )
    except requests.RequestException as error:
        if reason := _refusal(error):
            raise UnreachableError(source, f"{reason} ({urlsplit(url).hostname})") from error
        raise InputError(f"No answer from {source} for {url}: {error}.", TRY_LATER) from error
    with response:
        status = response.status_code
        if status >= 400:
            # S3, which serves PyTorch's index, answers 403 for a missing file.
            kind = NotFoundError if status in (403, 404, 410) else StatusError
            raise kind(f"The source {source} answered {status} {response.reason} for {url}.", TRY_LATER)
        try:
            yield response
        except requests.RequestException as error:
            raise _CutError(f"The download of {url} was cut off.", TRY_LATER) from error


def probe(work: Workspace, source: str, url: str) -> None:
    """Raise unless the source's server answers, with whatever status."""
    with suppress(StatusError), _get(work, source, url):
        pass


_retrying = tenacity.retry(
    retry=tenacity.retry_if_exception_type((_CutError, MismatchError)),
    stop=tenacity.stop_after_attempt(ATTEMPTS),
    wait=tenacity.wait_exponential(multiplier=0.2),
    reraise=True,
)


@_retrying
def read_page(work: Workspace, source: str, url: str) -> bytes:
    """A small file that changes, such as an index."""
    page = bytearray()
    with _get(work, source, url) as response:
        for chunk in response.iter_content(1 << 20):
            page += chunk
            if len(page) > MAX_PAGE_BYTES:
                raise InputError(f"{url} is larger than the limit of {MAX_PAGE_BYTES >> 20} MiB.")
    return bytes(page)


def download(
    work: Workspace,
    source: str,
    url: str,
    sha256: str | None,
    size: int | None = None,
    position: Callable[[int], None] = lambda _: None,
) -> Path:
    """The file's blob in the store. `position` hears how many of its bytes are here."""
    store = work.store
    key = sha256 or hashlib.sha256(url.encode()).hexdigest()
    partial = store.folder("partial") / key
    with store.exclusive(key):
        if sha256 and store.blob(sha256).exists() and file_sha256(store.blob(sha256)) == sha256:
            return store.blob(sha256)
        if not sha256:
            # With no hash to check, parts from two runs could belong to different files.
            partial.unlink(missing_ok=True)

        @_retrying
        def attempt() -> str:
            digest = _continue(work, source, url, partial, size, position)
            if sha256 and digest != sha256:
                partial.unlink()
                raise MismatchError(
                    f"{url} has the sha256 {digest}, and {sha256} is expected.",
                    "The source or the lock was changed. Try another mirror, or lock afresh with --update.",
                )
            return digest

        blob = store.blob(attempt())
        partial.chmod(0o444)
        return partial.replace(blob)


def _continue(
    work: Workspace, source: str, url: str, partial: Path, size: int | None, position: Callable[[int], None]
) -> str:
    """Add what is missing to a partial file, and return the sha256 of the whole."""
    with partial.open("a+b") as file:
        file.seek(0)
        digest = hashlib.file_digest(file, "sha256")
        if size is not None and 0 < size <= file.tell():
            return digest.hexdigest()
        with _get(work, source, url, file.tell()) as response:
            if response.status_code != 206:
                file.truncate(0)
                file.seek(0)
                digest = hashlib.sha256()
            for chunk in response.iter_content(1 << 20):
                file.write(chunk)
                digest.update(chunk)
                position(file.tell())
                if size is not None and file.tell() > size:
                    break
    return digest.hexdigest()
