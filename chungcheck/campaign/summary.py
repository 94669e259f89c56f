"""What a campaign has found so far, and what of it is new."""

from collections import Counter
from collections.abc import Iterator

from chungcheck.campaign.schedule import ERROR_LEVEL, Campaign, Entrant
from chungcheck.campaign.slices import Json
from chungcheck.campaign.store import FORMAT, has_moved
from chungcheck.report.markup import markdown_table, markdown_text
from chungcheck.report.terminal import table
from chungcheck.report.words import horizon_text, ratio_text

_HEADS = ("claim", "verdict", "tightness", "largest K", "points")
_LISTED = 100  # values of a best point; a longer one stays in the store


class Summary:
    def __init__(self, campaign: Campaign, seconds: float) -> None:
        self.campaign, self.seconds = campaign, seconds
        for entrant in campaign.entrants:  # another campaign may have added to it
            history = campaign.store.history(entrant.key)
            if entrant.certified or history.standing != "refuted":
                entrant.history = history
        self.entrants = [entrant for entrant in campaign.entrants if not entrant.owed]
        self.results = [_record(entrant) for entrant in self.entrants]
        pairs = list(zip(self.entrants, self.results, strict=True))
        self.unexpected = [record["id"] for entrant, record in pairs if not entrant.as_expected]
        self.alarms = [record["id"] for e, record in pairs if not e.as_expected and _is_new_verdict(e)]
        self.news = [f"{record['id']}: {text}" for e, record in pairs for text in _news(e, record)]

    def mark_as_told(self) -> None:
        facts = ("verdict", "expect", "tightness", "points")
        pairs = zip(self.entrants, self.results, strict=True)
        self.campaign.store.announce({e.key: {fact: record[fact] for fact in facts} for e, record in pairs})

    def totals(self) -> Json:
        points = sum(record["points"] for record in self.results)
        return {
            "runs": self.campaign.store.runs(),
            "points": points,
            "seconds": round(sum(record["seconds"] for record in self.results), 1),
            "new_points": points - sum(entrant.before.points for entrant in self.entrants),
            "minutes": round(self.seconds / 60, 2),
            "error_level": ERROR_LEVEL,
        }

    def to_json(self) -> Json:
        return {
            "format": FORMAT,
            "campaign": self.totals(),
            "news": self.news,
            "unexpected": self.unexpected,
            "newly_unexpected": self.alarms,
            "results": self.results,
        }

    def text(self) -> str:
        lines = [table(self._rows(), _HEADS), "", *self._sentences(), *(f"  {text}" for text in self.news)]
        return "\n".join(lines)

    def markdown(self) -> str:
        news = "\n".join(f"- {markdown_text(text)}" for text in self.news)
        parts = [*map(markdown_text, self._sentences()), news, markdown_table(_HEADS, self._rows())]
        return "\n\n".join(["## chungcheck campaign", *filter(None, parts)]) + "\n"

    def _rows(self) -> list[tuple[str, ...]]:
        return [
            (
                record["id"],
                record["verdict"],
                ratio_text(record["tightness"]),
                horizon_text(record["longest"]),
                f"{record['points']:,}",
            )
            for record in self.results
        ]

    def _sentences(self) -> Iterator[str]:
        totals, verdicts = self.totals(), Counter(record["verdict"] for record in self.results)
        yield (
            ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()) or "No verdicts yet"
        ) + "."
        yield f"{totals['new_points']:,} points in run {totals['runs']}, and {totals['points']:,} in all."
        if missed := len(self.campaign.entrants) - len(self.entrants):
            yield f"Claims that this run did not get through: {missed}."
        if old := [id for id in self.unexpected if id not in self.alarms]:
            yield f"Still not as expected: {', '.join(old)}."
        yield "New since the last run:" if self.news else "Nothing is new since the last run."


def _is_new_verdict(entrant: Entrant) -> bool:
    told = entrant.before.announced
    return (told.get("verdict"), told.get("expect")) != (entrant.history.verdict, entrant.claim.expect)


def _record(entrant: Entrant) -> Json:
    history = entrant.history
    record: Json = history.record | {
        "verdict": history.verdict,
        "expect": entrant.claim.expect,
        "meaning": history.meaning,
        "points": history.points,
        "seconds": round(history.seconds, 4),
        "longest": history.longest,
        "best": None,
        "warnings": [],  # they name files of this machine, and a summary is published; `check` gives them
    }
    if history.standing == "refuted":
        return record
    for kind in ("term", "band"):
        peaks = [peak for gauge, peak in history.peaks.items() if gauge.startswith(kind)]
        record[f"{kind}s"] = [peak["entry"] for peak in peaks]
    record["bands"].sort(key=lambda band: band["from"])
    overall = history.peaks.get("overall")
    if not overall:
        return record
    best = overall["point"] if len(overall["point"]) <= _LISTED else None
    return record | {"tightness": overall["value"], "best": best}


def _news(entrant: Entrant, record: Json) -> Iterator[str]:
    told, verdict = entrant.before.announced, record["verdict"]
    if not told and entrant.history.restarted:
        yield "its meaning changed, so it started afresh"
    if _is_new_verdict(entrant) and (told or verdict != "survived" or not entrant.as_expected):
        text = f"{told['verdict']}, now {verdict}" if told and told["verdict"] != verdict else verdict
        text += " (as expected)" if entrant.as_expected else " (NOT AS EXPECTED)"
        obstacle = record.get("obstacle", {}) if verdict == "undecided" else {}
        text += f": {obstacle['reason']}" if obstacle else ""
        values = record["counterexample"] or obstacle.get("point", {})
        point = [f"{name} = {value}" for name, value in values.items()]
        yield text + (f" at {', '.join(point[:12])}{', ...' * (len(point) > 12)}" if point else "")
    elif (old := told.get("tightness")) and (new := record["tightness"]) and has_moved(old, new):
        yield f"tightness rose from {ratio_text(old)} to {ratio_text(new)}"
