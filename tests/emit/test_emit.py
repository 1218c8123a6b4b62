"""The applications that `pick --emit` writes."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from emit.emitted import make, measured, write
from mcubench import paths
from mcubench.catalogue.applications import all_applications
from mcubench.files import locked
from mcubench.reference import standards
from mcubench.studies.emit.project import project
from support.command import run_command
from support.firmware import RIOTBASE, needs_riot
from support.rows import csv_file, row

UPDATE = ("--operation", "update", "--size", "200KB")


def emit(tmp_path, *rows, options=(), status=0):
    question = ("--board", rows[0].board, "--operation", rows[0].operation, *options)
    question += ("--allow-risky", "--licence", "any")
    results = csv_file(tmp_path / "results.csv", rows)
    folder = tmp_path / "app"
    output = run_command("pick", *question, "--results", results, "--emit", folder, status=status)
    return folder, " ".join(output.split())


def own_text(folder):
    files = (it for it in folder.rglob("*") if it.is_file() and folder / "lib" not in it.parents)
    return "\n".join(path.read_text() for path in files)


def run_here(folder):
    """The stand-in tree builds a program for this computer from the Makefile's variables."""
    return make(folder, "HWRNG=1", "term")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("app", "algorithm", "operation"),
    [
        ("pkg_pqclean", "falcon-512", "verify"),
        ("pkg_pqclean", "ml-kem-512", "decaps"),
        ("pkg_mldsa-native", "ml-dsa-44", "sign"),
        ("pkg_liboqs", "ml-kem-512", "encaps"),
        ("pkg_wolfcrypt", "lms-h10-w4", "verify"),
        ("pkg_mbedtls", "lms-h10-w8", "verify"),
        ("pkg_wolfcrypt", "slh-dsa-sha2-128s", "verify"),
        ("pkg_fn-dsa", "fn-dsa-512", "verify"),
        ("pkg_mlkem-native", "ml-kem-768", "decaps"),
        ("pkg_bearssl", "secp256r1", "verify"),
        ("pkg_salty", "ed25519", "verify"),
        ("pkg_wolfcrypt", "ascon-aead128", "encrypt"),
        ("pkg_wolfcrypt", "x25519", "shared-secret"),
        ("pkg_mbedtls", "secp256r1", "shared-secret"),
        ("pkg_monocypher-4.0.3", "eddsa-blake2b", "verify"),
        ("pkg_monocypher-4.0.3", "x25519", "keygen"),
        ("pkg_wolfcrypt", "rsa-1024", "private"),
        ("pkg_mbedtls", "aes-128-cbc", "encrypt"),
        ("pkg_mbedtls", "hmac-sha256", "mac"),
        ("pkg_micro-ecc", "secp256r1", "verify-digest"),
        ("pkg_libhydrogen", "hydro-secretbox", "decrypt"),
        ("pkg_libhydrogen", "hydro-sign", "verify"),
    ],
)
def test_it_builds_alone_passes_and_holds_nothing_of_the_benchmark(
    tmp_path, app, algorithm, operation
):
    folder, _ = emit(
        tmp_path, measured(app, algorithm, operation), options=("--algorithm", algorithm)
    )
    assert not re.search(r"(?i)bench|harness|random_init|/(root|home)/|\.cache", own_text(folder))
    assert str(paths.ROOT) not in own_text(folder)
    glue = all_applications()[app].folder / "glue.c"
    assert (folder / "glue.c").read_bytes() == glue.read_bytes()
    done = run_here(folder)
    assert (done.returncode, done.stdout.split()[-2:]) == (0, ["is", "valid."]), done.stderr


def spoil(folder, array):
    """Flips a bit in the first byte of one of the example's arrays."""
    example = folder / "example.h"
    first = re.search(rf"example_{array}\[\] = \{{\s*(0x..)", text := example.read_text())
    flipped = f"{int(first[1], 16) ^ 1:#04x}"
    example.write_text(text[: first.start(1)] + flipped + text[first.end(1) :])


