"""An application with a `Cargo.toml`. Cargo builds it as a static library, which C then calls."""

import json
import os
import platform
import re
import shutil
import sys
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mcubench import paths
from mcubench.build.images import BuildFailed
from mcubench.catalogue.applications import MANIFEST, Application
from mcubench.errors import NoFigures, UsageError
from mcubench.files import digest, fingerprint, locked, partial_path, write_atomically
from mcubench.processes import Finished, run_program
from mcubench.results.statuses import NEEDS_SOURCE, NEEDS_TOOLCHAIN, UNSUPPORTED

CONDA_RUST = "1.96.0"

_TARGETS = {
    "-mcpu=cortex-m0": "thumbv6m-none-eabi",
    "-mcpu=cortex-m0plus": "thumbv6m-none-eabi",
    "-mcpu=cortex-m3": "thumbv7m-none-eabi",
    "-mcpu=cortex-m4": "thumbv7em-none-eabi",
    "-mcpu=cortex-m7": "thumbv7em-none-eabi",
    "-mcpu=cortex-m23": "thumbv8m.base-none-eabi",
    "-mcpu=cortex-m33": "thumbv8m.main-none-eabi",
    "-march=rv32imc": "riscv32imc-unknown-none-elf",
    "-march=rv32imac": "riscv32imac-unknown-none-elf",
}
_NO_DOWNLOAD = re.compile(r"failed to (download|get `|fetch|update|query)")


def rust_target(flags: Sequence[str]) -> str:
    """For a C compiler's flags. Empty for this computer, if they name no core."""
    cores = [flag for flag in flags if flag.startswith(("-mcpu=", "-march=", "-mmcu="))]
    if not cores:
        return ""
    if not (target := _TARGETS.get(re.split(r"[+_]", cores[-1])[0])):
        raise NoFigures(UNSUPPORTED, f"mcubench knows no Rust target for {cores[-1]}")
    return target + ("hf" if "-mfloat-abi=hard" in flags else "")


@dataclass(frozen=True)
class Rust:
    sysroot: Path
    version: str
    builds_core: bool
    """It lacks the target's `core`, and has that library's source."""

    def environment(self) -> dict[str, str]:
        settings = {"PATH": f"{self.sysroot / 'bin'}{os.pathsep}{os.environ.get('PATH', '')}"}
        return settings | ({"RUSTC_BOOTSTRAP": "1"} if self.builds_core else {})

    @property
    def cargo_flags(self) -> list[str]:
        return ["-Zbuild-std=core"] if self.builds_core else []


def _serving(rustc: str | Path, target: str) -> Rust | None:
    asked = [run_program([rustc, it], timeout_s=60) for it in ("--print=sysroot", "--version")]
    if not all(it.ok for it in asked):
        return None
    root, version = (it.output.splitlines()[-1] for it in asked)
    libraries = Path(root) / "lib" / "rustlib"
    has_core = not target or (libraries / target).is_dir()
    if has_core or (libraries / "src" / "rust" / "library" / "core").is_dir():
        return Rust(Path(root), version.split()[1], builds_core=not has_core)
    return None


def _from_conda(target: str) -> Rust | None:
    folder = paths.cache_dir() / "rust"
    prefix, done = folder / CONDA_RUST, folder / f"{CONDA_RUST}.installed"
    with locked(folder):
        if not (done.exists() and prefix.is_dir()):
            if not shutil.which("micromamba"):
                return None
            shutil.rmtree(prefix, ignore_errors=True)
            system = "apple-darwin" if sys.platform == "darwin" else "unknown-linux-gnu"
            host = f"{platform.machine().replace('arm64', 'aarch64')}-{system}"
            packages = [f"{name}={CONDA_RUST}" for name in ("rust", f"rust-std-{host}", "rust-src")]
            with partial_path(folder) as scratch:
                command = ["micromamba", "create", "-yq", "--no-deps", "-c", "conda-forge"]
                finished = run_program([*command, "-r", scratch, "-p", prefix, *packages])
            if not finished.ok:
                message = f"micromamba cannot install Rust. Run `rustup target add {target}`."
                raise NoFigures(NEEDS_TOOLCHAIN, message, finished.complaint)
            done.touch()
    return _serving(prefix / "bin" / "rustc", target)


def find_rust(target: str) -> Rust:
    """The user's own if it can serve the target. Else conda-forge's, installed into the cache."""
    if rust := _serving("rustc", target) or _from_conda(target):
        return rust
    how = f"Install rustup, and run `rustup target add {target}`" if target else "Install rustup"
    raise NoFigures(NEEDS_TOOLCHAIN, f"this application needs Rust. {how}.")


