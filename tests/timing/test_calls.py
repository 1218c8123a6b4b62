"""What counts as a call, and what it is charged with."""

import pytest

from timing.images import bare, document, of_source, picolibc, row, rows, time


@pytest.fixture
def image():
    return bare("calls.c", "other.c")


def test_min_median_and_max_are_those_of_the_calls(image):
    found = row(image, "varies")
    per_round = (found["median_cycles"] - found["min_cycles"]) / 10
    assert found["calls"] == 3
    assert 3 <= per_round <= 5
    assert found["max_cycles"] - found["min_cycles"] == 990 * per_round
    assert found["max_us"] == found["max_cycles"] / 16


def test_a_loop_to_the_first_instruction_is_not_a_call(image):
    found = row(image, "", "--call", "spin", "--arg", 100)
    assert (found["calls"], found["instructions"]) == (1, 3 * 100 + 1)


def test_a_direct_call_is_not_held_to_a_small_stack_for_interrupts():
    source = """
        int deep(int at) { volatile char room[2000]; room[at] = 1; return room[at]; }
        int main(void) { return 0; }"""
    found = row(of_source(source, ram_bytes=512), "", "--call", "deep", "--arg", 0)
    assert found["stack_bytes"] >= 2000


def test_a_tail_call_is_a_call_and_part_of_its_caller(image):
    found = rows(image, "jumps_to_inner inner")
    outer, inner = found.values()
    assert outer["calls"] == inner["calls"] == 1
    assert 0 < outer["max_cycles"] - inner["max_cycles"] < 15
    assert outer["stack_bytes"] == inner["stack_bytes"] == 8


def test_functions_that_jump_to_each_other(image):
    found = rows(image, "is_even is_odd")
    assert [it["calls"] for it in found.values()] == [6, 5]
    assert found["is_even"]["stack_bytes"] == 0


def test_every_recursive_call_counts_and_includes_its_own():
    found = rows(picolibc(), "fib main")
    assert (found["fib"]["calls"], found["fib"]["recursive_calls"]) == (177, 176)
    assert 88 * found["fib"]["min_cycles"] < found["fib"]["max_cycles"]
    assert found["fib"]["max_cycles"] < found["main"]["max_cycles"]
    assert found["fib"]["stack_bytes"] == 10 * 16


def test_calls_counts_the_outermost_ones():
    assert row(picolibc(), "fib", "--calls", 1)["calls"] == 177


def test_a_call_left_by_longjmp_has_no_figure(image):
    found = row(image, "escapes")
    assert (found["calls"], found["unfinished_calls"], found["recursive_calls"]) == (2, 1, 0)
    assert found["max_cycles"] < 30


def test_the_peak_stack_includes_callees_and_variable_arrays(image):
    found = rows(image, "leaf_of_1040_bytes caller_of_1048_bytes allocates")
    leaf, caller, allocates = (it["stack_bytes"] for it in found.values())
    assert (leaf, caller) == (1040, 1048)
    assert 2000 < allocates <= 2032


@pytest.mark.parametrize(
    ("grow", "shrink", "expected"),
    [
        ("sub.w sp, sp, #4096", "add.w sp, sp, #4096", 4096),
        ("subw sp, sp, #1004", "addw sp, sp, #1004", 1004),
        ("str r4, [sp, #-4]!", "ldr r4, [sp], #4", 4),
        ("strd r4, r5, [sp, #-16]!", "ldrd r4, r5, [sp], #16", 16),
        ("push.w {r4-r11}", "pop.w {r4-r11}", 32),
        ("vpush {d8-d10}", "vpop {d8-d10}", 24),
    ],
)
def test_each_way_to_take_stack(grow, shrink, expected):
    body = f"{grow}; {shrink}; {grow}; {shrink}; bx lr"
    image = of_source(
        f'__attribute__((naked)) void f(void) {{ __asm__("{body}"); }} int main(void) {{ f(); }}'
    )
    assert row(image, "f")["stack_bytes"] == expected


