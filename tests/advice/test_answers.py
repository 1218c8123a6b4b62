"""What `pick` says beside its winner, and its answer for an update."""

import re
import shlex
from dataclasses import replace
from functools import partial

import pytest

from support.command import run_command
from support.rows import csv_file
from support.rows import row as made_up

BOARD = "nucleo-f401re"  # no published row competes here
row = partial(made_up, board=BOARD, clock_mhz=84.0)
STRONG = row("secp256r1", "micro-ecc", 60_000, flash_bytes=9_000)
WEAKER = row("secp224r1", "micro-ecc", 40_000, flash_bytes=5_000)
HASHES = [
    row("sha256", "mbedtls", 10 + 20 * blocks, operation="hash", message_bytes=size)
    for size, blocks in ((32, 1), (1024, 17))
]


@pytest.fixture
def pick(tmp_path):
    def run(rows, options="", status=0):
        question = (
            f"--board {BOARD} --operation {rows[0].operation} --allow-risky {options}".split()
        )
        results = csv_file(tmp_path / "results.csv", rows)
        return run_command("pick", *question, "--results", results, status=status)

    return run


def test_128_bits_come_first_and_the_faster_weaker_choice_after(pick):
    first, _, rest = pick([STRONG, WEAKER]).partition("passed over")
    assert "Use secp256r1" in first
    assert "secp224r1" not in first
    assert "secp224r1, micro-ecc: it has only 112-bit security" in rest
    assert "To admit them: --min-security" in rest


def test_it_falls_back_with_a_warning(pick):
    output = pick([STRONG, WEAKER], "--max-time 50ms")
    assert "Use secp224r1" in output
    assert output.startswith("Nothing that fits is free of risk")
    assert "Warning: it has only 112-bit security" in output


@pytest.mark.parametrize("told", ["--min-security 112", "--algorithm secp224r1", "--allow-weak"])
def test_the_user_may_ask_for_less(pick, told):
    output = pick([STRONG, WEAKER], told)
    assert "Use secp224r1" in output
    assert "Nothing that fits" not in output


def test_of_times_that_the_model_cannot_tell_apart_the_smaller_wins(pick):
    large = row("secp256r1", "micro-ecc", 58_000, flash_bytes=18_000, variant="O3")
    output = pick([STRONG, large])
    assert "Use secp256r1, micro-ecc: 60.0 ms" in output
    assert "58.0 ms secp256r1, micro-ecc O3: within the model's error" in output
    assert "Use secp256r1, micro-ecc O3" in pick(
        [STRONG, row("secp256r1", "micro-ecc", 57_000, flash_bytes=18_000, variant="O3")]
    )
    real = [replace(it, source="hardware") for it in (STRONG, large)]
    assert "Use secp256r1, micro-ecc O3" in pick(real)


def test_a_long_answer_keeps_to_a_screen_with_the_ends_of_the_trade_off(pick):
    unbeaten = [
        row("ed25519", f"lib{at:02}", 1000 * at, flash_bytes=30_000 - 1000 * at)
        for at in range(1, 21)
    ]
    weaker = [row("secp224r1", f"weaker{at}", 100 + at) for at in range(30)]
    short = pick([*unbeaten, *weaker])
    assert len(short.splitlines()) <= 24
    assert re.findall(r"(?m)^  ed25519, lib(\d+)", short) == ["02", "03", "04", "05", "20"]
    assert "weaker0: it has only 112-bit security. Likewise weaker1, " in short
    whole = pick([*unbeaten, *weaker], "--all")
    assert len(re.findall(r"(?m)^(ed25519|secp224r1) ", whole)) == 50


def test_when_nothing_fits_the_nearest_build_is_shown(pick):
    frugal = row("secp256r1", "micro-ecc", 90_000, variant="small", stack_bytes=400)
    output = pick([STRONG, frugal], "--max-ram 300", status=1)
    assert "secp256r1, micro-ecc small: RAM too large (500 B)" in output
    assert "1,000 B" not in output


def test_a_signature_that_the_chip_cannot_hold_is_not_recommended(pick):
    on_chip = partial(made_up, board="nucleo-l053r8", clock_mhz=32.0, library="mine")
    rows = [on_chip("slh-dsa-sha2-128s"), on_chip("lms-h10-w8", time_us=9000.0)]
    question = "--board nucleo-l053r8 --post-quantum"
    assert "Use lms-h10-w8" in pick(rows, question)
    assert "the firmware outgrows the chip's RAM" in pick(rows[:1], question, status=1)