@pytest.mark.slow
def test_a_forged_signature_fails(tmp_path):
    folder, _ = emit(tmp_path, measured("pkg_monocypher-4.0.3", "ed25519"))
    spoil(folder, "message")
    assert "FAILED" in run_here(folder).stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("verifier", "algorithm", "hasher"),
    [
        ("pkg_monocypher-4.0.3", "ed25519", "pkg_wolfcrypt"),
        # Each of these two has the other's algorithm too.
        ("pkg_wolfcrypt", "secp256r1", "pkg_mbedtls"),
        ("pkg_mbedtls", "secp256r1", "pkg_wolfcrypt"),
        ("pkg_wolfcrypt", "lms-h10-w2", "pkg_wolfcrypt"),
        ("pkg_mbedtls", "lms-h10-w8", "pkg_bearssl"),
    ],
)
def test_an_update_is_valid_only_for_the_signed_image(tmp_path, verifier, algorithm, hasher):
    rows = (
        measured(verifier, algorithm),
        measured(hasher, "sha256", message_bytes=1024, time_us=100.0),
    )
    folder, _ = emit(tmp_path, *rows, options=(*UPDATE, "--algorithm", algorithm))
    done = make(folder, "term")
    assert done.stdout == "The update is valid.\n", done.stderr
    (folder / "image.bin").write_bytes(b"\1" + (folder / "image.bin").read_bytes()[1:])
    assert make(folder, "term").stdout == "FAILED: the signature is not over this image.\n"


@pytest.mark.slow
def test_every_signature_that_can_be_chosen_has_a_valid_example():
    digest = standards.digest("sha256", bytes(index % 251 for index in range(1024)), 32)
    built = (it for it in all_applications().values() if not it.not_built)
    for name, facts in {name: it for app in built for name, it in app.algorithms.items()}.items():
        if facts.kind.name == "signature":
            content = (paths.DATA / "emit" / "examples" / f"{name}.example").read_bytes()
            key, signature = content[: -facts.output_bytes], content[-facts.output_bytes :]
            assert len(key) == facts.public_key_bytes + (name in standards.CURVES)
            assert name not in standards.NAMES or standards.is_valid(name, key, digest, signature)


def test_a_packages_own_settings_go_along():
    makefile = project([measured("pkg_relic", "secp256r1")]).files["Makefile"].decode()
    assert re.search(r"(?m)^export RELIC_CONFIG_FLAGS = .*\\\n.*-DRAND=CALL", makefile)


def test_the_makefile_has_the_variant_the_stack_and_the_board(tmp_path):
    chosen = measured(
        "pkg_micro-ecc", "secp256r1", variant="asm-fast+O2", board="thingsat-up4", clock_mhz=168.0
    )
    folder, _ = emit(tmp_path, replace(chosen, firmware="riot", library_version="4b1709c17a"))
    lines = (folder / "Makefile").read_text().splitlines()
    assert {
        "USEPKG += micro-ecc",
        "CFLAGS += -DuECC_OPTIMIZATION_LEVEL=3",
        "CFLAGS_OPT = -O2",
        "CFLAGS += -DTHREAD_STACKSIZE_MAIN=2304",
        "EXTERNAL_BOARD_DIRS += $(CURDIR)/boards",
    } <= set(lines)
    assert (folder / "boards" / "thingsat-up4" / "Makefile.features").is_file()


def test_a_clang_winner_asks_for_clang(tmp_path):
    for name, compiler in (("gcc", "gcc-12.2.1"), ("clang", "clang-14.0.6")):
        folder = write(tmp_path / name, measured("pkg_monocypher", "ed25519", compiler=compiler))
        assert ("TOOLCHAIN = llvm" in (folder / "Makefile").read_text()) == (name == "clang")


def test_the_esp32_c3_gets_its_measured_clock_and_riots_stack(tmp_path):
    chosen = measured("pkg_monocypher", "ed25519", board="esp32c3-devkit", clock_mhz=160.0)
    makefile = (emit(tmp_path, chosen)[0] / "Makefile").read_text()
    assert "CFLAGS += -DCONFIG_ESP32C3_DEFAULT_CPU_FREQ_MHZ_160\n" in makefile
    assert int(re.search(r"THREAD_STACKSIZE_MAIN=(\d+)", makefile)[1]) >= 3584 + 900


@pytest.mark.slow
@pytest.mark.parametrize(
    ("app", "algorithm", "operation"),
    [
        ("pkg_micro-ecc", "secp256r1", "sign"),
        ("pkg_micro-ecc", "secp256r1", "shared-secret"),
        ("pkg_libhydrogen", "hydro-kx-n", "encaps"),
        ("pkg_libhydrogen", "hydro-secretbox", "encrypt"),
        ("pkg_monocypher", "ed25519", "sign"),
        ("pkg_tweetnacl", "x25519", "keygen"),
        ("pkg_pqclean", "sphincs-sha2-256f", "keygen"),
    ],
)
def test_what_needs_randomness_links_only_with_a_true_source(tmp_path, app, algorithm, operation):
    folder, output = emit(tmp_path, measured(app, algorithm, operation))
    assert "does not link until" in output
    assert "undefined reference to `glue_random'" in make(folder).stderr
    assert run_here(folder).returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("app", "algorithm"),
    [
        ("pkg_libhydrogen", "hydro-sign"),
        ("pkg_libhydrogen", "hydro-hash"),
        ("pkg_tweetnacl", "ed25519"),
        ("pkg_p256-m", "secp256r1"),
        ("pkg_mbedtls", "secp256r1"),
        ("pkg_wolfcrypt", "ed25519"),
        ("pkg_mldsa-native", "ml-dsa-44"),
    ],
)
def test_what_has_no_secret_links_without_a_source(tmp_path, app, algorithm):
    folder = write(tmp_path, measured(app, algorithm))
    done = make(folder, "term")
    assert done.returncode == 0, done.stderr
    assert not (folder / "glue_random.c").exists()


