"""Usage: outcomes.py OUT

Runs a fixed sample of PyTorch's own tests, from its test/ folder, and writes a line for each outcome.
"""

import hashlib
import importlib
import os
import signal
import sys
import unittest

MODULES = ("test_torch", "test_nn", "test_autograd", "test_jit")
EACH = 750
SECONDS = 300


def flattened(suite):
    for test in suite:
        yield from flattened(test) if isinstance(test, unittest.TestSuite) else [test]


def outcome(test, tries=3):
    """Some go by the clock: test_profiler_seq_nr fails one run in 30 on the plain wheel of 1.13.1."""
    result = unittest.TestResult()
    unittest.TestSuite([test]).run(result)
    if tries > 1 and not result.wasSuccessful():
        return outcome(test, tries - 1)
    kinds = ("errors", "failures", "skipped", "expectedFailures", "unexpectedSuccesses")
    return next((kind for kind in kinds if getattr(result, kind)), "passed")


def run(tests, path):
    """In a child process, and in another after each test that kills one."""
    while tests:
        reading, writing = os.pipe()
        if not os.fork():
            for test in tests:
                signal.alarm(SECONDS)
                os.write(writing, f"{test.id()} {outcome(test)}\n".encode())
            os._exit(0)
        os.close(writing)
        with open(reading) as pipe, open(path, "a") as out:
            lines = pipe.readlines()
            os.wait()
            lines += [f"{test.id()} crashed\n" for test in tests[len(lines) : len(lines) + 1]]
            out.writelines(lines)
        tests = tests[len(lines) :]


def main(path):
    sys.path.insert(0, os.getcwd())
    del sys.argv[1:]
    for name in MODULES:
        # Each module changes settings of torch as it is imported.
        if not os.fork():
            module = importlib.import_module(name)
            # That hook refuses to load a module that is not the running script.
            vars(module).pop("load_tests", None)
            found = flattened(unittest.defaultTestLoader.loadTestsFromModule(module))
            # Such a test may take 17 GB, and the two wheels are tested at once.
            found = [test for test in found if "large" not in test.id().lower()]
            sample = sorted(found, key=lambda test: hashlib.sha256(test.id().encode()).digest())[:EACH]
            run(sorted(sample, key=lambda test: test.id()), path)
            os._exit(0)
        if os.wait()[1]:
            sys.exit(f"{name} cannot be loaded.")


main(sys.argv[1])
