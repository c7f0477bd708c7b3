"""Join saved runs, and look into one."""

import heapq
import os
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from ulam.deals.shuffle import Dealer, parse_shuffle
from ulam.engines.batch import Batch, run_batch
from ulam.engines.protocol import Effort
from ulam.engines.question import Question
from ulam.engines.sources import Numbered
from ulam.errors import UlamError, warn
from ulam.questions.odds import answers
from ulam.questions.odds.answering import bounds_of
from ulam.questions.odds.asking import command
from ulam.questions.results import Answer
from ulam.rules.catalogue import load
from ulam.rules.function import GameFunction
from ulam.running.run import DEAL_SECONDS, MAX_BATCH
from ulam.storage import identity, schema
from ulam.storage.ledger import joined, spans_in_words
from ulam.storage.saved import SavedFile, SavedLedger

File = str | os.PathLike[str]
_NOTED = """method kind player function given by numbering deals_from fairness start
has_choices has_one_way""".split()


def notes_on(answer: Answer) -> dict[str, Any]:
    """What a saved run keeps besides its identity, so that it can be told without its game."""
    return {"limits": answer.limits, "answer": {key: getattr(answer, key) for key in _NOTED}}


def undecided(run: File) -> list[dict[str, Any]]:
    """A saved run's undecided deals: each one's `number`, its `seconds`, and a sweep's `set`."""
    with closing(SavedFile(Path(run), look=True)) as file, file.transaction():
        file.description()
        return schema.list_undecided(file.db)


def merge(out: File, runs: Sequence[File]) -> Answer:
    """Add saved runs of one question to the run in `out`, which may be new. A deal counts once."""
    with ExitStack() as stack:
        files = [stack.enter_context(closing(SavedFile(Path(run), look=True))) for run in runs]
        saved = _shared_description(files, Path(out))
        target = stack.enter_context(closing(SavedFile(Path(out))))
        target.claim(saved, {})
        ledger, overlapping = SavedLedger(target), list[Batch]()
        for batch in heapq.merge(*(file.batches() for file in files), key=_earliest_and_best):
            if ledger.lacks(batch.numbers):
                ledger.extend(batch)
            else:
                overlapping.append(batch)
        question = _question_of(saved)
        if question and not identity.why_closed(saved):
            _play_again(question, ledger, overlapping, saved.get("limits") or {})
        if left_out := joined(_missing_parts(ledger, overlapping)):
            warn(
                "Deals %s were saved together with deals of an overlap, and can't be told apart "
                "without your own files. To count them, run the same odds with --save %s.",
                spans_in_words(left_out),
                out,
            )
        seconds = sum(batch.seconds for batch in target.batches())
    if not ledger.tally.deals:
        raise UlamError("these runs have counted no deal yet")
    blank = replace(_blank_of(saved, question, ledger, seconds), spans=tuple(ledger.spans))
    possible = bounds_of(question) if question else answers.nothing_more
    answer = answers.estimated(blank, ledger.tally, 0.05, possible)
    return replace(answer, command=command("merge", [out, *runs], {}))


def _shared_description(files: Sequence[SavedFile], out: Path) -> dict[str, Any]:
    descriptions: list[dict[str, Any]] = []
    for file in files:
        with file.transaction():
            descriptions.append(saved := file.description())
            if (kind := identity.kind_of(saved)) != identity.ODDS:
                raise UlamError(f"{file.path}: it holds {kind}, and only runs of odds are merged")
            if why := identity.difference(saved, descriptions[0], {}):
                raise UlamError(f"{file.path} does not go with {files[0].path}: {why}")
    if not descriptions:
        raise UlamError(f"name the saved runs to merge into {out}")
    shared = {key: value for each in descriptions for key, value in each.items()}
    limits = [each["limits"] for each in descriptions if each.get("limits")]
    shared["limits"] = (
        {key: max(each[key] for each in limits) for key in limits[0]} if limits else None
    )
    return shared | {"versions": [name for each in descriptions for name in each["versions"]]}


def _earliest_and_best(batch: Batch) -> tuple[int, int, int]:
    """Saved batches nest, so the longest that starts at each point leaves none to be split."""
    return batch.first, -batch.tally.dealt, len(batch.tally.undecided)


def _play_again(
    question: Question, ledger: SavedLedger, unused: Sequence[Batch], limits: dict[str, Any]
) -> None:
    """A batch keeps only totals, so what the unused ones know of single deals is found anew."""
    effort = Effort(limits.get("deal_seconds", DEAL_SECONDS))
    question = replace(question, memory=limits.get("memory", question.memory))
    doubts = sorted(ledger.tally.undecided)
    for batch in unused:
        ends = (bisect_left(doubts, end) for end in (batch.numbers.start, batch.numbers.stop))
        for number in doubts[slice(*ends)]:
            if number in ledger.tally.undecided and number not in batch.tally.undecided:
                ledger.retry(run_batch(question, number, 1, effort))
    for part in _missing_parts(ledger, unused):
        for first in part[::MAX_BATCH]:
            ledger.extend(run_batch(question, first, min(MAX_BATCH, part.stop - first), effort))


def _missing_parts(ledger: SavedLedger, batches: Sequence[Batch]) -> Iterator[range]:
    for batch in batches:
        start, stop = batch.numbers.start, batch.numbers.stop
        while (gap := ledger.gap_from(start)).start < stop:
            start = min(gap.stop, stop)
            yield range(gap.start, start)


def _question_of(saved: dict[str, Any]) -> Question | None:
    """None if it rests on a user's code, which is never run, or on deals that aren't at hand."""
    source, code, player = saved.get("source"), saved["code"], saved["player"]
    is_own = any(saved.get(key) for key in ("asked", "given", "by")) or " " in (player or "")
    if is_own or (source and not source.startswith("numbering ")):
        return None
    rules = saved["rules"]
    if code and not code.startswith("built-in "):
        return None
    game = load(rules["name"], {"deck": rules["deck"], **rules["parameters"]}) if code else None
    question = Question(
        game or load(rules),
        saved["question"],
        Dealer(saved["seed"], parse_shuffle(saved["shuffle"])),
        player,
        effort=saved.get("effort"),
        rare=saved.get("method") == "rare",
    )
    if source and not isinstance(question.game, GameFunction):
        return replace(question, source=Numbered(question.game, source.split()[1]))
    return question


def _blank_of(
    saved: dict[str, Any], question: Question | None, ledger: SavedLedger, seconds: float
) -> Answer:
    rules, of = saved["rules"], saved["question"]
    plain = None if "parameters" in rules else Question(load(rules), of)
    notes = {key: value for key, value in saved["answer"].items() if key in _NOTED}
    return Answer(
        game=rules["name"],
        title=getattr(question and question.game, "title", ""),
        rules=rules,
        question=of,
        shuffle=saved["shuffle"],
        seed=None if notes.get("numbering") or notes.get("deals_from") else saved["seed"],
        effort=saved.get("effort"),
        first=ledger.spans[0].start,
        confidence=0.95,
        seconds=seconds,
        limits=saved.get("limits"),
        pass_limit=plain.pass_limit if plain else None,
        **notes,
    )
