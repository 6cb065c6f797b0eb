"""Stand-ins: tiny images with labels, locks and records but no torch, and loopback servers."""

import dataclasses
import datetime
import hashlib
import http.server
import io
import json
import secrets
import tarfile
import threading
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

import msgspec
import requests

from matrixbuild.documents import to_json
from matrixbuild.engine import CELL_LABEL, LOCK_LABEL
from matrixbuild.model.cell import Cell
from matrixbuild.model.lock import Input, Lock
from matrixbuild.model.record import CheckResult, Record, Verdict
from matrixbuild.progress import Progress, Task
from matrixbuild.store.folders import cell_folder

RECIPE = {"Dockerfile": b"FROM scratch\n", "scripts/install/apt.sh": b"#!/bin/sh\n"}
# Processes share the engine, where another's copy of a layer would outlive this one's removal.
OWN = secrets.token_hex(8)


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def make_cell(torch="1.10.2", cuda="11.3", python="3.9", os="debian11", **more):
    variant = more.pop("variant", f"cu{cuda.replace('.', '')}" if cuda else "cpu")
    name = f"standin-{torch}-{cuda or 'cpu'}-py{python}-{os}-{variant}" + more.pop("suffix", "")
    cell = Cell(
        name=name,
        os=os,
        cuda=cuda,
        gcc="10.2",
        python=python,
        torch=torch,
        pybind="2.6.2",
        origin="binary",
        variant=variant,
        flavor="devel",
        nvcc=cuda,
        archs=("3.7", "5.0", "6.0", "7.0", "7.5") if cuda else (),
        version=torch,
        built_cuda=cuda,
        toolkit="debian" if cuda else None,
        as_of=datetime.date(2022, 4, 27),
        sources=("debian", "pypi"),
    )
    return dataclasses.replace(cell, **more)


def make_input(source, name, version, path):
    return Input(source=source, name=name, version=version, path=path, size=1, sha256=sha256(path.encode()))


def make_lock(cell, numpy="1.22.3"):
    inputs = {
        "apt-compiler": (
            make_input("debian", "g++", "4:10.2.1-1", "pool/main/g/gcc-defaults/g++_10.2.1-1_amd64.deb"),
        ),
        "conda-image": (
            make_input("conda-forge", "python", "3.9.12", "linux-64/python-3.9.12-h9a8a25e_1.tar.bz2"),
        ),
        "wheels-image": (make_input("pypi", "numpy", numpy, f"numpy/numpy-{numpy}-py3-none-any.whl"),),
    }
    return Lock(
        cell=cell,
        files={name: sha256(data) for name, data in RECIPE.items()},
        base=None,
        date=cell.as_of,
        inputs=inputs,
    )


def make_record(lock, layers=(), status=None, day=1):
    status = status or ("verified without a GPU" if lock.cell.cuda else "verified")
    check = CheckResult(
        name="stand-in", status="failed" if status == "failed" else "passed", detail="no torch"
    )
    return Record(
        cell=lock.cell,
        lock=lock.sha256,
        layers=tuple(layers),
        size=1,
        verdict=Verdict(checks=(check,), status=status),
        date=datetime.datetime(2026, 1, day, tzinfo=datetime.UTC),
    )