def test_a_limit_on_ram_is_kept_by_the_whole_firmware_if_any_can(pick):
    rows = [row("lms-h10-w2", "mine"), row("lms-h10-w8", "mine", 9000)]
    output = pick(rows, "--max-ram 6KB")
    assert "Use lms-h10-w8" in output
    assert re.search(r"lms-h10-w2, mine: the whole firmware needs 7,\d+ B of RAM", output)
    tight = pick(rows, "--max-ram 2KB")
    assert tight.startswith("Nothing that fits")
    assert "Warning: the whole firmware needs" in tight


def test_too_slow_is_told_from_never_measured(pick):
    assert "Nothing that was measured meets" in pick([STRONG], "--max-time 1ms", status=1)
    unknown = pick([STRONG], "--post-quantum", status=1)
    assert "Nothing of this kind was measured" in unknown
    assert re.search(r"Not measured here: .*pqclean.*--measure runs them", unknown)
    certain = pick([row("secp256k1", "micro-ecc")], "--algorithm secp256k1 --max-time 1us", 1)
    assert "Nothing meets the limits" in certain


@pytest.mark.slow
def test_measure_runs_what_is_missing_once(tmp_path, without_riot):
    question = ("--board", "nrf52dk", "--operation", "verify", "--algorithm", "lms-h10-w4")
    question += ("--measure", "--results")
    assert "Use lms-h10-w4, wolfcrypt" in run_command("pick", *question, tmp_path / "new")
    logs = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.log")}
    assert "Not measured" not in run_command("pick", *question, tmp_path / "new")
    assert {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.log")} == logs
    assert len(logs) == 1


def test_an_update_is_the_hash_of_its_blocks_and_one_verification(pick):
    output = pick([STRONG, *HASHES], "--operation update --size 200KB")
    assert "Use secp256r1, micro-ecc with sha256, mbedtls: 124 ms" in output
    assert "64.0 ms to hash" in output  # 3,201 blocks of 20 µs
    assert "adds 19,000 B of flash" in output
    assert "suit-sha256-esp256-ecdh-a128ctr" in output
    assert "RIOT's own was not measured on this board" in output
    limited = pick([STRONG, *HASHES], "--operation update --size 200KB --max-time 100ms", 1)
    assert "too slow (124 ms)" in limited


@pytest.mark.parametrize("build", [{"variant": "O3"}, {"compiler": "clang-14.0.6"}])
def test_an_update_is_built_by_one_compiler_at_one_level(pick, build):
    update = "--operation update --size 200KB"
    faster = row("sha256", "wolfcrypt", 17, operation="hash", message_bytes=1024, **build)
    assert ": 124 ms" in pick([STRONG, *HASHES, faster], update)
    assert "no SHA-256 was measured that can be built" in pick([STRONG, faster], update, 1)
    assert ": 63.2 ms" in pick([replace(STRONG, **build), *HASHES, faster], update)


def test_a_hashs_licence_does_not_vouch_for_a_verifier_without_one(pick):
    rows, update = [row("ed25519", "mine"), *HASHES], "--operation update --size 200KB"
    assert "unknown and Apache-2.0" in pick(rows, update)
    assert "Nothing" in pick(rows, f"{update} --licence permissive", status=1)


def test_an_images_size_leads_to_update(pick):
    assert "use --operation update" in pick([STRONG], "--size 200KB", status=2)
    assert "needs the image's size" in pick([STRONG], "--operation update", status=2)


@pytest.mark.slow
def test_a_choice_with_secrets_has_its_leak_verdict(tmp_path, without_riot):
    what = ("--board", "nucleo-f446re", "--algorithm", "aes-128-cbc")
    question = ("pick", *what, "--operation", "encrypt", "--results", tmp_path)
    run_command(
        "run", *what, "--app", "mbedtls", "--variant", "O2", "--sizes", "16", "--out", tmp_path
    )
    output = run_command(*question)
    assert "timing: not examined" in output
    run_command(*shlex.split(re.search(r"mcubench (leak .*)", output.replace("\\\n", ""))[1]))
    assert "timing: varies with the secret (in an address)" in run_command(*question)
