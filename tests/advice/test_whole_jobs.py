"""What `pick` and the pages say of RIOT's SUIT and of handshakes."""

import json
import re
from dataclasses import replace

import pytest

from mcubench import paths
from mcubench.results.table import read_csv
from mcubench.runner.planner import Selection, virtual_jobs
from mcubench.studies.advice import suit
from mcubench.studies.exchange import air
from support.command import run_command
from support.firmware import needs_riot
from support.rows import csv_file, row

CUBESAT = ("--board", "thingsat-up4", "--operation", "update", "--size", "200KB")
HANDSHAKE = ("--board", "nucleo-f446re", "--operation", "handshake")


def suit_rows(variant, verify_us):
    steps = [("parse-manifest", None, 400), ("verify-manifest", None, verify_us)]
    for size in (4096, 32768):
        steps += [("hash-image", size, size), ("check-update", size, size + 400 + verify_us)]
    columns = {"app": suit.APP, "variant": variant}
    return [
        row("suit-ed25519", "riot-suit", time, operation=name, message_bytes=size, **columns)
        for name, size, time in steps
    ]


def test_suit_is_riots_own_figure_at_the_images_size(tmp_path):
    rows = [row(), row("sha256", "bearssl", operation="hash", message_bytes=1024)]
    rows += [*suit_rows("hacl+O2", 299_600), *suit_rows("c25519", 799_600)]
    rows += [replace(it, variant="monocypher") for it in suit_rows("", 1)[:-1]]  # it lacks a row
    results = csv_file(tmp_path / "results.csv", rows)
    question = ("--board", "nucleo-f446re", "--operation", "update", "--size", 100_000)
    output = run_command("pick", *question, "--results", results)
    lines = r"\n +USEMODULE \+= libcose_crypt_hacl\n +CFLAGS_OPT = -O2\n"
    assert re.search(rf"SUIT +RIOT's own takes 900 ms, or 400 ms with .*{lines}", output)


def test_the_lines_for_a_makefile_are_those_that_were_measured(reference):
    makefile = (paths.APPLICATIONS / suit.APP / "Makefile").read_text()
    builds = suit.riot_suits(read_csv(reference))
    lines = {line for it in builds for line in it.makefile_lines() if "CFLAGS_OPT" not in line}
    assert len(lines) == 3
    assert all(line in makefile for line in lines)


def test_the_parts_of_suit_add_up(reference):
    builds = suit.riot_suits(read_csv(reference))
    assert len(builds) > 20
    for it in builds:
        parts = (it.time_us(name, 32768) for name in it.rows if name != "check-update")
        assert sum(parts) == pytest.approx(it.whole.time_us, rel=0.03)


def test_one_page_answers_the_cubesats_question_as_pick_does(shipped):
    said = run_command("pick", *CUBESAT)
    best, riots = re.search(
        r"(?s): (\S+ m?s) \(virtual\).*RIOT's own takes (\S+ m?s),", said
    ).groups()
    first = (shipped / "results" / "updates.md").read_text().split("\n\n")[2]
    assert first.startswith(f"On thingsat-up4, RIOT's own check takes **{riots}**")
    assert f"The best safe choice takes **{best}**" in first


@needs_riot
@pytest.mark.parametrize("variant", ["c25519", "monocypher", "hacl"])
def test_riots_suit_accepts_its_envelopes(tmp_path, variant):
    job = ("--board", "nucleo-f446re", "--app", suit.APP, "--variant", variant, "--sizes", 16)
    run_command("run", "--virtual", *job, "--out", tmp_path)
    (measured,) = suit.riot_suits(read_csv(tmp_path / "results.csv"))
    assert measured.whole.flash_bytes > 10_000
    assert "RIOT's own check takes" in (tmp_path / "updates.md").read_text()


def handshakes(*options, status=0):
    output = run_command("pick", *HANDSHAKE, "--format", "json", *options, status=status)
    return json.loads(output)


def test_a_handshake_is_chosen_by_the_same_rules():
    usual = handshakes()
    assert (usual["recommendation"]["algorithm"], usual["recommendation"]["sent_bytes"]) == (
        "edhoc",
        56,
    )
    why = {(it["algorithm"], it["library"]): it["risks"] for it in usual["passed_over"]}
    assert "whoever gets its key can read past sessions" in why["dtls12-psk", "tinydtls"]
    assert "it is under GPL-3.0" in why["dtls13-ecdsa-rpk", "wolfssl-dtls"]
    assert handshakes("--licence", "any")["recommendation"]["variant"].startswith("asm")
    assert handshakes("--algorithm", "dtls12-psk")["recommendation"]["library"] == "tinydtls"
    assert handshakes("--post-quantum")["recommendation"]["algorithm"] == "dtls13-hybrid-rpk"
    assert handshakes("--max-flash", "5KB", status=1)["nearest_misses"]


def test_a_handshake_bears_the_leaks_of_its_curve():
    tiny = handshakes("--algorithm", "dtls12-ecdsa-rpk")["recommendation"]
    assert tiny["timing"] == "varies with the secret"
    slow = ("--board", "nucleo-l073rz", "--library", "mbedtls")
    mbed = handshakes("--algorithm", "dtls12-ecdsa-x509", *slow)["recommendation"]
    assert "builds like it vary with the secret" in mbed["risks"]


def test_emit_says_that_it_writes_no_handshake(tmp_path):
    output = run_command("pick", *HANDSHAKE, "--emit", tmp_path / "app", status=2)
    assert "does not write handshakes" in output
    assert not (tmp_path / "app").exists()


@pytest.mark.parametrize(
    ("payload", "on_air"), [(37, 63), (107, 133), (108, 161), (199, 252), (200, 275)]
)
def test_a_datagram_is_cut_into_frames(payload, on_air):
    assert air.fragmented_802154_s(payload) == pytest.approx(on_air * 32e-6)


def test_a_message_size_does_not_reach_suit_whose_images_are_signed():
    (job,) = virtual_jobs(Selection(("nucleo-l053r8",), (suit.APP,), sizes=(32768,)))
    assert (job.request.sizes, job.recipe.message_max) == ((), 1024)


def test_a_handshakes_air_time_counts_one_firmwares_flights(reference, tmp_path):
    rows = [it for it in read_csv(reference, ["nucleo-f446re"]) if it.app == "pkg_lakers"]
    twice = [*rows, *(replace(it, firmware="riot") for it in rows)]
    output = run_command("pick", *HANDSHAKE, "--results", csv_file(tmp_path / "a.csv", twice))
    assert "5.73 ms on IEEE 802.15.4" in output
    bare = [replace(it, sent_bytes=None, received_bytes=None) for it in rows]
    output = run_command("pick", *HANDSHAKE, "--results", csv_file(tmp_path / "b.csv", bare))
    assert "on the air" not in output
