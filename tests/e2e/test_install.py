"""Installs as users and the image make them, run outside the checkout. Set EDCEM_TEST_INSTALLS=1.

Each downloads every dependency, and compiles every kernel afresh.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.running import clean_environment

ROOT = Path(__file__).parents[2]
UV = shutil.which("uv", path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
pytestmark = [
    pytest.mark.skipif(not os.environ.get("EDCEM_TEST_INSTALLS"), reason="EDCEM_TEST_INSTALLS is not set"),
    pytest.mark.timeout(1800),
]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of the working tree as it is, without what git ignores."""
    copy = tmp_path_factory.mktemp("source")
    run("git", "init", "-q", copy)
    run("git", f"--work-tree={ROOT}", "add", "-A", cwd=copy)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-qm", "Copy", cwd=copy)
    run("git", "checkout", "-q", ".", cwd=copy)
    return copy


@pytest.mark.parametrize("form", ["wheel", "git"])
def test_the_demo_runs_with_no_redis_installed(form, source, tmp_path):
    package = f"git+{source.as_uri()}"
    if form == "wheel":
        run(UV, "build", "--out-dir", tmp_path / "dist", source)
        [package] = (tmp_path / "dist").glob("*.whl")
    run(UV, "venv", "--python", sys.executable, tmp_path / "venv")
    run(UV, "pip", "install", "--python", tmp_path / "venv", package)
    environment = clean_environment(PATH=tmp_path / "venv" / "bin", HOME=tmp_path)
    assert "虚构" in run("edcem", "demo", cwd=tmp_path, env=environment)


def test_the_images_steps_install_all_but_the_embedded_server_and_compile_ahead(source, tmp_path):
    """Follows the Dockerfile with its absolute paths moved into a folder. It skips making the user."""
    text = (ROOT / "deploy" / "Dockerfile").read_text("utf-8").replace("\\\n", " ")
    for path in ("/opt/edcem", "/var/cache/edcem", "/home/edcem", "/source"):
        text = text.replace(path, f"{tmp_path}{path}")
    admitted = {line[1:] for line in (ROOT / ".dockerignore").read_text("utf-8").split() if line[0] == "!"}
    environment = clean_environment(PATH=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    for instruction, _, rest in (line.partition(" ") for line in text.splitlines()):
        if instruction == "WORKDIR":
            (folder := Path(rest)).mkdir(parents=True)
        elif instruction == "ENV":
            environment |= (pair.replace("$PATH", environment["PATH"]).split("=") for pair in rest.split())
        elif instruction == "COPY" and not rest.startswith("--from"):
            *names, target = rest.split()
            assert admitted >= set(names)
            (folder / target).mkdir(exist_ok=True)
            run(
                "cp",
                "-R",
                *(f"{name}/." if name == target else name for name in names),
                folder / target,
                cwd=source,
            )
        elif instruction == "RUN" and not rest.startswith("useradd"):
            run("sh", "-c", rest, cwd=folder, env=environment)

    in_image = {"cwd": folder, "env": environment}
    assert "valkey" not in run("pip", "list", **in_image)
    assert "Compiling" not in run("python", "-m", "edcem_cli.launcher.preloading", **in_image)
    assert "gateway" in run("edcem", "gateway", "--help", **in_image)
    for service in ("gateway.app", "preprocessing.steps", "scoring.steps", "trees.steps"):
        run("python", "-c", f"import edcem_{service}", **in_image)
