"""The oldest torch that can load a checkpoint, from its pickle's opcodes. Nothing is unpickled."""

import io
import pickletools
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress

from matrixbuild.detect.claims import Claim, Place, Weight
from matrixbuild.detect.files import File
from matrixbuild.detect.history import Sign, by_name

PICKLE_BYTES = 128 << 10
"""Globals are named where they first occur, so the start of a pickle is enough."""
LARGEST_READ = 8 << 20
_MAGIC = (0x1950A86A20F9469CFC6C).to_bytes(10, "little")
_ZIP = Sign(torch=">=1.6", why="the zip format of torch.save")
_BATCH_NORM = Sign(torch=">=0.4.1", why="num_batches_tracked")


class _CappedFile(io.FileIO):
    """A damaged zip may claim a directory of any size, and zipfile would read it whole."""

    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(size if size is not None and 0 <= size < LARGEST_READ else LARGEST_READ)


def floors_in(file: File) -> Iterator[Claim]:
    found: list[Sign] = []
    with (
        suppress(OSError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error),
        _CappedFile(file.path) as stream,
    ):
        # A cut or damaged file ends the loop, and what was found until then stands.
        for sign in _signs(stream):
            if sign not in found and sign.torch.startswith(">"):
                found.append(sign)
    for sign in found:
        yield sign.claim(Place.quoting(file.name, 1, f"a checkpoint with {sign.why}"), Weight.FIRM)


def _signs(stream: _CappedFile) -> Iterator[Sign]:
    start = stream.read(PICKLE_BYTES)
    if start.startswith(b"PK"):
        with zipfile.ZipFile(stream) as archive:
            members = {each.filename.partition("/")[2]: each for each in archive.infolist()}
            if "data.pkl" not in members or members["data.pkl"].compress_type > zipfile.ZIP_DEFLATED:
                return
            if "constants.pkl" not in members:  # TorchScript used zip files long before torch.save did.
                yield _ZIP
            with archive.open(members["data.pkl"]) as member:
                yield from _named(member.read(PICKLE_BYTES), pickles=1)
    elif _MAGIC in start[:32]:
        yield from _named(start, pickles=4)  # The magic number, the protocol, the machine, and the object.


def _named(data: bytes, *, pickles: int) -> Iterator[Sign]:
    stream = io.BytesIO(data)
    previous = ""
    for _ in range(pickles):
        for opcode, argument, _ in pickletools.genops(stream):
            if not isinstance(argument, str):
                continue
            # Protocol 2 writes "module name" in one opcode; protocol 4 pushes the two in turn.
            name = argument.replace(" ", ".") if opcode.name == "GLOBAL" else f"{previous}.{argument}"
            previous = argument
            if argument.endswith("num_batches_tracked"):
                yield _BATCH_NORM
            elif sign := by_name().get(re.sub(r"^torch\.nn\.modules\.\w+", "torch.nn", name)):
                yield sign
