"""Writes the files that data/emit/examples/ lacks. Run it with `tests` on the PYTHONPATH."""

import hashlib
import random
import tempfile
from pathlib import Path

from emit.emitted import on_this_computer
from libraries.references import lms
from mcubench.catalogue.applications import all_applications
from mcubench.studies.emit.examples import IMAGE, TEMPLATES

DIGEST = hashlib.sha256(IMAGE).digest()


def example(app, algorithm):
    if algorithm.startswith("lms"):
        return lms.typical(int(algorithm[-1]), DIGEST)
    with tempfile.TemporaryDirectory() as scratch:
        variant = "c" if app == "pkg_micro-ecc" else None
        with on_this_computer(Path(scratch), app, algorithm, variant, random.SystemRandom()) as it:
            public_key, secret_key = it("k")
            return public_key + it("s", DIGEST, secret_key)


def main():
    for app in (
        "pkg_monocypher",
        "pkg_micro-ecc",
        "pkg_libhydrogen",
        "pkg_pqclean",
        "pkg_fn-dsa",
        "pkg_wolfcrypt",
    ):
        for name, facts in all_applications()[app].algorithms.items():
            path = TEMPLATES / "examples" / f"{name}.example"
            if facts.kind.name == "signature" and not path.exists():
                path.write_bytes(example(app, name))


if __name__ == "__main__":
    main()