@pytest.mark.parametrize(
    "app", ["pkg_micro-ecc", "pkg_monocypher", "pkg_libhydrogen", "pkg_mbedtls"]
)
def test_a_row_without_riot_gets_the_source_that_was_measured(tmp_path, app):
    application = all_applications()[app]
    folder = write(tmp_path, measured(app, next(iter(application.algorithms))))
    assert "USEPKG" not in (folder / "Makefile").read_text()
    assert (folder / "lib" / application.standalone[0].archive.package).is_dir()


def test_a_version_that_cannot_be_written_is_named(tmp_path):
    _, output = emit(tmp_path, measured("pkg_monocypher", "ed25519", library_version="3.1.2"))
    assert "figures are of monocypher 3.1.2" in output
    assert "This is 4.0.2" in output


def test_riots_package_must_be_the_measured_version(tmp_path):
    folder, _ = emit(tmp_path, measured("pkg_monocypher", "ed25519", firmware="riot"))
    package = tmp_path / "riot" / "pkg" / "monocypher" / "Makefile"
    package.parent.mkdir(parents=True)
    (tmp_path / "riot" / "Makefile.include").write_text("all: ; @echo built\n")

    def build(pin, *settings):
        package.write_text(f"PKG_VERSION={pin}\n")
        done = make(folder, *settings, base=tmp_path / "riot")
        return done.stdout + done.stderr

    assert build("0d85f98c9d9b0227e42cf795cb527dff372b40a4") == "built\n"
    assert "monocypher 4.0.2 was measured" in build("1234567890")
    assert build("1234567890", "ANY_VERSION=1") == "built\n"


@pytest.mark.parametrize(("board", "is_mended"), [("thingsat-up4", True), ("nucleo-f446re", False)])
def test_the_heap_stays_out_of_an_stm32f405s_missing_ram(board, is_mended):
    made = project([row(board=board, clock_mhz=None)])
    assert (b"RAM_LEN := 131072" in made.files["Makefile"]) == is_mended


def test_psa_leaves_riots_generator_seeded(tmp_path):
    chosen = measured("psa_crypto", "sha256", firmware="riot")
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
    with locked(Path(RIOTBASE)):
        assert make(folder, base=RIOTBASE).returncode == 0
    (image,) = folder.glob("bin/*/*.elf")
    output = run_command("time", image, *question[:2], "--function", "glue_verify")
    assert "The signature is valid." in output
    timed = re.search(r"glue_verify.*?([\d.]+) ms", output)
    assert float(timed[1]) == pytest.approx(float(promised[1]), rel=0.03)


@needs_riot
@pytest.mark.parametrize(
    ("app", "algorithm", "operation", "links"),
    [
        ("pkg_mbedtls", "sha256", "hash", True),
        ("pkg_mbedtls", "secp256r1", "verify", True),
        ("pkg_micro-ecc", "secp256r1", "verify", True),
        ("psa_crypto", "secp256r1", "verify", True),
        ("psa_crypto", "ed25519", "verify", True),
        ("psa_crypto", "sha256", "hash", True),
        ("psa_crypto", "secp256r1", "sign", False),
        ("pkg_libhydrogen", "hydro-sign", "sign", False),
        ("pkg_tweetnacl", "ed25519", "keygen", False),
    ],
)
def test_riots_packages_do_not_fall_back_on_its_generator(
    tmp_path, app, algorithm, operation, links
):
    """nucleo-f446re has no hardware generator."""
    write(tmp_path, measured(app, algorithm, operation, firmware="riot", library_version=""))
    with locked(Path(RIOTBASE)):
        done = make(tmp_path, base=RIOTBASE)
    assert (done.returncode == 0) == links, done.stderr
    assert links or "undefined reference to `glue_random'" in done.stderr
