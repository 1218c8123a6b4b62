"""DTLS and EDHOC on virtual boards, against the servers on this host."""

import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from mcubench.build.sources import source_folder
from mcubench.capture.conversation import capture
from mcubench.capture.emulated import EmulatedTarget
from mcubench.capture.peers import edhoc, openssl, wolfssl
from mcubench.capture.peers.server import new_key, scalar_of
from mcubench.capture.serial_port import Port, capture_port
from mcubench.capture.target import Request
from mcubench.catalogue.applications import all_applications
from mcubench.catalogue.boards import find_board
from mcubench.processes import run_program
from mcubench.results.table import read_csv
from mcubench.studies.exchange import air
from mcubench.virtual.board import VirtualBoard
from support.command import run_command
from support.firmware import build, needs_riot
from support.pty_board import PtyBoard

pytestmark = pytest.mark.slow

EVERY = [
    (app.name, name)
    for app in all_applications().values()
    for name, facts in app.algorithms.items()
    if facts.kind.name == "handshake"
]
PSK = ("pkg_tinydtls", "dtls12-psk")
STARTERS = {
    PSK: (openssl, "start_openssl"),
    ("pkg_wolfssl-dtls", "dtls12-ecdsa-x509"): (openssl, "start_openssl"),
    ("pkg_wolfssl-dtls", "dtls13-ecdsa-rpk"): (wolfssl, "start_wolfssl"),
    ("pkg_lakers", "edhoc"): (edhoc, "start_edhoc"),
}


def measured(folder, board, app, algorithm, *options):
    named = ("--board", board, "--app", app, "--algorithm", algorithm)
    output = run_command("exchange", *named, "--runs", 1, "--out", folder, *options)
    rows = {row.operation: row for row in read_csv(folder / "results.csv") if row.app == app}
    return rows.pop("handshake"), list(rows.values()), output


def image_of(app, algorithm):
    return build(app, algorithm=algorithm).image_for(algorithm, ("only",)).path


def statuses(app, algorithm):
    with VirtualBoard(find_board("nucleo-f446re"), image_of(app, algorithm)) as board:
        result = capture(EmulatedTarget("board", board), Request(algorithm, runs=1), 1)
    return {result.failure.status} if result.failure else {it.status for it in result.records()}


@pytest.fixture
def change_server(monkeypatch):
    """`change(server)` sees each server once it has started."""

    def patch(subject, change=lambda _server: None, may_be_impostor=True):
        module, name = STARTERS[subject]
        start = getattr(module, name)

        @contextmanager
        def changed(algorithm, is_impostor):
            with start(algorithm, is_impostor and may_be_impostor) as server:
                change(server)
                yield server

        monkeypatch.setattr(module, name, changed)

    return patch


@pytest.mark.parametrize("board", ["nucleo-f446re", "nucleo-l073rz"])
@pytest.mark.parametrize(("app", "algorithm"), EVERY)
def test_each_handshake_completes_where_it_fits(tmp_path, board, app, algorithm):
    is_tight = (board, app) == ("nucleo-l073rz", "pkg_wolfssl-dtls")
    whole, flights, output = measured(
        tmp_path, board, app, algorithm, *(["--variant", "small"] if is_tight else [])
    )
    if is_tight and "hybrid" in algorithm:
        assert whole.status == "does-not-fit"
        return
    assert {row.status for row in (whole, *flights)} == {"ok"}
    assert whole.median_cycles == sum(row.median_cycles for row in flights)
    assert whole.stack_bytes == max(row.stack_bytes for row in flights) > 500
    assert whole.sent_bytes + whole.received_bytes == sum(air.datagram_sizes(flights)) > 100
    assert whole.flash_bytes > 15_000
    assert f"{whole.sent_bytes:,}" in output
    page = (tmp_path / "handshakes.md").read_text()
    assert ("the same library" in page) == algorithm.startswith("dtls13")
    if algorithm == "edhoc":
        assert air.datagram_sizes(flights) == [37, 45, 19]  # as the IETF has calculated
    if "hybrid" in algorithm:
        assert flights[0].sent_bytes > 1184 + 65  # the two public keys


