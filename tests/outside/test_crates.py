"""Applications in Rust."""

import pytest

from mcubench.build import crates
from mcubench.catalogue.applications import all_applications
from mcubench.catalogue.boards import find_board
from mcubench.errors import NoFigures
from mcubench.results.table import read_csv
from support.command import run_command
from support.firmware import RIOT


@pytest.fixture
def crate(tmp_path):
    run_command("new", tmp_path / "my-hash", "--rust")
    return tmp_path / "my-hash"


def run(crate, firmware="standalone", status=0):
    job = ("--board", "nucleo-f446re", "--app", crate, "--firmware", firmware, "--sizes", 64)
    output = run_command("run", "--virtual", *job, "--out", crate.parent / "out", status=status)
    (row,) = (it for it in read_csv(crate.parent / "out" / "results.csv") if it.app == "my-hash")
    return row, output


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.slow
@pytest.mark.parametrize("firmware", ["standalone", RIOT])
def test_a_new_crate_is_measured_and_an_edit_is_noticed(crate, firmware):
    row, _ = run(crate, firmware)
    assert row.ok
    assert row.library_version.startswith("0.1+rustc1.")
    assert 64 * 3 < row.median_cycles < 64 * 15
    edit(crate / "src" / "lib.rs", "0x01000193", "0x01000195")
    assert run(crate, firmware, status=1)[0].status == "check-failed"


@pytest.mark.slow
def test_rusts_own_complaint_is_shown(crate):
    edit(crate / "src" / "lib.rs", "u32::from(byte)", "byte")
    assert "error: mismatched types" in run(crate, status=1)[1]


def test_without_rust_it_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("MCUBENCH_CACHE", str(tmp_path))
    with pytest.raises(NoFigures, match="rustup target add thumbv6m-none-eabi") as raised:
        crates.find_rust("thumbv6m-none-eabi")
    assert raised.value.status == "needs-toolchain"


@pytest.mark.parametrize(
    ("board", "target"),
    [
        ("nucleo-l073rz", "thumbv6m-none-eabi"),
        ("nucleo-f103rb", "thumbv7m-none-eabi"),
        ("nucleo-f446re", "thumbv7em-none-eabihf"),
        ("lora-e5-dev", "thumbv7em-none-eabi"),
        ("b-u585i-iot02a", "thumbv8m.main-none-eabihf"),
        ("esp32c3-devkit", "riscv32imc-unknown-none-elf"),
    ],
)
def test_each_core_has_its_target(board, target):
    assert crates.rust_target(find_board(board).flags) == target


def test_make_bench_needs_no_rust():
    assert [it.name for it in all_applications().values() if it.is_crate and it.quick] == []
