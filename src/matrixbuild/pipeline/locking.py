"""The lock that the store keeps for an order, so that asking again gives the same image at once."""

from dataclasses import dataclass

from matrixbuild.documents import read_json, to_json, write_file
from matrixbuild.model.lock import fingerprint
from matrixbuild.model.text import Word
from matrixbuild.pipeline.orders import Order, completed
from matrixbuild.resolve import resolve
from matrixbuild.store.folders import CellFolder, locked_folder
from matrixbuild.workspace import Workspace
lazy from matrixbuild.pipeline.choosing import Chooser


@dataclass(frozen=True, kw_only=True)
class Answer:
    """Which cell a request came to, and why."""

    name: Word
    passed_over: tuple[str, ...]
    notes: tuple[str, ...]


def lock_order(work: Workspace, order: Order, *, update: bool, may_drop_sources: bool) -> CellFolder:
    order = completed(work, order)
    best = resolve(order.request, order.rules).cell
    memo = work.store.root / "requests" / fingerprint(order.request, best, may_drop_sources)
    answer = read_json(memo, Answer) if memo.exists() and not update else None
    if answer and locked_folder(work.store, answer.name).lock_file.exists():
        notes = ("Using the lock made for this request before; --update locks afresh.", *answer.passed_over)
    else:
        chooser = Chooser(work, order, update=update, may_drop_sources=may_drop_sources)
        choice = chooser.choose()
        answer = Answer(name=choice.cell.name, passed_over=tuple(chooser.notes), notes=choice.notes)
        write_file(memo, to_json(answer))
        notes = ()
    for note in (*notes, f"Cell {answer.name}", *(f"  {note}" for note in answer.notes)):
        work.progress.note(note)
    return locked_folder(work.store, answer.name)
