"""The applications that `pick --emit` writes."""

import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from mcubench import paths
from mcubench.catalogue.applications import all_applications
from support.command import run_command
from support.firmware import RIOTBASE, needs_riot
from support.rows import csv_file, row

STAND_IN = Path(__file__).with_name("riot")


def measured(app, algorithm, operation="verify", variant=None, **columns):
    application = all_applications()[app]
    size = dict(application.algorithms[algorithm].rows(sizes=[32]))[operation]
    columns = {"app": app, "firmware": "standalone", "message_bytes": size} | columns
    variant = variant or application.first_variant
    return row(algorithm, application.library, operation=operation, variant=variant, **columns)


def emit(tmp_path, *rows, options=(), status=0):
    question = ("--board", rows[0].board, "--operation", rows[0].operation, *options)
    results = csv_file(tmp_path / "results.csv", rows)
    folder = tmp_path / "app"
    output = run_command("pick", *question, "--results", results, "--emit", folder, status=status)
    return folder, output


def own_text(folder):
    return "\n".join(path.read_text() for path in folder.iterdir() if path.is_file())


def run_here(folder):
    """The stand-in tree builds a program for this computer from the Makefile's variables."""
    command = ["make", "-s", "-C", folder, f"RIOTBASE={STAND_IN}", "term"]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


@pytest.mark.parametrize(
    ("app", "algorithm", "operation"),
    [
        ("pkg_pqclean", "falcon-512", "verify"),
        ("pkg_pqclean", "ml-kem-512", "decaps"),
        ("pkg_mldsa-native", "ml-dsa-44", "sign"),
        ("pkg_liboqs", "ml-kem-512", "encaps"),
        ("pkg_wolfcrypt", "lms", "verify"),
        ("pkg_wolfcrypt", "ascon-aead128", "encrypt"),
        ("pkg_wolfcrypt", "x25519", "shared-secret"),
        ("pkg_mbedtls", "secp256r1", "shared-secret"),
        ("pkg_monocypher-4.0.3", "eddsa-blake2b", "verify"),
        ("pkg_monocypher-4.0.3", "x25519", "keygen"),
    ],
)
def test_it_builds_alone_passes_and_holds_nothing_of_the_benchmark(
    tmp_path, app, algorithm, operation
):
    folder, _ = emit(tmp_path, measured(app, algorithm, operation))
    assert not re.search(r"(?i)bench|harness|random_init|/(root|home)/|\.cache", own_text(folder))
    assert str(paths.ROOT) not in own_text(folder)
    done = run_here(folder)
    assert (done.returncode, done.stdout.split()[-2:]) == (0, ["is", "valid."]), done.stderr


def test_a_forged_signature_fails(tmp_path):
    folder, _ = emit(tmp_path, measured("pkg_monocypher-4.0.3", "ed25519"))
    example = folder / "example.h"
    example.write_text(re.sub(r"(example_message.*\s*)0x72", r"\g<1>0x73", example.read_text()))
    assert "FAILED" in run_here(folder).stdout


def test_an_update_has_two_libraries(tmp_path):
    rows = (
        measured("pkg_monocypher-4.0.3", "ed25519"),
        measured("pkg_wolfcrypt", "sha256", "hash", message_bytes=1024, time_us=100.0),
    )
    folder, _ = emit(
        tmp_path,
        *rows,
        options=("--operation", "update", "--size", "200KB", "--algorithm", "ed25519"),
    )
    done = run_here(folder)
    assert done.stdout == "The update is valid.\n", done.stderr


def test_the_makefile_has_the_variant_the_stack_and_the_board(tmp_path):
    chosen = measured(
        "pkg_micro-ecc", "secp256r1", variant="asm-fast+O2", board="thingsat-up4", clock_mhz=168.0
    )
    folder, _ = emit(tmp_path, chosen)
    lines = (folder / "Makefile").read_text().splitlines()
    assert {
        "USEPKG += micro-ecc",
        "CFLAGS += -DuECC_OPTIMIZATION_LEVEL=3",
        "CFLAGS_OPT = -O2",
        "CFLAGS += -DTHREAD_STACKSIZE_MAIN=2304",
        "EXTERNAL_BOARD_DIRS += $(CURDIR)/boards",
    } <= set(lines)
    assert (folder / "boards" / "thingsat-up4" / "Makefile.features").is_file()


@pytest.mark.parametrize(
    ("app", "algorithm", "operation", "needs_hardware"),
    [
        ("pkg_micro-ecc", "secp256r1", "sign", True),
        ("pkg_micro-ecc", "secp256r1", "shared-secret", False),
        ("pkg_libhydrogen", "hydro-kx-n", "encaps", True),
        ("pkg_libhydrogen", "hydro-sign", "verify", False),
        ("pkg_monocypher", "ed25519", "sign", False),
        ("pkg_tweetnacl", "ed25519", "verify", False),
    ],
)
def test_secrets_come_only_from_a_hardware_generator(
    tmp_path, app, algorithm, operation, needs_hardware
):
    text = own_text(emit(tmp_path, measured(app, algorithm, operation))[0])
    assert ("FEATURES_REQUIRED += periph_hwrng" in text) == needs_hardware
    assert not re.search("random_init|--wrap", text)


@pytest.mark.parametrize(
    ("algorithm", "operation"),
    [("sha256", "hash"), ("aes-128-gcm", "encrypt"), ("secp256r1", "verify")],
)
def test_it_keeps_what_riot_calls_at_start(tmp_path, algorithm, operation):
    chosen = measured("pkg_mbedtls", algorithm, operation, firmware="riot", board="nucleo-f401re")
    folder, _ = emit(tmp_path, replace(chosen, clock_mhz=84.0))
    assert "void auto_init_mbedtls(void)" in (folder / "glue.c").read_text()


def test_psa_gets_a_seeded_generator(tmp_path):
    chosen = measured("psa_crypto", "sha256", "hash", firmware="riot")
    assert "auto_init_random" not in own_text(emit(tmp_path, chosen)[0])


def test_a_folder_with_files_is_left_alone(tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "app" / "main.c").write_text("mine")
    folder, output = emit(tmp_path, row(), status=2)
    assert "is not empty" in output
    assert own_text(folder) == "mine"


def test_a_path_that_riot_cannot_take_is_refused(tmp_path):
    (tmp_path / "my work").mkdir()
    folder, output = emit(tmp_path / "my work", row(), status=2)
    assert "RIOT's make cannot take" in output
    assert not folder.exists()


@needs_riot
def test_riot_builds_it_and_it_keeps_the_promised_time(tmp_path):
    folder = tmp_path / "app"
    question = ("--board", "nucleo-f446re", "--operation", "verify", "--algorithm", "falcon-512")
    promised = re.search(r"([\d.]+) ms", run_command("pick", *question, "--emit", folder))
    command = ["make", "-C", folder, f"RIOTBASE={RIOTBASE}"]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    (image,) = folder.glob("bin/*/*.elf")
    output = run_command("time", image, *question[:2], "--function", "glue_verify")
    assert "The signature is valid." in output
    timed = re.search(r"glue_verify.*?([\d.]+) ms", output)
    assert float(timed[1]) == pytest.approx(float(promised[1]), rel=0.05)
