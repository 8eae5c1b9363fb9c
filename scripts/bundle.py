"""Build the file that Claude Desktop installs with a double click: `python scripts/bundle.py -o FILE.mcpb`."""

import argparse
import base64
import hashlib
import io
import json
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[1]
# The manifest describes the source that is packed, even where another version is installed.
sys.path.insert(0, str(ROOT / "src"))

try:
    import tomlkit

    from japanese_learning_mcp import __version__, config
    from japanese_learning_mcp.errors import UserError
    from japanese_learning_mcp.files import replacing
    from japanese_learning_mcp.invocation import BUNDLE_MANIFEST
    from japanese_learning_mcp.mcp_api import tools
except ModuleNotFoundError as missing:
    sys.exit(f"This Python lacks {missing.name}. Use the one in which the project is installed, as in the README.")

PACKAGE = "japanese_learning_mcp"
SUFFIX = ".mcpb"
# uv would fetch the newest Python, for which a dependency may have no wheel yet. A learner has no compiler.
FIRST_UNTRIED_PYTHON = "3.16"
# What the package is made of, for a folder that git does not know.
_SOURCE_SUFFIXES = {".py", ".typed", ".sql", ".tsv", ".toml", ".html", ".css", ".js"}
_ENTRY_POINT = "main.py"
_ENTRY_SOURCE = f'''"""Start the server with all tools, or run the command that is given."""

import os

from {PACKAGE}.__main__ import main

# A host may run this file without the manifest's variables.
os.environ.setdefault("{config.TOOLS_VARIABLE}", "all")
main()
'''
_LONG_DESCRIPTION = """\
Keeps the words that you study, your mix-ups and your mistakes, and schedules your reviews. Once it is on, say: \
"I want to learn Japanese. Set me up." The first start downloads its libraries and a dictionary, which can take some \
minutes. Your memory is in the folder `.japanese-learning-mcp` in your home folder, and stays when you update or remove this.

记住你学过的单词、易混词和错误，并安排复习。启用后说：“我想学日语，帮我设置一下。”首次启动要下载程序库和词典，可能需要几分钟。\
数据保存在用户文件夹下的 `.japanese-learning-mcp` 中，更新或卸载本扩展都不会删除。"""

# Each member of an archive by its path.
Members = dict[str, bytes]


class Project(NamedTuple):
    """What the bundle takes from `pyproject.toml`."""

    name: str
    description: str
    license: str
    keywords: list[str]
    python: str
    dependencies: list[str]
    scripts: dict[str, str]


def read_project() -> Project:
    table = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return Project(
        name=table["name"],
        description=table["description"],
        license=table["license"],
        keywords=table["keywords"],
        python=table["requires-python"],
        dependencies=table["dependencies"],
        scripts=table["scripts"],
    )


def build() -> bytes:
    """The bundle. The program is in it as a wheel, so that uv builds nothing and it runs as any installed copy does."""
    project = read_project()
    wheel = _wheel(project)
    # Two builds of one version must not look alike to uv, should one be unpacked over the other.
    wheel_path = f"wheel/{hashlib.sha256(wheel).hexdigest()[:8]}/{PACKAGE}-{__version__}-py3-none-any.whl"
    manifest = json.dumps(_manifest(project), ensure_ascii=False, indent=2) + "\n"
    members = {
        BUNDLE_MANIFEST: manifest.encode(),
        "pyproject.toml": _environment(project, wheel_path).encode(),
        _ENTRY_POINT: _ENTRY_SOURCE.encode(),
        "LICENSE": _read_source(ROOT / "LICENSE"),
        wheel_path: wheel,
    }
    return _archive(members, zipfile.ZIP_DEFLATED)


def _manifest(project: Project) -> dict[str, Any]:
    launch = {
        "command": "uv",
        "args": ["run", "--directory", "${__dirname}", _ENTRY_POINT],
        "env": {config.TOOLS_VARIABLE: "all"},
    }
    # It names no Python under `compatibility`: Claude Desktop would refuse a computer without one, though uv fetches it.
    return {
        "manifest_version": "0.4",
        "name": project.name,
        "display_name": "Japanese learning memory",
        "version": __version__,
        "description": project.description,
        "long_description": _LONG_DESCRIPTION,
        # It becomes part of the folder's name, and on Windows the deepest file there is close to 260 characters.
        "author": {"name": "Contributors"},
        "license": project.license,
        "keywords": project.keywords,
        "server": {"type": "uv", "entry_point": _ENTRY_POINT, "mcp_config": launch},
        "tools": [{"name": tool.name, "description": tool.title} for tool in tools.on_offer(all_tools=True)],
        # Otherwise Claude Desktop refuses a prompt unless its text is in the manifest, and ours vary with their arguments.
        "prompts_generated": True,
    }