def _manifest(folder: Path) -> dict[str, Any]:
    try:
        return tomllib.loads((folder / MANIFEST).read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UsageError(f"{folder / MANIFEST}: {error}") from error


def crate_files(folder: Path) -> Iterator[Path]:
    """Its own, and those of the crates that it names by their path."""
    yield from filter(Path.is_file, (folder / it for it in (MANIFEST, "Cargo.lock", "build.rs")))
    yield from sorted(folder.glob("src/**/[!.]*.rs"))
    for wanted in _manifest(folder).get("dependencies", {}).values():
        if isinstance(wanted, dict) and "path" in wanted:
            yield from crate_files((folder / wanted["path"]).resolve())


def crate_digests(application: Application) -> dict[str, str]:
    files = crate_files(application.folder) if application.is_crate else ()
    return {str(file): digest(file) for file in files}


def archive_name(application: Application) -> str:
    return f"lib{_manifest(application.folder)['package']['name'].replace('-', '_')}.a"


def cargo_settings(application: Application, variant: str) -> tuple[dict[str, str], list[str]]:
    """Cargo's environment and its options. An option that is named as a feature turns that on."""
    chosen = application.variants[variant]
    profile = {"OPT_LEVEL": chosen.level.removeprefix("O"), "PANIC": "abort"}
    options = ["--release"]
    if chosen.option != "default" and chosen.option in _manifest(application.folder).get(
        "features", {}
    ):
        options += ["--features", chosen.option]
    if (application.folder / "Cargo.lock").is_file() and application.is_ours:
        options.append("--locked")
    return {f"CARGO_PROFILE_RELEASE_{name}": value for name, value in profile.items()}, options


@dataclass(frozen=True)
class Crate:
    archive: Path
    """Named by its content."""
    version_suffix: str
    """For the library's version: another rustc makes another build."""

    @property
    def link_flags(self) -> list[str]:
        return link_flags(str(self.archive))


def link_flags(archive: str) -> list[str]:
    """The archive has its own memcpy and division, which must not replace those that C uses."""
    return ["-lc", "-lgcc", archive, "-lc", "-lgcc"]


def _archive_in(messages: str, folder: Path) -> Path:
    """Cargo reports what it has built in lines of JSON."""
    made = (json.loads(line) for line in messages.splitlines() if line.startswith("{"))
    archives = [name for it in made for name in it.get("filenames", ()) if name.endswith(".a")]
    if not archives:
        raise UsageError(f'{folder / MANIFEST} needs crate-type = ["staticlib"] under [lib]')
    return Path(archives[-1])


def build_crate(application: Application, variant: str, c_flags: Sequence[str]) -> Crate:
    target = rust_target(c_flags)
    rust = find_rust(target)
    settings, options = cargo_settings(application, variant)
    # Panic messages would put this machine's paths into the image.
    home = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo")
    remapped = [f"--remap-path-prefix={place}=" for place in (home, rust.sysroot)]
    settings |= {
        "CARGO_ENCODED_RUSTFLAGS": "\x1f".join(remapped),
        "CARGO_PROFILE_RELEASE_DEBUG": "line-tables-only",
    }
    folder = paths.cache_dir() / "crates" / fingerprint(rust, target, settings)
    options += [*rust.cargo_flags, *(["--target", target] if target else [])]
    with locked(folder):
        finished = run_program(
            ["cargo", "build", *options, "--message-format=json-render-diagnostics"],
            cwd=application.folder,
            env=os.environ | rust.environment() | settings | {"CARGO_TARGET_DIR": str(folder)},
        )
        if not finished.ok and _NO_DOWNLOAD.search(finished.output):
            raise NoFigures(NEEDS_SOURCE, "cargo cannot get the crates", finished.complaint)
        if not finished.ok:
            said = (line for line in finished.output.splitlines() if not line.startswith("{"))
            text = re.sub(r"(?m)^error\[\w+\]:", "error:", "\n".join(said))
            raise BuildFailed(Finished(finished.status, text), folder / f"{application.name}.log")
        content = _archive_in(finished.output, application.folder).read_bytes()
        archive = folder / "archives" / f"{application.name}-{fingerprint(content)}.a"
        write_atomically(archive, content)
    return Crate(archive, f"+rustc{rust.version}")
