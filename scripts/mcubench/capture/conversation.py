"""One conversation with the firmware: call it, ask for a run, and follow the run to its end."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from mcubench.capture.peers.relay import Relay
from mcubench.capture.target import Flashed, Request, Target
from mcubench.errors import NoFigures
from mcubench.processes import check_stopping
from mcubench.results.lines import MAX_LINE_BYTES, MAX_LOG_BYTES, Line, parse_line, text_lines
from mcubench.results.record import Record
from mcubench.results.runs import missing_memory, read_runs
from mcubench.results.statuses import (
    DAMAGED,
    DOES_NOT_FIT,
    FAULT,
    FLASH_FAILED,
    HANG,
    NO_OUTPUT,
    PANIC,
    REBOOT,
    STACK_OVERFLOW,
)

BOOT_BANNER = b"main(): This is RIOT!"
VIRTUAL_FAULT = b"virtual board: "
"""Starts the line by which a virtual serial device reports a fault: then its kind and message."""

# Most telling first. RIOT's MPU guard below each stack raises MemManage.
_CAUSES = (
    (rb"stack overflow|Stack pointer corrupted|MEM MANAGE", STACK_OVERFLOW, "a stack overflow"),
    (rb"Context before hardfault|HARD FAULT", FAULT, "a hard fault"),
    (rb"RIOT kernel panic", PANIC, "a RIOT panic"),
)

PROMPT = b"Enter runs again"

CALL_INTERVAL_S = 0.25
# Long enough that a USB adapter's latency stays under 1% of it
CLOCK_CHECK_S = 2.0
CRASH_REPORT_S = 0.3

# A known-answer test makes three calls without a line between them.
CALLS_PER_LINE = 4
DEFAULT_LONGEST_MCYCLES = 1000
# No firmware of ours comes near this many rows per algorithm, or algorithms per image.
MAX_ROWS, MAX_ALGORITHMS = 160, 32

# Assumed until a board has named its clock
_SLOWEST_HZ = 16e6
# Of all that is not a line of the run that was asked for
_MAX_OTHER_BYTES = 16 * 2**20

Reply = Callable[[Line], bytes]
"""What to send when a line of the run has come, if anything."""


def crash_in(output: bytes, doing: str) -> NoFigures | None:
    if found := re.search(VIRTUAL_FAULT + rb"([a-z-]+): ([ -~]+)", output):
        status = STACK_OVERFLOW if found[1].decode() == STACK_OVERFLOW else FAULT
        return NoFigures(status, found[2].decode())
    for pattern, status, cause in _CAUSES:
        if re.search(pattern, output):
            if pc := re.search(rb"pc: (0x[0-9a-f]{8})", output):
                cause += f" at {pc[1].decode()}"
            said = re.search(rb"kernel panic:\s+([ -~]{1,80})", output)
            if said and status == PANIC:
                cause += f" ({said[1].decode()})"
            return NoFigures(status, f"{cause} {doing}")
    return None


@dataclass(frozen=True)
class Capture:
    log: bytes
    """Every byte, as received."""
    tokens: tuple[int, ...] = ()
    """Of the runs that were asked for. Any other run in the log is left over from before."""
    failure: NoFigures | None = None
    clock_ratio: float | None = None
    """The board's elapsed time over the host's."""
    identity: Mapping[str, str] | None = None
    """The fields by which the firmware named itself, if it did."""
    instructions: Mapping[str, int] | None = None
    """By `ALGORITHM STEP`, from a virtual board."""

    def records(self) -> list[Record]:
        return [row for run in read_runs(self.log, self.tokens) for row in run.records]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with what had come by then."""

    def __init__(self, partial: Capture) -> None:
        super().__init__()
        self.partial = partial


def _busy_s(longest_mcycles: int, hz: float) -> float:
    """How long a firmware may work without a line, and without listening."""
    return CALLS_PER_LINE * longest_mcycles * 1e6 / hz


