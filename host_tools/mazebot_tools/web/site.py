"""Builds the static site. Every address in it is relative, so it works from any folder."""

import base64
import gzip
import hashlib
import json
import re
import shutil
import zipfile
from pathlib import Path

from mazebot_sim.errors import InputError
from mazebot_tools.web import tools
from mazebot_tools.web.catalogue import catalogue
from mazebot_tools.web.firmware import firmware
from mazebot_tools.web.licences import licences
from mazebot_tools.web.python_files import PYODIDE_FILES, python_files, sources
from mazebot_tools.web.tools import PAGE

BUNDLES = {
    "page": "main.ts",
    "style": "style.css",
    "service-worker": "workers/offline.ts",
    "worker": "workers/python.ts",
    "sandbox": "python/sandbox.ts",
    "embed": "stage/embed.ts",
    "live": "robot/live-frame.ts",
}
IN_FRAMES = ("sandbox", "embed", "live")  # each runs in a frame that may fetch nothing
PACKED = ".packed"  # gzip, under a name that no server takes as a cue to unpack it


def built_site() -> Path:
    """In the cache. It is built again only when a source has changed."""
    recipe = hashlib.sha256()
    for name, path in sources():
        recipe.update(name.encode() + path.read_bytes())
    site = tools.cached("site", recipe.digest(), _build)
    tools.keep_newest(site)
    return site


def export(folder: Path) -> None:
    """Into a new or empty folder, or over an earlier export."""
    try:
        visible = [path for path in folder.glob("*") if not path.name.startswith(".")]
        if folder.is_file() or (
            visible and not (folder / "python" / f"mazebot.zip{PACKED}").exists()
        ):
            raise InputError(f"{folder} holds something else. Export to a new or empty folder.")
        shutil.copytree(built_site(), folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    except OSError as error:
        raise InputError(f"{folder}: cannot write it: {error.strerror or error}") from None


def _build(site: Path) -> None:
    modules, wheels, python = tools.node_modules(), tools.wheels(), site / "python"
    python.mkdir()
    _bundle(modules, site)
    (site / "worker.js").rename(python / "worker.js")
    for name in PYODIDE_FILES:
        shutil.copy(modules / "pyodide" / name, python)
    lock = json.loads((modules / "pyodide" / "pyodide-lock.json").read_bytes())
    _write_json(python / "pyodide-lock.json", lock | {"packages": {}})
    _pack_python(python / "mazebot.zip")
    script = PAGE.with_name("precompile.py")
    pyodide = modules / "pyodide" / "pyodide.mjs"
    tools.run("Compiling Python", tools.node(), PAGE / "precompile.mjs", pyodide, script, python)
    shutil.copytree(
        modules / "blockly" / "media", site / "media", ignore=shutil.ignore_patterns("*.mp3")
    )
    shutil.copy(PAGE / "src" / "icon.svg", site)
    (site / "licences.txt").write_text(licences(modules, wheels), "utf-8")
    _write_json(site / "firmware.json", firmware())

    listed = catalogue()
    listed["downloads"] = {path.name: _squeeze(path) for path in sorted(python.iterdir())}
    for name in IN_FRAMES:
        listed[name] = (site / f"{name}.js").read_text("utf-8")
        (site / f"{name}.js").unlink()
    _write_json(site / "catalogue.json", listed)

    inline = re.findall(r"(?s)<script>(.*?)</script>", listed["replay"])
    hashes = " ".join(map(_csp_hash, [*inline, *(listed[name] for name in IN_FRAMES)]))
    index = (PAGE / "src" / "index.html").read_text("utf-8").replace("{{hashes}}", hashes)
    (site / "index.html").write_text(index, "utf-8")
    _list_files_for_offline_use(site)


def _bundle(modules: Path, site: Path) -> None:
    tools.run(
        "Building the page",
        *(tools.node(), modules / "esbuild" / "bin" / "esbuild"),
        *(f"{name}={PAGE / 'src' / source}" for name, source in BUNDLES.items()),
        *("--bundle", "--minify", "--target=es2022", "--legal-comments=none", f"--outdir={site}"),
        *("--external:node:*", "--external:ws"),  # which Pyodide imports only under Node.js
        NODE_PATH=str(modules),
    )


def _pack_python(path: Path) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in python_files().items():
            archive.writestr(zipfile.ZipInfo(name), data)


def _list_files_for_offline_use(site: Path) -> None:
    """A browser fetches them all again when the service worker's own text has changed."""
    worker, version = site / "service-worker.js", hashlib.sha256()
    files = sorted(path for path in site.rglob("*") if path.is_file() and path != worker)
    for path in files:
        version.update(path.read_bytes())
    names = [path.relative_to(site).as_posix() for path in files]
    known = json.dumps({"version": version.hexdigest()[:12], "files": names})
    worker.write_text(f"const SITE = {known};\n{worker.read_text('utf-8')}", "utf-8")


def _squeeze(path: Path) -> int:
    """Many servers compress no WebAssembly, so the page unpacks it itself. Returns the new size."""
    data = gzip.compress(path.read_bytes(), 6, mtime=0)
    path.unlink()
    return path.with_name(path.name + PACKED).write_bytes(data)


def _csp_hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def _write_json(path: Path, data: object) -> None:
    path.write_text(json.dumps(data, separators=(",", ":")), "utf-8")
