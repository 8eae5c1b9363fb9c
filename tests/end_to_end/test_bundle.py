"""The bundle for Claude Desktop: built, checked by the official validator, and started as its manifest says."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from contextlib import contextmanager
from io import BytesIO

import pytest

from benchmarks.rpc import Server
from japanese_learning_mcp import __version__, config
from support import ROOT, TOOLS, Calls, sql
from terminal import AWKWARD_NAME, advised, type_in

UV = shutil.which("uv", path=sysconfig.get_path("scripts")) or shutil.which("uv")
VALIDATOR = shutil.which("mcpb", path=ROOT / "tests" / "node" / "node_modules" / ".bin")
needs_uv = pytest.mark.skipif(not UV, reason="no uv")
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="no git")


class Extension(Server, Calls):
    """The server of an unpacked bundle."""


def build(output, root=ROOT):
    command = [sys.executable, root / "scripts" / "bundle.py", "-o", output]
    environment = {**os.environ, "PYTHONIOENCODING": "utf-8"}
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")


def built(output, root):
    done = build(output, root)
    assert done.returncode == 0, done.stderr
    return output


def members(archive):
    with zipfile.ZipFile(archive) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def wheel_members(bundle):
    [wheel] = [content for name, content in members(bundle).items() if name.endswith(".whl")]
    return members(BytesIO(wheel))


def unpack(bundle, folder):
    with zipfile.ZipFile(bundle) as archive:
        archive.extractall(folder)


@contextmanager
def started(folder):
    launch = json.loads((folder / "manifest.json").read_bytes())["server"]["mcp_config"]
    assert launch["command"] == "uv"
    arguments = [argument.replace("${__dirname}", str(folder)) for argument in launch["args"]]
    with Extension([UV, *arguments], launch["env"], stderr=None) as server:
        server.greet()
        yield server


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    return built(tmp_path_factory.mktemp("bundle") / "japanese.mcpb", ROOT)


@pytest.fixture(scope="module")
def uv_cache():
    """Asked for before the home folder is replaced, so that the dictionary is not fetched for each run."""
    return subprocess.check_output([UV, "cache", "dir"], encoding="utf-8").strip()


@pytest.fixture
def source(tmp_path):
    """A copy of what the bundle is built from, as a download of the project has it."""
    root = tmp_path / "project"
    for name in ("src", "scripts"):
        shutil.copytree(ROOT / name, root / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "LICENSE"):
        shutil.copy(ROOT / name, root)
    return root


@pytest.fixture
def extension(bundle, uv_cache, tmp_path, monkeypatch):
    """The folder of an installed bundle, on a computer that has nothing else of ours."""
    for name in (config.DB_VARIABLE, "PYTHONPATH", "VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("UV_CACHE_DIR", uv_cache)
    monkeypatch.setenv("UV_PYTHON", sys.executable)
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / AWKWARD_NAME / "Claude Extensions"
    unpack(bundle, folder)
    return folder


@pytest.mark.skipif(not VALIDATOR, reason="run npm install --prefix tests/node")
def test_the_official_tool_unpacks_and_accepts_it(bundle, tmp_path):
    subprocess.run([VALIDATOR, "unpack", bundle, tmp_path / "unpacked"], check=True)
    assert b"passes" in subprocess.check_output([VALIDATOR, "validate", tmp_path / "unpacked" / "manifest.json"])


def test_it_says_what_the_project_says_and_asks_nothing(bundle):
    files = members(bundle)
    manifest = json.loads(files["manifest.json"])
    assert manifest["version"] == __version__
    assert [tool["name"] for tool in manifest["tools"]] == list(TOOLS)
    assert "user_config" not in manifest
    ours = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    packed = tomllib.loads(files["pyproject.toml"].decode())["project"]
    assert packed["dependencies"] == [ours["name"], *ours["dependencies"]]
    assert "optional-dependencies" not in packed
    assert b"://" not in files["pyproject.toml"] + files["manifest.json"]
    beside_the_wheel = {name for name in files if not name.endswith(".whl")}
    assert beside_the_wheel == {"manifest.json", "pyproject.toml", "main.py", "LICENSE"}


@needs_git
def test_a_checkout_gives_only_tracked_files_and_a_download_the_same_bytes(source, tmp_path):
    package = source / "src" / "japanese_learning_mcp"
    subprocess.run(["git", "init", "-q"], cwd=source, check=True)
    subprocess.run(["git", "add", "."], cwd=source, check=True)
    (package / "scratch.py").touch()
    from_checkout = built(tmp_path / "checkout.mcpb", source)
    tracked = subprocess.check_output(["git", "ls-files"], cwd=source / "src", encoding="utf-8").split()
    assert [name for name in wheel_members(from_checkout) if ".dist-info" not in name] == sorted(tracked)

    (source / ".git").rename(tmp_path / "no longer git")
    (package / "scratch.py").rename(package / "._config.py")
    (package / "my words.db").touch()
    with_windows_line_ends = (package / "config.py").read_text(encoding="utf-8").replace("\n", "\r\n")
    (package / "config.py").write_bytes(with_windows_line_ends.encode())
    assert built(tmp_path / "download.mcpb", source).read_bytes() == from_checkout.read_bytes()


@pytest.mark.parametrize(
    ("name", "reason"),
    [("", "is a folder"), ("words.db", "must end in .mcpb"), ("words.db/x.mcpb", "cannot be used")],
)
def test_a_bad_output_path_is_explained_and_nothing_is_replaced(tmp_path, name, reason):
    (tmp_path / "words.db").write_bytes(b"mine")
    done = build(tmp_path / name)
    assert done.returncode == 1
    assert reason in done.stderr
    assert "Traceback" not in done.stderr
    assert (tmp_path / "words.db").read_bytes() == b"mine"


@needs_uv
def test_a_word_outlives_an_update_and_the_removal(extension, source, home, tmp_path, monkeypatch):
    with started(extension) as server:
        assert [tool["name"] for tool in server.request("tools/list", {})["result"]["tools"]] == list(TOOLS)
        server.save("見落とす")
        assert "warning" not in server.analyze_text(text="誤字を見落とした。")
    assert not list(extension.glob(".venv/**/pytest"))

    prompts = source / "src" / "japanese_learning_mcp" / "mcp_api" / "prompts.py"
    prompts.write_text(prompts.read_text(encoding="utf-8").replace("Run my", "Run our"), encoding="utf-8")
    unpack(built(tmp_path / "newer.mcpb", source), extension)
    with started(extension) as server:
        assert "Run our" in str(server.request("prompts/get", {"name": "review_today"}))

    shutil.rmtree(extension)
    unpack(tmp_path / "newer.mcpb", extension)
    with started(extension) as server:
        assert server.found("見落とす") == ["見落とす"]
    monkeypatch.setenv("UV_OFFLINE", "1")
    with started(extension) as server:
        server.save("橋")

    shutil.rmtree(extension)
    installed_default = home / ".japanese-learning-mcp" / "japanese_learning.db"
    assert sql(installed_default, "SELECT expression FROM items ORDER BY seq") == [("見落とす",), ("橋",)]


@needs_uv
def test_its_advice_works_with_nothing_else_installed(extension, home, tmp_path):
    database = home / ".japanese-learning-mcp" / "japanese_learning.db"
    with started(extension) as server:
        server.save("見落とす")
        server.make_file(kind="backup")
    database.write_bytes(database.read_bytes()[:5000])
    with started(extension) as server:
        restore = advised(server.refusal("search_items", query="見落とす"))
        type_in(restore, tmp_path)
        assert server.found("見落とす") == ["見落とす"]
    doctor = restore.rpartition(" restore ")[0] + (' doctor"' if os.name == "nt" else " doctor")
    assert f"listed {len(TOOLS)} tools" in type_in(doctor, tmp_path)

    sql(database, "UPDATE schema_migrations SET version = 999 WHERE version = 1")
    with started(extension) as server:
        assert "newer .mcpb file" in server.refusal("get_briefing")
