"""Running git: with the user's network settings, and with no prompt, hook or background work."""

import os
import re
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from tenacity import retry, retry_if_exception, stop_after_attempt, wait_exponential

from matrixbuild.errors import InputError

MAX_OUTPUT_BYTES = 64 << 20
REMOTE = "source"
"""What `Git.ask` calls the address that it is given. Git would write a bare address into its config."""

_CONFIG = (
    "core.fsmonitor=",
    "core.hooksPath=/dev/null",
    "fetch.recurseSubmodules=no",
    "fetch.unpackLimit=1",
    "gc.auto=0",
    "maintenance.auto=false",
    "protocol.version=2",
)
_DEFAULTS = {"GIT_HTTP_LOW_SPEED_LIMIT": "1", "GIT_HTTP_LOW_SPEED_TIME": "120"}
_ENVIRONMENT = {
    "GCM_INTERACTIVE": "never",
    "GIT_ASKPASS": "",
    "GIT_DEFAULT_HASH": "sha1",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
    "SSH_ASKPASS": "false",
}
# Set inside git hooks and aliases. They would aim our commands at the caller's repository.
_CALLERS_REPOSITORY = re.compile(
    r"GIT_(DIR|COMMON_DIR|WORK_TREE|NAMESPACE|QUARANTINE_PATH|CONFIG|\w+_FILE|\w*OBJECT_DIRECTOR\w+)"
)
# curl words a connection that timed out like one that was refused; only the time tells them apart.
_UNREACHABLE = re.compile(
    r"Could not resolve host|unable to look up|Connection refused|after \d{1,4} ms: Could(n't| not) connect"
)
_TRANSIENT = re.compile(r"returned error: (429|5\d\d)|RPC failed; (curl|HTTP 5)|early EOF|Connection reset")
_ASKED_FOR_PASSWORD = "terminal prompts disabled"


class GitError(InputError):
    """A git command failed. The cause is git's own first complaint."""

    def __init__(self, stderr: str) -> None:
        complaints = re.findall(r"^(?:fatal|error|ssh): (.*)", stderr, re.MULTILINE)
        cause = complaints[0].strip() if complaints else stderr.strip() or "git was stopped"
        if _ASKED_FOR_PASSWORD in stderr:
            cause = "the repository does not exist, or needs credentials that git does not have"
        super().__init__("".join(filter(str.isprintable, cause[:500])))
        self.unreachable = bool(_UNREACHABLE.search(stderr))
        self.transient = bool(_TRANSIENT.search(stderr))


def _environment(folder: Path) -> dict[str, str]:
    inherited = {key: value for key, value in os.environ.items() if not _CALLERS_REPOSITORY.fullmatch(key)}
    return _DEFAULTS | inherited | _ENVIRONMENT | {"GIT_CEILING_DIRECTORIES": str(folder.parent)}


def _end(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)


class Git:
    """The git processes of one operation, from any number of threads."""

    def __init__(self, *, transports: bool = True) -> None:
        """Without transports, a repository's own settings cannot make git fetch, and so run a program."""
        self._variables = {} if transports else {"GIT_ALLOW_PROTOCOL": "none"}
        self._running: set[subprocess.Popen[bytes]] = set()
        self._guard = threading.Lock()
        self._stopped = False

    def stop(self) -> None:
        """End the commands that are running, and refuse new ones."""
        with self._guard:
            self._stopped = True
            for process in self._running:
                _end(process)

    def _start(
        self, folder: Path, arguments: tuple[str, ...], stdin: IO[bytes], stderr: IO[bytes]
    ) -> subprocess.Popen[bytes]:
        config = [part for setting in _CONFIG for part in ("-c", setting)]
        with self._guard:
            if self._stopped:
                raise GitError("")
            try:
                # In a session of its own there is no terminal on which ssh could ask anything.
                process = subprocess.Popen(
                    ["git", "-C", folder, *config, *arguments],
                    env=_environment(folder) | self._variables,
                    stdin=stdin,
                    stdout=subprocess.PIPE,
                    stderr=stderr,
                    start_new_session=True,
                )
            except FileNotFoundError as error:
                raise InputError(
                    "Building a commit needs git, which is not on PATH.", "Install it."
                ) from error
            self._running.add(process)
        return process

    @contextmanager
    def stream(self, folder: Path, *arguments: str, feed: bytes = b"") -> Iterator[IO[bytes]]:
        """The standard output of a command, which the block reads to its end."""
        with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stderr:
            stdin.write(feed)
            stdin.seek(0)
            with self._start(folder, arguments, stdin, stderr) as process:
                try:
                    assert process.stdout
                    yield process.stdout
                    process.wait()
                finally:
                    _end(process)
                    with self._guard:
                        self._running.discard(process)
            if process.returncode:
                stderr.seek(0)
                raise GitError(stderr.read(1 << 16).decode(errors="replace"))

    def run(self, folder: Path, *arguments: str, feed: bytes = b"") -> str:
        with self.stream(folder, *arguments, feed=feed) as stdout:
            output = stdout.read(MAX_OUTPUT_BYTES + 1)
            if len(output) > MAX_OUTPUT_BYTES:
                raise GitError(f"git's listing is longer than the limit of {MAX_OUTPUT_BYTES >> 20} MiB")
        return output.decode(errors="surrogateescape")

    def bare(self, folder: Path, *arguments: str) -> str:
        """Run a command in one of our own bare repositories."""
        return self.run(folder, "--git-dir=.", *arguments)

    def create(self, folder: Path) -> None:
        """Make a bare repository, unless it is there. The caller holds its mutex."""
        # What a killed git leaves behind would stop every later fetch.
        for leftover in [*folder.glob("*.lock"), *folder.glob("refs/**/*.lock")]:
            leftover.unlink(missing_ok=True)
        self.run(folder, "init", "--quiet", "--bare", "--template=")

    @retry(
        retry=retry_if_exception(lambda error: isinstance(error, GitError) and error.transient),
        stop=stop_after_attempt(3),
        wait=wait_exponential(multiplier=0.5),
        reraise=True,
    )
    def ask(self, folder: Path, address: str, *arguments: str) -> str:
        """Run a command that talks to `REMOTE`, again if the network fails halfway."""
        return self.bare(folder, "-c", f"remote.{REMOTE}.url={address}", *arguments)
