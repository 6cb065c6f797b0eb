"""From a short sha, tag or branch to one full sha."""

import datetime
import re
from pathlib import Path

from matrixbuild.documents import write_file
from matrixbuild.errors import InputError
from matrixbuild.model.lock import fingerprint
from matrixbuild.secrets import redact
from matrixbuild.sources.git.addresses import is_local, mirrored
from matrixbuild.sources.git.command import REMOTE, GitError
from matrixbuild.sources.git.objects import Session, failure

FULL_SHA = re.compile(r"[0-9a-fA-F]{40}")
_SHORT_SHA = re.compile(r"[0-9a-fA-F]{4,39}")
_REF_NAME = re.compile(r"\w[\w.+@#=,/-]{0,254}")
_REF_PREFIXES = ("", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/")
_CANDIDATES_SHOWN = 10


def _key(address: str) -> str:
    """The same for an address whatever its credentials are."""
    return fingerprint(ascii(redact(address)))[:32]


def _refs_named(session: Session, address: str, name: str) -> dict[str, str]:
    """The commit of each ref that git could mean by this name."""
    # Upstream has refs for every pull request; asking for heads and tags spares us their listing.
    everything = is_local(address) or name == "HEAD" or name.startswith(("refs/", "pull/"))
    kinds = () if everything else ("--heads", "--tags")
    with session.store.scratch() as empty:
        session.git.create(empty)
        listing = session.git.ask(
            empty, mirrored(session.settings, address), "ls-remote", *kinds, REMOTE, name, f"{name}^{{}}"
        )
    listed = {ref: sha for sha, ref in re.findall(r"^([0-9a-f]{40})\t(.*)", listing, re.MULTILINE)}
    wanted = [name] if name == "HEAD" else [prefix + name for prefix in _REF_PREFIXES]
    return {ref: listed.get(f"{ref}^{{}}", listed[ref]) for ref in wanted if ref in listed}


def _history(session: Session, address: str, *selection: str) -> str:
    """What `git rev-list` selects, by default every commit on a branch or tag of this repository."""
    git = session.git
    if is_local(address):
        return git.run(Path(address), "rev-list", *selection or ["--all"])
    # Forks on one server share the objects; another server may ignore the filter, and send deltas
    # against trees that we lack. Each fork has its own refs, so that its commits never answer for another.
    remote = mirrored(session.settings, address)
    server = _key(remote.rsplit("/", 2)[0])
    folder = session.store.folder("git", "history", f"{server}.git")
    own = f"refs/forks/{_key(address)}"
    refspecs = [f"+refs/{kind}/*:{own}/{kind}/*" for kind in ("heads", "tags")]
    fetch = ("fetch", "--quiet", "--no-tags", "--prune", "--filter=tree:0", REMOTE, *refspecs)
    with session.store.exclusive(f"git-history-{server}"):
        git.create(folder)
        git.ask(folder, remote, *fetch)
        return git.bare(folder, "rev-list", *selection or [f"--glob={own}/*"])


def _ambiguous(name: str, address: str, meanings: list[str]) -> InputError:
    return InputError(
        f"{name} is ambiguous in {address}. It could mean {', '.join(meanings[:_CANDIDATES_SHOWN])}.",
        "Give more digits of the sha, or the ref's whole name, such as refs/heads/NAME.",
    )


def _look_up(session: Session, address: str, name: str) -> str:
    refs = _refs_named(session, address, name)
    commits = []
    if short := _SHORT_SHA.fullmatch(name):
        commits = sorted(re.findall(rf"^{name.lower()}\w+", _history(session, address), re.MULTILINE))
    meanings = [f"commit {sha}" for sha in commits] + [f"{ref} at {sha}" for ref, sha in refs.items()]
    found = {*commits, *refs.values()}
    if len(found) > 1:
        raise _ambiguous(name, address, meanings)
    # A ref never stands in for a sha: anyone who can push could give it that name.
    if short and not commits:
        raise InputError(
            f"No commit on a branch or tag of {address} starts with {name}.",
            f"For the ref of that name, write {next(iter(refs))}."
            if refs
            else "Check the sha. A commit that is only in a pull request needs all 40 digits.",
        )
    if not found:
        raise InputError(f"{address} has no branch or tag named {name}.", "Check the name, or give a sha.")
    return found.pop()


def full_sha(session: Session, address: str, name: str) -> str:
    if FULL_SHA.fullmatch(name):
        return name.lower()
    if not _REF_NAME.fullmatch(name):
        raise InputError(f"{name[:100]!r} is not a sha, tag or branch.", "`git rev-parse` prints a sha.")
    remembered = session.store.folder("git", "names") / fingerprint(_key(address), name)
    if session.settings.offline and not is_local(address):
        if not remembered.exists():
            raise InputError(
                f"The store does not know which commit {name} is.",
                "Give the full sha, or run once without --offline.",
            )
        sha = remembered.read_text()
        session.progress.note(f"Offline: {name} is taken as {sha}, as when it was last looked up.")
        return sha
    try:
        sha = _look_up(session, address, name)
    except GitError as error:
        attempt = (mirrored(session.settings, address), error)
        raise failure(f"the commit for {name}", [attempt], "Check the repository's address.") from error
    write_file(remembered, sha.encode())
    return sha


def _line(session: Session, address: str, *selection: str) -> list[str]:
    """Commits along first parents, the newest first."""
    try:
        return _history(session, address, "--first-parent", *selection, "--").split()
    except GitError as error:
        attempt = (mirrored(session.settings, address), error)
        raise failure("the history", [attempt], "Check the repository's address.") from error


def sha_on(session: Session, address: str, name: str, date: datetime.date) -> str:
    """A branch's last commit up to that date, or its tip if it is younger. Anything else has one meaning."""
    sha = full_sha(session, address, name)
    if _SHORT_SHA.fullmatch(name) or FULL_SHA.fullmatch(name):
        return sha
    if any(ref.startswith("refs/tags/") for ref in _refs_named(session, address, name)):
        return sha
    return next(iter(_line(session, address, "-1", f"--before={date}T23:59:59Z", sha)), sha)


def commits_between(session: Session, address: str, older: str, newer: str) -> list[str]:
    """`older`, then the commits that lead to `newer` from where their histories part, ending with it."""
    start, end = full_sha(session, address, older), full_sha(session, address, newer)
    return [start, *reversed(_line(session, address, f"{start}..{end}"))]
