"""Outside the checkout, everything that a cell needs is in the package."""

import os
import subprocess
import sys
from pathlib import Path

from users import SOURCES
from uv import find_uv_bin

from matrixbuild.store.folders import CellFolder

ROOT = Path(__file__).parents[1]


def test_a_wheel_built_from_the_sdist_renders_the_committed_files(tmp_path):
    uv = [find_uv_bin(), "--quiet", "--system-certs"]
    subprocess.run([*uv, "build", "--python", sys.executable, "--out-dir", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    subprocess.run(
        [*uv, "pip", "install", "--python", sys.executable, "--no-deps", "--target", site, wheel], check=True
    )
    program = "import matrixbuild.cli.main as m; print(m.__file__); m.main()"
    axes = ["--torch", "2.6.0", "--cuda", "none", "--from-source", "--unity", "--sources", SOURCES]
    output = subprocess.check_output(
        [sys.executable, "-c", program, "render", *axes],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
    )
    assert output.startswith(bytes(site))
    (folder,) = tmp_path.glob("images/*")
    assert CellFolder(folder).read_files() == CellFolder(ROOT / "images" / folder.name).read_files()
    data = {path.relative_to(ROOT / "src") for path in ROOT.glob("src/**/*.yaml")}
    assert data == {path.relative_to(site) for path in site.rglob("*.yaml")}
