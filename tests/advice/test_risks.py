"""The default answer is safe, or says first that it is not."""

import json
from functools import partial

import pytest

from mcubench.catalogue.algorithms import all_kinds
from mcubench.catalogue.applications import all_algorithms, all_applications
from mcubench.catalogue.boards import all_boards
from mcubench.results.load import load_results
from mcubench.results.table import COLUMNS
from mcubench.results.verdicts import subject_of
from mcubench.studies.advice.asking import advice_from
from mcubench.studies.advice.listing import as_json
from mcubench.studies.advice.question import Question
from mcubench.studies.advice.verdicts import Verdicts
from mcubench.studies.advice.wording import screen
from mcubench.studies.check.verdicts import CHECKS, CheckVerdict
from mcubench.studies.leak.verdicts import LEAKS, UNVARYING, VARIES, Verdict
from support.rows import csv_file
from support.rows import row as made_up

BOARD = "nucleo-f401re"  # no published row competes here
row = partial(made_up, board=BOARD, clock_mhz=84.0, operation="hash", compiler="gcc-12")
SAFE = row("sha256", "bearssl", 9000.0, library_version="0.6")
agreeing = partial(row, "x25519", operation="shared-secret", message_bytes=None)
FAST, SLOW = agreeing("fast"), agreeing("slow", 9000.0)


def about(record):
    return subject_of(record) | {"algorithm": record.algorithm, "operation": record.operation}


def traced(record, **columns):
    usual = {"method": "trace", "verdict": UNVARYING, "forgeries": 0}
    return Verdict(**about(record) | usual | columns)


def checked(record, failed=0):
    return CheckVerdict(**about(record), passed=100, failed=failed)


@pytest.fixture
def pick(mcubench, tmp_path):
    def run(rows, *options, verdicts=(), status=0):
        for it in verdicts:
            (LEAKS if isinstance(it, Verdict) else CHECKS).save(tmp_path, [it])
        question = ("--board", rows[0].board, "--operation", rows[0].operation, *options)
        results = csv_file(tmp_path / "results.csv", rows)
        return mcubench("pick", *question, "--results", results, status=status)

    return run


@pytest.mark.parametrize(
    ("faster", "reason", "flag"),
    [
        (row("hydro-hash", "libhydrogen"), "it is no standard", ("--algorithm", "hydro-hash")),
        (row("sha256", "tinycrypt"), "tinycrypt is not maintained", ("--library", "tinycrypt")),
        (
            row("sha256", "mbedtls", library_version="2.28.0"),
            "mbedtls 2.28.0 is replaced by 3.6.6",
            ("--allow-risky",),
        ),
        (row("sha256", "wolfcrypt"), "it is under GPL-3.0", ("--licence", "any")),
    ],
)
def test_what_is_passed_over_gets_a_line_and_can_be_admitted(pick, faster, reason, flag):
    name = f"{faster.algorithm}, {faster.library}"
    first, *rest = pick([SAFE, faster]).splitlines()
    assert first == "Use sha256, bearssl: 9.00 ms (virtual). Licence: MIT."
    assert f"  1.00 ms {name}: {reason}" in rest
    assert f"Use {name}: " in pick([SAFE, faster], *flag)


def test_if_only_a_risky_build_fits_that_comes_first(pick):
    lines = pick([SAFE, row("sha256", "tinycrypt")], "--max-time", "2ms").splitlines()
    assert lines[0].startswith("Nothing that fits is free of risk. Licence of the best: BSD")
    assert lines[2] == "Warning: tinycrypt is not maintained."


@pytest.mark.parametrize(
    ("verdicts", "reason"),
    [
        ([traced(FAST, verdict=VARIES), checked(FAST)], "its time varies with the secret"),
        ([traced(FAST, m3_multiply="mul"), checked(FAST)], "its time varies with the secret"),
        ([traced(FAST), checked(FAST, failed=2)], "it fails Wycheproof in 2 of 102 cases"),
        ([checked(FAST)], "its timing is not examined"),
        ([traced(FAST, variant="O3"), checked(FAST)], "its timing is not examined"),
        ([traced(FAST, compiler="gcc-14"), checked(FAST)], "its timing is not examined"),
        ([traced(FAST)], "it is not checked against Wycheproof"),
    ],
)
def test_an_examined_build_beats_a_faster_one(pick, verdicts, reason):
    answer = pick([FAST, SLOW], verdicts=[traced(SLOW), checked(SLOW), *verdicts])
    assert answer.startswith("Use x25519, slow")
    assert f"x25519, fast: {reason}" in answer


def test_an_untraced_level_of_a_leaky_library_is_no_way_out(pick):
    rows = [agreeing("fast", 500.0, variant="O3"), FAST, SLOW]
    answer = pick(rows, verdicts=[traced(FAST, verdict=VARIES, branch="f"), checked(FAST)])
    assert "Use x25519, slow" in answer
    assert "x25519, fast O3: builds like it vary" in answer


def test_having_no_cases_is_no_way_out_for_a_library_that_fails_them(pick):
    standard, other = (row(it, "mine", operation="verify") for it in ("ed25519", "eddsa-blake2b"))
    assert "Use ed25519" in pick([standard, other], verdicts=[checked(standard, failed=1)])