@needs_riot
@pytest.mark.parametrize(("app", "algorithm"), EVERY)
def test_it_completes_under_riot(tmp_path, app, algorithm):
    whole, _, _ = measured(tmp_path, "nucleo-f446re", app, algorithm, "--firmware", "riot")
    assert (whole.status, whole.firmware) == ("ok", "riot")


@pytest.mark.parametrize("subject", STARTERS)
def test_a_device_that_connects_to_the_impostor_gets_no_figure(change_server, subject):
    change_server(subject, may_be_impostor=False)
    assert statuses(*subject) == {"check-failed"}


@pytest.mark.parametrize("subject", STARTERS)
def test_the_server_refuses_a_device_with_another_key(change_server, subject):
    def swap(server):
        secret = scalar_of(new_key())[: len(server.credentials.secret)]
        server.credentials = replace(server.credentials, secret=secret)

    change_server(subject, swap)
    assert statuses(*subject) == {"check-failed"}


@pytest.mark.parametrize("subject", STARTERS)
def test_a_handshake_without_data_after_it_gets_no_figure(change_server, subject):
    def spoil(server):
        answer = server.answer_data
        server.answer_data = lambda data: (sealed := answer(data))[:-1] + bytes([sealed[-1] ^ 1])

    change_server(subject, spoil)
    assert statuses(*subject) == {"check-failed"}


@pytest.mark.parametrize("app", ["pkg_mbedtls-dtls", "pkg_wolfssl-dtls"])
def test_a_certificate_for_another_name_is_refused(change_server, app):
    def rename(server):
        server.credentials = replace(server.credentials, server_name=b"other.test")

    change_server(PSK, rename)
    assert statuses(app, "dtls12-ecdsa-x509") == {"check-failed"}


def test_a_point_off_the_curve_does_not_halt_lakers(change_server):
    def off_curve(server):
        server.answer_flight = lambda _: b"\x58\x2b" + (1).to_bytes(32) + bytes(11)

    change_server(("pkg_lakers", "edhoc"), off_curve)
    assert statuses("pkg_lakers", "edhoc") == {"check-failed"}


def test_what_openssl_repeats_for_a_slow_device_is_left_out(change_server):
    sizes = []

    def slow(server):
        answer = server.answer_flight

        def late(datagram):
            time.sleep(1.3 if len(sizes) == 2 else 0)  # it repeats after a second
            sizes.append(len(flight := answer(datagram)))
            return flight

        server.answer_flight = late

    change_server(PSK, slow)
    assert statuses(*PSK) == {"ok"}
    assert sizes[2] == 14 + 53  # ChangeCipherSpec and Finished


def test_without_openssl_it_says_so(monkeypatch, tmp_path):
    command = openssl.running
    monkeypatch.setattr(openssl, "running", lambda words, cwd: command([tmp_path / words[0]], cwd))
    assert statuses(*PSK) == {"needs-toolchain"}


def test_over_a_serial_port_damaged_bytes_are_not_the_librarys_fault(tmp_path):
    spoiled = []

    def hear(data):
        if not spoiled and data.startswith(b"16fe"):
            spoiled.append(data)
            return b"17" + data[2:]
        return data

    with PtyBoard(tmp_path / "port", image_of(*PSK), hear=hear):
        result = capture_port(Port(str(tmp_path / "port")), Request(PSK[1], runs=2))
    assert spoiled
    assert result.failure is None
    assert (result.records()[-1].operation, result.records()[-1].runs) == ("handshake", 2)


def test_the_hosts_server_compiles_without_a_warning():
    own = Path(wolfssl.__file__).with_name("wolfssl_server")
    library = source_folder(all_applications()["pkg_wolfssl-dtls"].standalone[0].archive)
    flags = ("-Wall", "-Wextra", "-Werror", "-fsyntax-only", "-DWOLFSSL_USER_SETTINGS")
    done = run_program(["cc", *flags, f"-I{own}", f"-isystem{library}", own / "server.c"])
    assert done.ok, done.output
