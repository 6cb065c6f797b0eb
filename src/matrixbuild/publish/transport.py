"""oras, with Docker's logins and the limits that a stranger's server calls for.

Left alone, oras waits for ever, retries a refused connection for two minutes, reads answers of any size,
ignores DOCKER_CONFIG and must be told which kind of login a registry wants.
"""

import io
import warnings
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

import docker.auth
import docker.errors
import oras.auth.utils
import oras.provider
import requests
import urllib3

from matrixbuild.documents import MAX_JSON_BYTES
from matrixbuild.errors import RegistryError
from matrixbuild.publish.address import Address, is_loopback

TIMEOUT = (10, 60)
RETRY = urllib3.Retry(
    total=3,
    connect=1,
    read=1,
    backoff_factor=0.3,
    status_forcelist=(429, 500, 502, 503, 504),
    allowed_methods=None,
    raise_on_status=False,
    respect_retry_after_header=False,
)
TAGS_PER_PAGE = 1000
MAX_QUOTED = 600


class MissingError(RegistryError):
    """The registry has no such repository, tag or blob."""


def quote(text: str) -> str:
    """A stranger's words, short and safe to show on a terminal."""
    return "".join(each if each.isprintable() else " " for each in text[:MAX_QUOTED]).strip(" .")


def stored_login(host: str) -> dict[str, str]:
    """What `docker login` or a credential helper holds for this host, with keys in lower case."""
    try:
        with warnings.catch_warnings(action="ignore"):  # A missing helper is also an error.
            login = docker.auth.load_config().resolve_authconfig(host)
    except (docker.errors.DockerException, ValueError, KeyError) as error:
        raise RegistryError(
            f"Docker's login for {host} cannot be read: {quote(str(error))}.",
            "Check auths, credsStore and credHelpers in Docker's config.json.",
        ) from error
    return {key.lower(): value for key, value in (login or {}).items() if value}


class _Guard(requests.adapters.HTTPAdapter):
    """Every request passes here, those for redirects and tokens included."""

    def __init__(self, address: Address) -> None:
        super().__init__(max_retries=RETRY)
        self.address = address

    def send(self, request: requests.PreparedRequest, *args: Any, **options: Any) -> requests.Response:
        url = request.url or ""
        if not url.startswith("https://") and not (self.address.is_loopback and is_loopback(url)):
            raise RegistryError(
                f"{self.address.host} points to {quote(url)}, which is plain HTTP.",
                "Only a registry on loopback may do without TLS.",
            )
        options["timeout"] = TIMEOUT
        response = super().send(request, *args, **options)
        with response.raw as stream:
            body = stream.read(MAX_JSON_BYTES + 1, decode_content=True)
        if len(body) > MAX_JSON_BYTES:
            raise RegistryError(
                f"An answer from {self.address.host} is larger than the limit of {MAX_JSON_BYTES >> 20} MiB."
            )
        response.raw = io.BytesIO(body)
        return response


class Client(oras.provider.Registry):  # type: ignore[misc]
    def __init__(self, address: Address, *, push: bool) -> None:
        super().__init__(address.api_host, insecure=address.is_loopback)
        self.address = address
        self.login = stored_login(address.host)
        self.right = "push to" if push else "pull from"
        # One token serves the whole run, so it is asked for with every right that the run needs.
        self.scope = f"repository:{address.path}:{'pull,push' if push else 'pull'}"
        self.authorization: dict[str, str] = {}
        for scheme in ("http://", "https://"):
            self.session.mount(scheme, _Guard(address))
        self.session.trust_env = not address.is_loopback  # Loopback never goes through a proxy.
        self.session.auth = lambda request: request  # Or ~/.netrc would replace the token.
        if "password" in self.login:
            self.auth.set_basic_auth(self.login.get("username", ""), self.login["password"])

    def do_request(
        self, url: str, method: str = "GET", headers: dict[str, str] | None = None, **options: Any
    ) -> requests.Response:
        """A successful response, or the 404 of a HEAD. The login goes to the registry's own host alone."""

        def send() -> requests.Response:
            sent = (headers or {}) | (self.authorization if at_home else {})
            response: requests.Response = self.session.request(method, url, headers=sent, **options)
            return response

        try:
            at_home = urlsplit(url).netloc == self.hostname
            response = send()
            if response.status_code == 401 and at_home:
                self.authorization = self._answer(response.headers.get("WWW-Authenticate", ""))
                response = send()
        except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
            raise RegistryError(
                f"The registry {self.address.host} does not answer properly: {quote(_root_cause(error))}.",
                "Check its address, the network and its certificate.",
            ) from error
        if response.ok or (method == "HEAD" and response.status_code == 404):
            return response
        raise self._refusal(response)

    def each_page(self, url: str, take: Callable[[requests.Response], bool]) -> None:
        self._do_paginated_request(f"{url}?n={TAGS_PER_PAGE}", take)

    def _answer(self, header: str) -> dict[str, str]:
        challenge = oras.auth.utils.parse_auth_header(header[:2000])
        challenge.scope = self.scope
        if header.lower().startswith("bearer") and challenge.realm:
            token = self._token(challenge)
            return {"Authorization": f"Bearer {token}"} if token else {}
        if "password" in self.login:
            basic = oras.auth.utils.get_basic_auth(self.login.get("username", ""), self.login["password"])
            return {"Authorization": f"Basic {basic}"}
        return {}

    def _token(self, challenge: Any) -> object:
        try:
            if "identitytoken" not in self.login:
                return self.auth.request_token(challenge)
            grant = {
                "grant_type": "refresh_token",
                "refresh_token": self.login["identitytoken"],
                "client_id": "matrixbuild",
                "service": challenge.service,
                "scope": challenge.scope,
            }
            response = self.session.post(challenge.realm, data=grant, allow_redirects=False)
            return response.json().get("access_token") if response.ok else None
        except (AttributeError, RecursionError) as error:
            raise ValueError("its token service gave no token") from error

    def _refusal(self, response: requests.Response) -> RegistryError:
        if response.status_code in (401, 403):
            cause = "refuses the stored login" if self.login else "wants a login"
            return RegistryError(
                f"{self.address} {cause}, or does not exist.",
                f"Run `docker login {self.address.host}` as a user who may {self.right} it.",
            )
        kind = MissingError if response.status_code == 404 else RegistryError
        said = quote(response.content[:MAX_QUOTED].decode(errors="replace"))
        return kind(
            f"{self.address} answered {response.status_code}: {said}.",
            "Check the repository's name, or try again later.",
        )


def _root_cause(error: BaseException) -> str:
    while inner := error.__cause__ or error.__context__:
        error = inner
    return str(error)
