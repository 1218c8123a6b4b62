"""What `pick` does beyond advice: it tries the user's key and image, and writes code."""

from dataclasses import replace
from pathlib import Path

from mcubench.catalogue.names import spelling
from mcubench.errors import UsageError
from mcubench.report import units
from mcubench.studies.advice.question import UPDATE, Question
from mcubench.studies.advice.ranking import Rated
from mcubench.studies.advice.update import needs_external_flash
from mcubench.studies.emit.project import Project, project, write_project
from mcubench.studies.emit.signer import read_public_file, read_signer
from mcubench.studies.emit.trial import Trial, likely_cause, try_update
from mcubench.studies.emit.update import OwnUpdate


def with_own_files(
    question: Question,
    key: Path | None,
    image: Path | None,
    signature: Path | None,
    *,
    is_emitted: bool,
) -> tuple[Question, OwnUpdate | None]:
    """The key decides the algorithm, and the image the size."""
    mistakes = {
        "--key, --image and --signature are for --operation update": (
            spelling(question.operation) != UPDATE
        ),
        "--signature needs the --key and the --image that it belongs to": (
            signature and not (key and image)
        ),
        "--emit with --image needs the --key that signs it": is_emitted and not key,
        "--key decides the algorithm. Leave out --algorithm.": key and question.algorithms,
        "--image decides the size. Leave out --size.": image and question.message_bytes,
    }
    for message in filter(mistakes.get, mistakes):
        raise UsageError(message)
    signer = read_signer(key) if key else None
    content = read_public_file(image, "--image") if image else None
    if content:
        question = replace(question, message_bytes=len(content))
    if not signer:
        return question, None
    signed = read_public_file(signature, "--signature") if signature else None
    own = OwnUpdate(signer, question.message_bytes or 0, content, signed)
    return replace(
        question, signer=signer, algorithms=(signer.algorithm,), without_riot=bool(signed)
    ), own


def _verdict(trial: Trial, own: OwnUpdate) -> str:
    verb = "accepts" if trial.is_valid else "REFUSES"
    time = units.duration(trial.time_us)
    said = f"On the virtual board, this verifier {verb} the signature in {time}."
    if trial.is_valid:
        return said
    return f"{said} {likely_cause(own) or 'It is of another image, or by another key.'}"


def _how_to_go_on(made: Project, folder: Path) -> list[str]:
    if "README.md" in made.files:
        return [f"Wrote a RIOT application. {folder / 'README.md'} says how to sign and build."]
    return [
        f"Wrote a RIOT application. Start with {folder / 'main.c'}, and build it with:",
        f"  RIOTBASE=/path/to/RIOT make -C {folder} flash term",
    ]


def deliver(
    question: Question, winner: Rated, own: OwnUpdate | None, folder: Path | None
) -> tuple[list[str], Trial | None]:
    """Returns what to say. Code under a licence that was not accepted is tried, and not written."""
    if winner.needs_licence and not (own and own.signature):
        return [], None
    choice, lines, trial = winner.choice, [], None
    own = own and replace(own, is_external=needs_external_flash(question, choice))
    made = project(choice.rows, choice.others, own)
    if own and own.signature:
        trial = try_update(made, choice.rows, own)
        lines.append(_verdict(trial, own))
    if folder and not winner.needs_licence:
        write_project(made, folder)
        lines += [*made.notes, *_how_to_go_on(made, folder)]
    return lines, trial
