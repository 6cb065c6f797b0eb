"""Failures of the machine, which can surface anywhere, as the errors that users are shown."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

lazy import docker.errors
lazy import requests
lazy import urllib3

from matrixbuild.errors import EngineError, UsageError


@contextmanager
def machine_faults() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Sources and registries turn their own HTTP errors into ours, so these are the engine's.
        engine_errors = (
            docker.errors.DockerException,
            requests.RequestException,
            urllib3.exceptions.HTTPError,
        )
        if isinstance(error, engine_errors):
            detail = getattr(error, "explanation", None) or "it stopped answering"
            raise EngineError(f"The Docker engine failed: {detail}.", "Run `matrixbuild doctor`.") from error
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            advice = "Run `matrixbuild prune`, or move the store with MATRIXBUILD_HOME."
            raise EngineError("The disk is full.", advice) from error
        if isinstance(error, OSError) and error.filename:
            raise UsageError(f"Cannot use {error.filename}: {error.strerror}.") from error
        raise