def _environment(project: Project, wheel_path: str) -> str:
    """The `pyproject.toml` from which uv makes the environment. It has no extras, since uv would resolve them too."""
    document = {
        "project": {
            "name": f"{project.name}-bundle",
            "version": __version__,
            "requires-python": f"{project.python},<{FIRST_UNTRIED_PYTHON}",
            "dependencies": [project.name, *project.dependencies],
        },
        "tool": {"uv": {"package": False, "sources": {project.name: {"path": wheel_path}}}},
    }
    return tomlkit.dumps(document)


def _wheel(project: Project) -> bytes:
    """Written here, since a build backend would need the network and would pack untracked files."""
    members = {name: _read_source(ROOT / "src" / name) for name in _source_names()}
    folder = f"{PACKAGE}-{__version__}.dist-info"
    metadata = ["Metadata-Version: 2.1", f"Name: {project.name}", f"Version: {__version__}"]
    metadata += [f"Requires-Dist: {dependency}" for dependency in project.dependencies]
    scripts = [f"{name} = {function}" for name, function in project.scripts.items()]
    members[f"{folder}/METADATA"] = _lines(metadata)
    members[f"{folder}/WHEEL"] = _lines(
        ["Wheel-Version: 1.0", "Generator: bundle.py", "Root-Is-Purelib: true", "Tag: py3-none-any"]
    )
    members[f"{folder}/entry_points.txt"] = _lines(["[console_scripts]", *scripts])
    record = [_record_line(name, content) for name, content in members.items()]
    members[f"{folder}/RECORD"] = _lines([*record, f"{folder}/RECORD,,"])
    # Compressors differ between computers, and the wheel's digest should not.
    return _archive(members, zipfile.ZIP_STORED)


def _source_names() -> list[str]:
    """The package's files below `src/`: those that git tracks, or in a downloaded copy those of its kinds."""
    source = ROOT / "src"
    names = _tracked_names(source)
    if not names:
        found = [path.relative_to(source) for path in (source / PACKAGE).rglob("*") if path.suffix in _SOURCE_SUFFIXES]
        names = [path.as_posix() for path in found if not any(part.startswith(".") for part in path.parts)]
    return sorted({name for name in names if (source / name).is_file()})


def _tracked_names(source: Path) -> list[str]:
    try:
        listing = subprocess.run(["git", "ls-files", "-z", PACKAGE], cwd=source, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return []
    return [name for name in listing.stdout.decode().split("\0") if name]


def _read_source(path: Path) -> bytes:
    """Every source is text, to which git on Windows may have given other line ends."""
    return path.read_text(encoding="utf-8").encode()


def _lines(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
    return f"{name},sha256={digest},{len(content)}"


def _archive(members: Members, compression: int) -> bytes:
    """A ZIP that holds nothing of the time, the system or the permissions of the build."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            member = zipfile.ZipInfo(name, date_time=(2020, 1, 1, 0, 0, 0))
            member.create_system = 3  # Unix, which gives the next line its meaning.
            member.external_attr = 0o100644 << 16
            archive.writestr(member, content, compression)
    return buffer.getvalue()


def _output_path(text: str) -> Path:
    path = config.absolute_path(text)
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name a file, such as {path / f'japanese-learning{SUFFIX}'}")
    if path.suffix.lower() != SUFFIX:
        raise UserError(f"The name {path.name} must end in {SUFFIX}, or Claude Desktop will not open the file.")
    return path


def _write(path: Path, bundle: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(bundle)
        # It is made to be handed on, unlike the learner's files.
        draft.chmod(0o644)


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the bundle for Claude Desktop.")
    parser.add_argument("-o", "--output", metavar=f"FILE{SUFFIX}", required=True, help="the file to write")
    arguments = parser.parse_args()
    sys.stdout.reconfigure(errors="backslashreplace")
    try:
        path = _output_path(arguments.output)
        bundle = build()
        _write(path, bundle)
    except UserError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename or arguments.output} cannot be used: {error.strerror or error}.")
    print(f"Wrote {path} ({len(bundle):,} bytes). Open it with Claude Desktop.")


if __name__ == "__main__":
    main()
