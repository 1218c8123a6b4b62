"""The host confirms what a board has computed, on every way by which a row is stored."""

import shutil
from dataclasses import replace

import pytest

from mcubench.catalogue.algorithms import shared_algorithms
from mcubench.catalogue.boards import find_board
from mcubench.reference import standards
from mcubench.reference.proofs import is_right, rounds_in
from mcubench.results.load import load_results
from mcubench.runner.boardless import Boardless
from mcubench.runner.measure import measure
from mcubench.runner.planner import Selection, virtual_jobs
from mcubench.virtual.board import VirtualBoard
from support.firmware import APPS, build, emulate
from support.pty_board import PtyBoard, once

BOARD = "nucleo-f446re"
LONG_MESSAGE = APPS / "long-message"


def rows_in(folder):
    return [row for row in load_results(folder)[0].records if row.source != "published"]


def run(mcubench, folder, app, size, status):
    chosen = ("--board", BOARD, "--app", app, "--firmware", "standalone", "--sizes", size)
    return mcubench("run", *chosen, "--out", folder, status=status)


def planted(folder, fault):
    app = shutil.copytree(LONG_MESSAGE, folder / "long-message", dirs_exist_ok=True)
    main = app / "main.c"
    main.write_text(main.read_text().replace("digest[63] ^= (uint8_t)(size >> 8);", fault))
    return app


@pytest.mark.slow
def test_a_wrong_digest_at_a_measured_size_has_no_figure(mcubench, tmp_path):
    output = run(mcubench, tmp_path, LONG_MESSAGE, 1024, status=1)
    assert "the digest for 1,024 bytes is not what sha512 gives on the host" in output
    (row,) = rows_in(tmp_path)
    assert (row.status, row.time_us, row.flash_bytes) == ("check-failed", None, None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        *((f"digest[0] ^= size == {it};", f"for {it} bytes") for it in (55, 56, 63, 64, 255, 256)),
        ("if (size == 111) return false;", "own check fails for a message of up to 111 bytes"),
        ("if (size == 55) __builtin_trap();", "a size that was not measured"),
    ],
)
def test_so_has_one_at_a_size_where_padding_goes_wrong(mcubench, tmp_path, fault, words):
    assert words in run(mcubench, tmp_path / "out", planted(tmp_path, fault), 16, status=1)
    assert [(row.message_bytes, row.status) for row in rows_in(tmp_path / "out")] == [
        (16, "check-failed")
    ]


@pytest.mark.slow
def test_the_latest_run_counts_either_way(mcubench, tmp_path):
    for fault, status in (("", "ok"), ("digest[0] ^= size == 56;", "check-failed"), ("", "ok")):
        run(mcubench, tmp_path / "out", planted(tmp_path, fault), 16, status=int(status != "ok"))
        assert [row.status for row in rows_in(tmp_path / "out")] == [status]


@pytest.mark.slow
def test_over_a_serial_port_even_if_the_proof_is_lost_once(mcubench, tmp_path):
    image = build(str(planted(tmp_path, "digest[0] ^= size == 512;"))).link("all").path
    lose = once(b"proof sha512 digest", lambda _board, _line: b"")
    with PtyBoard(tmp_path / "tty", image, spoil=lose) as board:
        mcubench("run", "--port", board.link, "--sizes", 512, "--out", tmp_path / "out", status=1)
    assert [row.status for row in rows_in(tmp_path / "out")] == ["check-failed"]


def log_from_reset(app, algorithm):
    """As `make term` shows it: nobody has asked for proofs."""
    image = build(str(app), algorithm=algorithm).link(f"only_{algorithm.replace('-', '_')}").path
    log = b""
    with VirtualBoard(find_board(BOARD), image) as board:
        while b"Enter runs again" not in log:
            assert board.seconds < 60
            log += board.run(0.5)
    return log


@pytest.mark.slow
def test_an_imported_log_loses_only_the_wrong_builds_figures(mcubench, tmp_path):
    logs = (log_from_reset(app, "sha512") for app in (LONG_MESSAGE, "pkg_monocypher"))
    (tmp_path / "saved.log").write_bytes(b"".join(logs))
    mcubench("import", tmp_path / "saved.log", "--out", tmp_path / "out", status=1)
    found = {(row.library, row.status) for row in rows_in(tmp_path / "out")}
    assert found == {("long-message", "check-failed"), ("monocypher", "ok")}


def spoiled(one):
    """With a bit flipped in its output."""
    name, value = list(one.values.items())[-1]
    return replace(
        one, values=one.values | {name: value[:-9] + bytes([value[-9] ^ 1]) + value[-8:]}
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("app", "algorithm"),
    [
        ("pkg_mbedtls", "aes-128-cbc"),
        ("pkg_mbedtls", "aes-128-gcm"),
        ("pkg_mbedtls", "hmac-sha256"),
        ("pkg_monocypher", "ed25519"),
        ("pkg_p256-cortex-m4", "secp256r1"),
    ],
)
def test_the_short_proofs_of_a_terminals_log_are_enough(app, algorithm):
    log = log_from_reset(app, algorithm)
    rounds = list(rounds_in(log))
    assert max(len(line) for line in log.splitlines() if b" proof " in line) < 200
    assert max(it.message_bytes for it in rounds) == 1024
    assert {(is_right(it), is_right(spoiled(it))) for it in rounds} == {(True, False)}


@pytest.mark.slow
def test_a_long_key_that_was_cut_is_not_taken_for_a_wrong_one():
    assert {is_right(it) for it in rounds_in(log_from_reset("pkg_pqclean", "ml-kem-512"))} == {None}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("app", "algorithm"),
    [
        *(
            ("pkg_wolfcrypt", it)
            for it in ("shake128", "ascon-hash256", "ascon-aead128", "dh-2048")
        ),
        *(("pkg_wolfcrypt", it) for it in ("rsa-1024", "secp112r1", "aes-128-ccm", "aes-128-cmac")),
        *(("pkg_pqclean", it) for it in ("ml-kem-512", "ml-dsa-44", "falcon-512")),
        *(("pkg_monocypher", it) for it in ("blake2b", "x25519", "xchacha20-poly1305", "poly1305")),
        ("pkg_tweetnacl", "xsalsa20-poly1305"),
    ],
)
def test_each_standard_is_confirmed_and_a_flipped_bit_is_not(app, algorithm):
    selection = Selection((BOARD,), (app,), (), (algorithm,), ("standalone",), (32,), runs=1)
    (job,) = virtual_jobs(selection)
    rounds = [it for it in rounds_in(measure(job, Boardless()).entry().log) if it.values]
    assert {(is_right(it), is_right(spoiled(it))) for it in rounds} == {(True, False)}


@pytest.mark.slow
def test_an_algorithm_without_a_standard_is_left_to_the_board():
    log = emulate("pkg_libhydrogen", algorithm="hydro-hash", sizes=(16,), proofs=True).log
    assert [is_right(it) for it in rounds_in(log)] == [None]


def test_only_these_algorithms_have_no_reference():
    """LMS only verifies a signature that the host has made."""
    primitives = {name for name, it in shared_algorithms().items() if not it.kind.is_whole_job}
    assert primitives - standards.NAMES == {
        *("eddsa-blake2b", "hydro-sign", "hydro-kx-n", "hydro-hash", "hydro-secretbox"),
        *("lith-sign", "gimli-hash", "qdsa", "lms-h10-w2", "lms-h10-w4", "lms-h10-w8"),
    }