def test_stalls_are_what_the_wait_states_add(image):
    fast, slow = (row(image, "main", "--wait-states", count) for count in (0, 5))
    assert fast["flash_stall_cycles"] == 0
    assert slow["flash_stall_cycles"] == slow["median_cycles"] - fast["median_cycles"] > 0


_INTERRUPTED = """
volatile int ticks;
void SysTick_Handler(void) { volatile char big[400]; big[0] = 1; spin(200); ticks += big[0]; }
void SVC_Handler(void) { spin(1000); }
KEPT void work(void) { spin(10000); }
KEPT void system_call(void) { __asm__ volatile("svc 0"); }
int main(void) { TICK; work(); SYST_CSR = 0; system_call(); return 0; }
"""


@pytest.mark.parametrize("board", ["nucleo-f446re", "nucleo-l073rz", "b-u585i-iot02a"])
def test_interrupts_are_left_out_of_a_call(board):
    alone = row(of_source(_INTERRUPTED, "-DTICK=", board=board), "work", board=board)
    image = of_source(_INTERRUPTED, "-DTICK=tick_every(5000)", board=board)
    work, handler, call = rows(image, "work SysTick_Handler system_call", board=board).values()
    assert handler["calls"] >= 5
    assert work["max_cycles"] == pytest.approx(alone["max_cycles"], abs=2 * handler["calls"])
    assert (work["instructions"], work["stack_bytes"]) == (
        alone["instructions"],
        alone["stack_bytes"],
    )
    assert work["interrupt_cycles"] > handler["calls"] * handler["min_cycles"]
    assert (call["instructions"] > 3000, call["interrupt_cycles"]) == (True, 0)


@pytest.mark.parametrize("unprivileged", [0, 1])
def test_each_thread_is_charged_with_its_own_time(unprivileged):
    image = bare("threads.c", f"-DUNPRIVILEGED={unprivileged}", "-DTICK_CYCLES=3000")
    alone = row(image, "", "--call", "work", "--wait-states", 0)
    found = document(image, "work PendSV_Handler")
    work, switches = found["rows"]
    assert found["end"]["exit_status"] == 0
    assert (work["calls"], work["interrupted_calls"], work["recursive_calls"]) == (6, 6, 0)
    assert work["instructions"] == alone["instructions"]
    for figure in ("min_cycles", "max_cycles"):
        assert work[figure] == pytest.approx(alone[figure], abs=20)
    assert switches["calls"] > 30


def test_every_one_of_many_calls_is_counted():
    image = of_source("""
        KEPT void f(int n) { spin(n % 7 + 1); } KEPT void g(int n) { f(n); f(n + 1); }
        int main(void) { for (int i = 0; i < 100000; i++) g(i); return 0; }""")
    assert [it["calls"] for it in rows(image, "f g").values()] == [200_000, 100_000]


def test_a_direct_call_has_its_data_and_arguments(image):
    with_data = row(image, "spin", "--call", "uses_data")
    assert with_data["instructions"] == 3 * 300 + 1
    assert (with_data["clock_mhz"], with_data["wait_states"]) == (180, 6)
    arguments = [f"--arg={word}" for word in (1, "0x10", -2, 3, 4, "rounds_in_data")]
    found = row(image, "spin", "--call", "six_arguments", *arguments, "--calls", 3)
    assert (found["calls"], found["instructions"]) == (3, 3 * 322 + 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "Name a function with --function"),
        (("--function=spin", "--arg=1"), "--arg gives an argument"),
        (("--call=spin", "--arg=many"), "neither an integer"),
        (("--call=spin", "--arg=0x100000000"), "does not fit 32 bits"),
        (("--call=spin", "--limit=soon"), "not a simulated time"),
        (("--call=spin", "--limit=0"), "not a simulated time"),
        (("--call=helper",), "names several functions"),
    ],
)
def test_bad_options(image, arguments, message):
    assert message in time(image, *arguments, status=2).stderr