class _Conversation:
    def __init__(self, target: Target, expected: Mapping[str, str]) -> None:
        self.target = target
        self.expected = expected
        self.log = bytearray()
        self.identity: dict[str, str] | None = None
        self._read_to = 0
        self._run_bytes = 0

    def _texts(self) -> Iterator[bytes]:
        """The lines that have been completed, after a moment's wait if there are none."""
        check_stopping()
        if self.log.find(b"\n", self._read_to) < 0:
            self.log += self.target.receive()
        if len(self.log) > MAX_LOG_BYTES or len(self.log) - self._read_to > MAX_LINE_BYTES:
            raise NoFigures(NO_OUTPUT, f"{self.target.name} talks without end")
        if len(self.log) - self._run_bytes > _MAX_OTHER_BYTES:
            raise NoFigures(
                NO_OUTPUT,
                f"{self.target.name} talks without end: over {_MAX_OTHER_BYTES // 2**20} MiB that "
                "are not results. Does the code print debug output?",
            )
        while (end := self.log.find(b"\n", self._read_to)) >= 0:
            text = bytes(self.log[self._read_to : end])
            self._read_to = end + 1
            yield from text_lines(text)

    def _lines_for(self, seconds: float) -> Iterator[Line]:
        until = self.target.now_s() + seconds
        while self.target.now_s() < until:
            yield from filter(None, map(parse_line, self._texts()))

    def _pause(self, seconds: float) -> None:
        for _ in self._lines_for(seconds):
            pass

    def _allowance_s(self, longest_mcycles: int, identity: Mapping[str, str]) -> float:
        # A process has no fixed clock, and is faster than any microcontroller.
        hz = int(identity.get("hz", _SLOWEST_HZ)) or 200e6
        return self.target.patience_s + _busy_s(longest_mcycles, hz)

    def _no_answer(self, waited_s: float, other: Mapping[str, str] | None) -> NoFigures:
        name, tail = self.target.name, self.log[-4096:]
        if other:
            image = " ".join(other.get(key, "?") for key in ("board", "app", "variant"))
            message = (
                f"{name} runs another image: {image}. Do the port and the probe belong together?"
            )
            return NoFigures(FLASH_FAILED, message)
        if crash := crash_in(bytes(self.log), "before the run"):
            return crash
        if function := self.target.where():
            return NoFigures(HANG, f"{name} hangs in {function} before the run")
        if not self.log:
            cause = (
                f"no output on {name} for {waited_s:.0f} s. Is another terminal open on it? "
                "If the board is in a long call, reset it or raise --timeout (a rig's timeout_s). "
                "Some boards need DTR or RTS set."
            )
        elif sum(byte > 126 or byte == 0 for byte in tail) > len(tail) / 4:
            cause = f"only noise on {name}. Is the baud rate right?"
        else:
            cause = f"{name} talks but does not answer. Is it mcubench firmware, and is RX wired?"
        return NoFigures(NO_OUTPUT, cause)

    def call(self, flashed: Flashed | None) -> None:
        """Stop whatever the firmware is doing, and wait until it listens.

        It may be in a run of its own, whose start we have missed, and listens only between calls.
        """
        started = self.target.now_s()
        allowance = self.target.patience_s
        if flashed:
            allowance += _busy_s(flashed.longest_mcycles, flashed.hz or _SLOWEST_HZ)
        heard = {"hz": str(flashed.hz)} if flashed and flashed.hz else {}
        other = None
        while (waited := self.target.now_s() - started) < allowance:
            self.target.send(b"?")
            # Ever less often, since a busy board queues our calls and then answers each.
            for line in self._lines_for(min(max(CALL_INTERVAL_S, waited / 4), allowance - waited)):
                fields = line.fields
                if line.kind != "ready":
                    heard |= fields
                    longest = max(int(heard.get("longest_mcycles", 0)), DEFAULT_LONGEST_MCYCLES)
                    allowance = max(allowance, self._allowance_s(longest, heard))
                elif all(fields.get(key) == value for key, value in self.expected.items()):
                    self.identity = fields
                    return
                elif waited > self.target.patience_s:  # too late to be left over from before
                    raise self._no_answer(waited, fields)
                else:
                    other = fields
        raise self._no_answer(waited, other)

    def check_clock(self) -> float | None:
        """The board's elapsed time over ours, between two of its answers."""
        marks = []
        for pause_s in (CALL_INTERVAL_S, CLOCK_CHECK_S):  # the first lets earlier answers pass
            self._pause(pause_s)
            self.target.send(b"?")
            answers = (line for line in self._lines_for(CLOCK_CHECK_S) if line.kind == "ready")
            if (answer := next(answers, None)) is None:
                return None
            marks.append((int(answer.fields["us"]) / 1e6, self.target.now_s()))
        (board_0, host_0), (board_1, host_1) = marks
        return round((board_1 - board_0) / (host_1 - host_0), 4)

    def _crash(self, since: int, doing: str) -> NoFigures | None:
        """Read the rest of a crash report."""
        try:
            self._pause(CRASH_REPORT_S)
        except NoFigures as failure:
            if self.target.where():  # a virtual board knows more than RIOT's report
                return failure
        return crash_in(bytes(self.log[since:]), doing)

    def follow(self, request: Request, token: int, reply: Reply) -> None:
        """Ask for a run and read to its end line. Only the run's own lines extend the deadline."""
        allowance = self.target.patience_s
        most_lines = MAX_ROWS * (max(request.runs or 0, 100) + 4)
        most_lines *= 1 if request.algorithm else MAX_ALGORITHMS
        since = len(self.log)
        doing, sequence = "at the start of the run", -1
        name = self.target.name

        self.target.send(request.encode(token))
        heard = self.target.now_s()
        while self.target.now_s() < heard + allowance:
            for text in self._texts():
                line = parse_line(text)
                if not line and crash_in(text, doing) and (crash := self._crash(since, doing)):
                    raise crash
                is_foreign_start = line and line.kind == "start" and line.token != token
                if sequence >= 0 and (BOOT_BANNER in text or is_foreign_start):
                    raise NoFigures(REBOOT, f"the board rebooted {doing}. Check its power.")
                if sequence >= 0 and PROMPT in text:
                    raise NoFigures(DAMAGED, f"the end line on {name} was damaged")
                if not line or line.token != token or line.sequence <= sequence:
                    continue
                heard, sequence = self.target.now_s(), line.sequence
                self._run_bytes += len(text)
                if answer := reply(line):
                    self.target.send(answer)
                    heard = self.target.now_s()
                    most_lines += 1
                if sequence > most_lines:
                    raise NoFigures(HANG, f"{name} talks without end {doing}")
                if line.kind == "end":
                    return
                if line.kind == "exit":
                    raise NoFigures(DOES_NOT_FIT, missing_memory(line))
                if line.kind in ("algorithm", "next"):
                    doing = "in " + " ".join(word for word in line.words if "=" not in word)
                if line.kind == "algorithm":
                    longest = int(line.fields["longest_mcycles"])
                    allowance = self._allowance_s(longest, self.identity or {})
        if function := self.target.where():
            raise NoFigures(HANG, f"hangs in {function}, {doing}, for {allowance:.0f} s")
        if sequence < 0:
            raise NoFigures(DAMAGED, f"{name} did not take the request")
        raise NoFigures(NO_OUTPUT, f"{name} sent no result for {allowance:.0f} s {doing}")


def capture(
    target: Target,
    request: Request,
    token: int,
    expected: Mapping[str, str] | None = None,
    *,
    flashed: Flashed | None = None,
    reply: Reply | None = None,
) -> Capture:
    """Run `request` once. `expected` holds identity fields that the firmware must print.

    Without another `reply`, the host is the other end of any handshake.
    """
    conversation = _Conversation(target, expected or {})
    failure = clock_ratio = None
    try:
        conversation.call(flashed)
        if request.clock_check:
            clock_ratio = conversation.check_clock()
        with Relay() as relay:
            conversation.follow(request, token, reply or relay.reply)
    except NoFigures as error:
        failure = error
    except KeyboardInterrupt as error:
        raise Interrupted(Capture(bytes(conversation.log), (token,), None, clock_ratio)) from error
    except (KeyError, ValueError):
        failure = NoFigures(DAMAGED, f"{target.name} sent a checked line that makes no sense")
    return Capture(bytes(conversation.log), (token,), failure, clock_ratio, conversation.identity)
