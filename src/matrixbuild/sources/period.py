"""The dates to try for a cell: its own, then later ones, for a Python that had no packages yet."""

import datetime

DAYS_LATER = (0, 90, 180, 365, 730, 1460)


def dates(as_of: datetime.date) -> list[datetime.date]:
    return [as_of + datetime.timedelta(days) for days in DAYS_LATER]
