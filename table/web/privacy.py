"""What a visitor is not told: the operator's machine, commands and paths.

The cause of a crash goes too, as it may quote a program's stderr.
"""

from table.arena.records.saved import SavedHand
from table.arena.reports.report import Report
from table.arena.reports.snapshot import Audit
from table.arena.standings import Standing
from table.settings import recorded_source

WITHHELD = "withheld"


def public_hand(hand: SavedHand) -> SavedHand:
    if hand.timeline is None:
        return hand
    faults = tuple(
        fault._replace(detail=WITHHELD) if fault.kind == "crash" else fault
        for fault in hand.timeline.faults
    )
    return hand._replace(timeline=hand.timeline._replace(faults=faults))


def public_report(report: Report) -> Report:
    return report._replace(
        players=[own._replace(totals=_standing(own.totals)) for own in report.players],
        runs=[_audit(audit) for audit in report.runs],
    )


def _standing(totals: Standing) -> Standing:
    where, crash, _ = (totals.first_fault or "").partition("crash: ")
    return totals._replace(first_fault=f"{where}{crash}{WITHHELD}") if crash else totals


def _audit(audit: Audit) -> Audit:
    think = {
        "think": _model(audit.settings["think"]),
        "think_by_player": {k: _model(v) for k, v in audit.settings["think_by_player"].items()},
    }
    return audit._replace(
        settings=audit.settings | think,
        entrants=[own | {"spec": _kind(own["spec"]), "files": {}} for own in audit.entrants],
        rulings=[
            own | {"reason": WITHHELD, "text": own["text"].replace(own["reason"], WITHHELD)}
            for own in audit.rulings
        ],
        sittings=[sitting | {"host": {}, "note": ""} for sitting in audit.sittings],
    )


def _model(model: str | None) -> str | None:
    return model if recorded_source(model or "") is None else "run"


def _kind(spec: str | None) -> str | None:
    """Even a built-in bot's options can name a file."""
    return spec and spec.partition(":")[0]
