"""How far a cell has been proved, by the files committed beside the matrix."""

from pathlib import Path

from matrixbuild.documents import read_json
from matrixbuild.model.lock import Lock
from matrixbuild.model.record import Record, Status


def status_of(folder: Path) -> Status:
    """`folder` is `images/<cell>`. A record counts only for the lock that it was made from."""
    record_file, lock_file = folder / "record.json", folder / "lock.json"
    if not (record_file.is_file() and lock_file.is_file()):
        return "not built yet"
    record = read_json(record_file, Record)
    current = record.lock == read_json(lock_file, Lock).sha256 and record.cell.name == folder.name
    return record.verdict.status if current else "not built yet"