@pytest.mark.parametrize("library", ["mldsa-native", "liboqs"])
def test_an_untraced_size_of_a_scheme_that_always_varies_is_no_way_out(library):
    untraced = row("ml-dsa-87", library, operation="sign")
    assert Verdicts().timing(untraced).is_suspect


@pytest.mark.parametrize(
    ("board", "columns", "expected"),
    [
        ("nucleo-f446re", {}, UNVARYING),
        ("nucleo-f446re", {"uncached_address": "f"}, UNVARYING),
        ("nrf52dk", {"uncached_address": "f"}, "not examined"),  # it has no cache for data
        ("nrf52dk", {"verdict": VARIES, "branch": "f"}, VARIES),
        ("nucleo-f103rb", {}, "not examined"),
    ],
)
def test_a_verdict_holds_for_the_same_code_behind_the_same_caches(pick, board, columns, expected):
    answer = pick([FAST], "--format", "json", verdicts=[traced(FAST, board=board, **columns)])
    assert json.loads(answer)["recommendation"]["timing"] == expected


@pytest.mark.parametrize(
    ("columns", "expected"),
    [({}, UNVARYING), ({"verdict": VARIES}, VARIES), ({"forgeries": None}, "not examined")],
)
def test_encrypting_is_judged_with_decrypting_and_its_forgeries(tmp_path, columns, expected):
    sealing = row("aes-128-gcm", "mine", operation="encrypt")
    LEAKS.save(tmp_path, [traced(sealing), traced(sealing, operation="decrypt", **columns)])
    assert Verdicts(tmp_path).timing(sealing).verdict == expected


def test_copyleft_is_written_only_when_accepted(pick, tmp_path):
    rows, out = [row("sha256", "riot-hashes", app="unkeyed_hash")], tmp_path / "app"
    refusal = pick(rows, "--emit", out, status=2)
    assert "Licence: LGPL-2.1" in refusal.splitlines()[0]
    assert "add --licence any" in refusal
    assert not out.exists()
    assert len(pick(rows, "--emit", out, "--licence", "LGPL").splitlines()) <= 24
    assert (out / "glue.c").is_file()


def test_json_has_the_columns_and_the_verdicts(pick):
    small = row("sha256", "bearssl", 20_000.0, variant="small", flash_bytes=500)
    answer = json.loads(pick([SAFE, small], "--format", "json"))
    best, (other,) = answer["recommendation"], answer["alternatives"]
    assert best.keys() >= set(COLUMNS)
    assert (best["median_us"], other["median_us"]) == (9000, 20_000)
    assert (best["licence"], best["conformance"], best["timing"]) == (
        "MIT",
        "no cases",
        "no secret",
    )
    nothing = json.loads(pick([SAFE], "--format", "json", "--max-flash", "1", status=1))
    assert nothing["recommendation"] is None
    assert nothing["nearest_misses"][0]["reasons"] == ["flash too large (10,000 B)"]


def test_every_library_of_ours_says_whether_it_is_maintained():
    assert [name for name, it in all_applications().items() if not it.upkeep] == []


OPERATIONS = {
    name
    for kind in all_kinds().values()
    for name in (*kind.all_operations, "sign-digest", "verify-digest", "update")
} - {"call", "process"}


def faults(best):
    """By the catalogue and the JSON alone."""
    algorithm = all_algorithms()[best["algorithm"]]
    for part in best.get("parts", [best]):
        upkeep = all_applications()[part["app"]].upkeep
        yield from ["not maintained"] * (upkeep.state == "retired")
        yield from ["is replaced"] * (part["library_version"] in upkeep.replaced)
    yield from ["a draft" if algorithm.draft else "no standard"] * (not algorithm.standard)
    yield from ["-bit security"] * (algorithm.security_bits < 128)
    yield from ["Wycheproof"] * (best["conformance"] in ("failed", "not checked"))
    yield from ["with the secret"] * (best["timing"] == VARIES)
    yield from ["not examined"] * (best["timing"] == "not examined")


@pytest.mark.slow
@pytest.mark.parametrize(
    "board", [it for it in all_boards().values() if it.has_virtual], ids=lambda it: it.name
)
def test_no_default_answer_takes_a_risk_without_saying_so_first(board):
    results, verdicts, answered = (
        load_results(None, [board.name], for_advice=True)[0],
        Verdicts(),
        set(),
    )
    measured = {it.operation for it in results.records if it.board == board.name}
    for operation in sorted(OPERATIONS & {*measured, "update"}):
        question = Question(board.name, operation, 200_000 if operation == "update" else None)
        advice = advice_from(results, question, verdicts)
        lines = screen(advice)
        assert len(lines) <= 24
        assert max(map(len, lines)) <= 100
        if not (best := json.loads(as_json(advice, is_complete=False))["recommendation"]):
            continue
        answered.add(operation)
        assert best["licence"] in lines[0]
        head = " ".join(" ".join(lines[:7]).split())
        found = list(faults(best))
        assert all(words in head for words in found), lines
        assert not found or lines[0].startswith("Nothing that fits"), lines
        assert (best["firmware_ram_bytes"] or 0) <= board.ram.size_bytes
        # RSA and handshakes are not traced.
        if board.quick and operation not in ("public", "private", "handshake"):
            assert best["timing"] != "not examined", lines
            assert best["conformance"] != "not checked", lines
    assert answered >= ({"verify", "sign", "encrypt", "update"} if board.quick else {"hash"})
