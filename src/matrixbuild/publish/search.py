"""Finding a published image, by axes or by lock, without touching a layer."""

import heapq
import itertools
import re
from collections.abc import Iterable
from dataclasses import replace

from matrixbuild.errors import RegistryError, UsageError
from matrixbuild.model.lock import Lock
from matrixbuild.model.request import ALL_SOURCES, Request
from matrixbuild.progress import SILENT, Progress
from matrixbuild.publish.attachments import Prebuilt, attached_to, read_attachments, standing
from matrixbuild.publish.matching import Fit, differences, hardware_fit, objection, preference
from matrixbuild.publish.repository import InvalidError, Repository, connect
from matrixbuild.publish.tags import Entry, lock_tag
from matrixbuild.publish.transport import MissingError
from matrixbuild.resolve import Rules, load_rules
from matrixbuild.resolve.pins import as_options

MAX_READS = 500
NEAREST = 3


def find(
    registry: str, request: Request, progress: Progress = SILENT, rules: Rules | None = None
) -> Prebuilt:
    """The best image that has every pinned axis."""
    if request.repository or request.patches:
        raise UsageError(
            "An image with a patch or a fork is never found by its axes.",
            "Use `docker pull` with the reference that `publish` printed.",
        )
    with connect(registry) as repository:
        entries = [entry for tag in repository.tags() if (entry := Entry.parse(tag))]
        entries.sort(key=lambda entry: (preference(entry), entry), reverse=True)
        search = _Search(repository, request, rules or load_rules(), progress)
        if found := search.best(entry for entry in entries if not differences(entry, request)):
            return found
    raise _no_match(registry, request, entries, search.refused)


def find_lock(registry: str, lock: Lock) -> Prebuilt | None:
    """The image that was built from this very lock, if one is published."""
    with connect(registry) as repository:
        image = repository.manifest(lock_tag(lock))
        found = attached_to(repository, image) if image else None
    return found if found and found.record.lock == lock.sha256 else None


def find_reference(reference: str) -> Prebuilt:
    """The image that `publish` named by its digest."""
    registry, _, digest = reference.partition("@")
    if not re.fullmatch(r"sha256:[0-9a-f]{64}", digest):
        raise UsageError(f"{reference[:300]!r} does not name an image by its digest.")
    with connect(registry) as repository:
        image = repository.manifest(digest)
        if not (image and (found := attached_to(repository, image))):
            raise MissingError(f"{reference} is gone, or was not published by matrixbuild.")
    return found


class _Search:
    """Reads the records of entries, best first, for what a tag is too short to say."""

    def __init__(self, repository: Repository, request: Request, rules: Rules, progress: Progress) -> None:
        self.repository, self.request, self.rules, self.progress = repository, request, rules, progress
        self.refused: dict[Entry, str] = {}
        self._reads = 0
        self._warned: tuple[Prebuilt, Fit] | None = None
        # One record tells how a binary fits the card, for every image that holds that binary.
        self._binaries: dict[tuple[str, str, str], Fit] = {}

    def best(self, entries: Iterable[Entry]) -> Prebuilt | None:
        """An image that fits the card with a warning is taken only when none fits without."""
        for _, equals in itertools.groupby(entries, preference):
            if fitting := [found for entry in equals if (found := self._examine(entry))]:
                return max(fitting, key=lambda it: (-len(it.record.cell.companions), standing(it.record)))
        if not self._warned:
            return None
        found, fit = self._warned
        for warning in fit.warnings:
            self.progress.note(warning)
        return found

    def _examine(self, entry: Entry) -> Prebuilt | None:
        binary = (entry.torch, entry.variant, entry.cuda)
        known = self._binaries.get(binary, Fit())
        if known.refusal or (known.warnings and self._warned):
            self.refused[entry] = known.refusal or ""
            return None
        try:
            found = self._read(entry)
            cell = found.record.cell
            fit = hardware_fit(cell, self.request, self.rules)
            if cell.origin == "binary":
                self._binaries[binary] = fit
            if reason := fit.refusal or objection(cell, self.request):
                self.refused[entry] = reason
                return None
            if not self.repository.manifest(found.digest):
                raise MissingError("Its image was deleted.")
        except (InvalidError, MissingError) as error:
            self.progress.note(f"Passing over {entry.tag}: {error.cause}")
            self.refused[entry] = "it is damaged or deleted"
            return None
        if fit.warnings:
            self._warned = self._warned or (found, fit)
            return None
        return found

    def _read(self, entry: Entry) -> Prebuilt:
        self._reads += 1
        if self._reads > MAX_READS:
            raise RegistryError(
                f"None of the best {MAX_READS} images in {self.repository.address} fits, which is the limit.",
                "Pin more axes, such as --torch or --cuda.",
            )
        attachments = self.repository.manifest(entry.tag)
        if not attachments:
            raise MissingError("The tag is gone.")
        found = read_attachments(self.repository, attachments)
        if Entry.of(found.record) != entry or found.record.cell.customised:
            raise InvalidError("Its record describes another cell.")
        return found


def _no_match(
    registry: str, request: Request, entries: list[Entry], refused: dict[Entry, str]
) -> RegistryError:
    build = f"To build it: matrixbuild build {as_options(request)}".rstrip()
    if not entries:
        return RegistryError(f"{registry} holds no image that matrixbuild published.", build)
    nearest = heapq.nsmallest(NEAREST, entries, key=lambda entry: len(differences(entry, request)))
    lines = ["The nearest are:"]
    for entry in nearest:
        reason = refused.get(entry) or f"another {' and '.join(differences(entry, request))}"
        lines += [f"  matrixbuild pull {as_options(entry.request)}", f"    ({reason.rstrip('.')})"]
    wanted = as_options(replace(request, sources=ALL_SOURCES)) or "the defaults"
    return RegistryError(f"No image in {registry} matches {wanted}.", "\n".join([*lines, build]))
