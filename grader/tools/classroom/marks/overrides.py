"""Watch overrides from run to run. One may come to hide new work, or be withdrawn after it was imported."""

from typing import Any

from ..lms.concerns import concern
from ..lms.words import who
from ..results.history import History, same_grade
from .records import Record


def watch_overrides(records: list[Record], history: History) -> dict[str, dict[str, Any]]:
    """Add a concern to each record whose override needs a second look, and return today's overrides."""
    overrides = dict(history.overrides)
    for record in records:
        score = str(record.summary.score) if record.summary else "no work"
        rows = [(each.id, each.name, each.final, each.after) for each in record.postings]
        for id, name, final, cell in rows or [(record.id, record.name, record.final, "")]:
            whose = f" for {who(name, id)}" if record.student and record.student.is_team else ""
            earlier, decision = history.overrides.get(id), [final.text, *final.comments]
            if final.overridden and earlier and earlier["decision"] == decision:
                overrides[id] = earlier | {"cell": cell}
                if earlier["score"] != score:
                    record.concerns.append(concern("work_changed", whose=whose, then=earlier["score"], now=score))
            elif final.overridden:
                overrides[id] = {"decision": decision, "score": score, "cell": cell}
            elif earlier and cell and not final.text and same_grade(cell, earlier["cell"]):
                record.concerns.append(concern("withdrawn", whose=whose, old=cell))
            else:
                overrides.pop(id, None)
    return overrides