def tar_of(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def build(engine, store, settings, cell, *, numpy="1.22.3", content="", **verdict):
    """Leave what `matrixbuild build` leaves; the image's name and the cell's folder."""
    lock = make_lock(cell, numpy)
    layer = tar_of({"stand-in": (OWN + lock.sha256 + content).encode()})
    record = make_record(lock, [f"sha256:{sha256(layer)}"], **verdict)
    config = {
        "architecture": "amd64",
        "os": "linux",
        "rootfs": {"type": "layers", "diff_ids": record.layers},
        "history": [{"created": "2000-01-01T00:00:00Z", "created_by": "stand-in"}],
        "config": {"Labels": {CELL_LABEL: msgspec.json.encode(cell).decode(), LOCK_LABEL: lock.sha256}},
    }
    image = f"{settings.repository}:{cell.name}"
    manifest = [{"Config": "config.json", "RepoTags": [image], "Layers": ["layer.tar"]}]
    engine.untag(image)
    engine.client.images.load(
        tar_of({"manifest.json": to_json(manifest), "config.json": to_json(config), "layer.tar": layer})
    )
    folder = cell_folder(store, cell.name)
    folder.write(RECIPE, lock)
    folder.write_record(record)
    return image, folder


class Notes(Progress, Task):
    def __init__(self):
        self.notes = []
        self.positions = []

    def note(self, text):
        self.notes.append(text)

    @contextmanager
    def task(self, title, total=None, unit="steps"):
        yield self

    def update(self, done, total, detail=""):
        self.positions.append((done, total))


@dataclasses.dataclass
class Call:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes


@contextmanager
def serve(answer):
    """A server that replies `answer(call)`: status, headers, body. Yields its address and its calls."""
    calls = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def handle(self):
            # The engine tries TLS first, and does without it once it has had an answer in HTTP.
            if self.rfile.peek(1).startswith(b"\x16"):
                self.wfile.write(b"HTTP/1.0 400 Bad Request\r\n\r\n")
            else:
                super().handle()

        def reply(self):
            body = self.read_body()
            url = urlsplit(self.path)
            query = {key: values[0] for key, values in parse_qs(url.query or "").items()}
            calls.append(call := Call(self.command, url.path, query, dict(self.headers), body))
            status, headers, data = answer(call)
            self.send_response(status)
            for key, value in ({"Content-Length": len(data)} | headers).items():
                self.send_header(key, value)
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(data)

        def read_body(self):
            if self.headers.get("Transfer-Encoding") != "chunked":
                return self.rfile.read(int(self.headers.get("Content-Length", 0)))
            body = b""
            while size := int(self.rfile.readline(), 16):
                body += self.rfile.read(size + 2)[:-2]
            self.rfile.readline()
            return body

        do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = reply

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}", calls
        finally:
            server.shutdown()


def forward(registry, call):
    """Pass a call on to a real registry."""
    headers = {key: value for key, value in call.headers.items() if key != "Transfer-Encoding"}
    url = f"http://{registry}{call.path}"
    reply = requests.request(call.method, url, params=call.query, headers=headers, data=call.body)
    kept = {key: value for key, value in reply.headers.items() if key != "Transfer-Encoding"}
    return reply.status_code, kept, reply.content


class TokenGate:
    """Stands in for a hosted registry: scoped bearer tokens, and tag lists in pages, before a real one."""

    PAGE = 5

    def __init__(self, registry, basic):
        self.registry, self.basic = registry, basic
        self.public = False
        self.tokens = {}

    def __call__(self, call):
        if call.path == "/token":
            return self.issue(call)
        rights = self.tokens.get(call.headers.get("Authorization", "").removeprefix("Bearer "), "")
        if ("pull" if call.method in ("GET", "HEAD") else "push") not in rights:
            challenge = f'Bearer realm="http://{call.headers["Host"]}/token",service="stand-in"'
            return 401, {"WWW-Authenticate": challenge}, b"{}"
        return self.page(call) if call.path.endswith("/tags/list") else forward(self.registry, call)

    def issue(self, call):
        form = {key: " ".join(values) for key, values in parse_qs(call.body.decode()).items()}
        if call.method == "POST" and form.get("grant_type") != "refresh_token":
            return 404, {}, b""
        known = call.headers.get("Authorization") == self.basic or form.get("refresh_token") == "identity"
        if not known and not self.public:
            return 401, {}, b"{}"
        token = f"token-{len(self.tokens)}"
        self.tokens[token] = (call.query | form).get("scope", "").rpartition(":")[2] if known else "pull"
        return 200, {}, to_json({"token": token, "access_token": token})

    def page(self, call):
        tags = json.loads(forward(self.registry, dataclasses.replace(call, query={}))[2])["tags"]
        rest = sorted(tag for tag in tags if tag > call.query.get("last", ""))
        link = {"Link": f'<{call.path}?last={rest[self.PAGE - 1]}>; rel="next"'} if rest[self.PAGE :] else {}
        return 200, link, to_json({"tags": rest[: self.PAGE]})
