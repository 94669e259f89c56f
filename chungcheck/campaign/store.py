"""The campaign's memory: one SQLite file. Each slice is one transaction, so a kill loses only the slices under way."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chungcheck.campaign.slices import STANDINGS, Harvest, Json
from chungcheck.language.claim import Claim
from chungcheck.language.errors import ClaimError
from chungcheck.language.printing import Printer
from chungcheck.meaning import meaning

FILE = "campaign.sqlite"
FORMAT = 1
MOVED = 1e-4  # a ratio that rises by less than this has stood still
_APPLICATION = int.from_bytes(b"Chng")
_PATIENCE = 60  # seconds to wait for another campaign's transaction

_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
CREATE TABLE totals (runs INTEGER NOT NULL, slices INTEGER NOT NULL);
INSERT INTO totals VALUES (0, 0);
CREATE TABLE claims (
    key INTEGER PRIMARY KEY, id TEXT NOT NULL, meaning TEXT NOT NULL, text TEXT NOT NULL,
    standing TEXT, record TEXT, announced TEXT,
    points INTEGER NOT NULL DEFAULT 0, seconds REAL NOT NULL DEFAULT 0, longest REAL NOT NULL DEFAULT 0,
    last_slice INTEGER NOT NULL DEFAULT 0, idle INTEGER NOT NULL DEFAULT 0,
    UNIQUE (id, meaning));
CREATE TABLE peaks (
    claim INTEGER NOT NULL REFERENCES claims, gauge TEXT NOT NULL, peak TEXT NOT NULL,
    PRIMARY KEY (claim, gauge));
CREATE TABLE counterexamples (
    claim INTEGER NOT NULL REFERENCES claims, point TEXT NOT NULL, slice INTEGER NOT NULL,
    PRIMARY KEY (claim, point))
"""


@dataclass(frozen=True)
class History:
    """All that is known of one meaning of one claim."""

    meaning: str
    standing: str | None  # None until a slice has finished
    record: Json  # of the slice that gave the standing
    announced: Json  # what the last summary said of it
    points: int
    seconds: float
    longest: float
    last_slice: int
    idle: int  # slices since a ratio last moved
    peaks: dict[str, Json]
    restarted: bool  # the store also has this id with another meaning

    @property
    def verdict(self) -> str | None:
        return "undecided" if self.standing == "blank" else self.standing


class Store:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._check_header()
            self._db = sqlite3.connect(self.path, timeout=_PATIENCE, isolation_level=None)
        except (OSError, sqlite3.Error) as error:
            raise ClaimError(f"cannot keep a store in {folder}: {error}") from None
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._db.close()

    def _refusal(self, reason: object) -> ClaimError:
        hint = "it was left as it is; restore it from a copy, or give another --store"
        return ClaimError(f"{self.path} is damaged or is not a campaign store: {reason}", hint=hint)

    def _check_header(self) -> None:
        """Before SQLite sees the file, since merely opening a database can write to it."""
        if not self.path.exists():
            return
        with self.path.open("rb") as file:
            header = file.read(100)
        # The first commit was cut short: before it wrote, or with a journal from which SQLite undoes it.
        if not header or (not any(header) and self.path.with_name(f"{FILE}-journal").exists()):
            return
        if not header.startswith(b"SQLite format 3\0") or int.from_bytes(header[68:72]) != _APPLICATION:
            raise self._refusal("its header is wrong")
        if (version := int.from_bytes(header[60:64])) > FORMAT:
            message = f"{self.path} has format {version}, and this chungcheck reads format {FORMAT}"
            raise ClaimError(
                message, hint="it was left as it is; upgrade chungcheck, or give another --store"
            )
        if version < 1:
            raise self._refusal("it has no format version")

    def _prepare(self) -> None:
        with self._transaction() as db:
            if not db.execute("PRAGMA user_version").fetchone()[0]:
                for statement in _SCHEMA.split(";"):
                    db.execute(statement)
            if (problem := db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
                raise self._refusal(" ".join(problem.split()))
            if db.execute("PRAGMA foreign_key_check").fetchall():  # the next new claim would inherit them
                raise self._refusal("it has records of a claim that it does not have")
            # Damage inside a record gets past SQLite's check, and must be met before anything is written.
            for (key,) in db.execute("SELECT key FROM claims").fetchall():
                self._history(key)
            db.execute("SELECT claim, point, slice FROM counterexamples").fetchall()
            [(_, _)] = db.execute("SELECT runs, slices FROM totals")

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                yield self._db
        except ClaimError:
            raise
        except (sqlite3.Error, ValueError, KeyError, TypeError) as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith(
                ("SQLITE_BUSY", "SQLITE_FULL", "SQLITE_READONLY", "SQLITE_IOERR", "SQLITE_CANTOPEN")
            ):
                raise ClaimError(f"cannot write to {self.path}: {error}") from None
            raise self._refusal(error) from None

    def enrol(self, claims: list[Claim]) -> list[int]:
        """Starts a run, and gives each claim's key. A new meaning gets a new key."""
        rows = [(claim.id, meaning(claim), Printer(claim).text()) for claim in claims]
        with self._transaction() as db:
            db.execute("UPDATE totals SET runs = runs + 1")
            db.executemany("INSERT OR IGNORE INTO claims (id, meaning, text) VALUES (?, ?, ?)", rows)
            query = "SELECT key FROM claims WHERE id = ? AND meaning = ?"
            return [db.execute(query, row[:2]).fetchone()[0] for row in rows]

    def runs(self) -> int:
        with self._transaction() as db:
            return int(db.execute("SELECT runs FROM totals").fetchone()[0])

    def next_slice(self) -> int:
        """A number that no other slice has had, even one that was killed or that another campaign runs."""
        with self._transaction() as db:
            db.execute("UPDATE totals SET slices = slices + 1")
            return int(db.execute("SELECT slices FROM totals").fetchone()[0])

    def history(self, key: int) -> History:
        with self._transaction():
            return self._history(key)

    def _history(self, key: int) -> History:
        id, digest, standing, record, announced, *counts = self._db.execute(
            "SELECT id, meaning, standing, record, announced, points, seconds, longest, last_slice, idle"
            " FROM claims WHERE key = ?",
            (key,),
        ).fetchone()
        if standing not in (None, *STANDINGS):
            raise ValueError(f"the verdict of {id} cannot be read")
        rows = self._db.execute("SELECT gauge, peak FROM peaks WHERE claim = ? ORDER BY rowid", (key,))
        peaks = {gauge: _object(peak, "value", "confirmed", "point", "entry") for gauge, peak in rows}
        others = self._db.execute("SELECT 1 FROM claims WHERE id = ? AND key != ?", (id, key)).fetchone()
        points, seconds, longest, last_slice, idle = counts
        return History(
            digest,
            standing,
            _object(record, "counterexample", "tightness", "found_after") if standing else {},
            _object(announced, "verdict", "expect", "tightness", "points") if announced else {},
            int(points),
            float(seconds),
            float(longest),
            int(last_slice),
            int(idle),
            peaks,
            bool(others),
        )

    def add(self, key: int, number: int, harvest: Harvest) -> History:
        with self._transaction() as db:
            old, record = self._history(key), harvest.record
            if not old.standing or harvest.withdrawn or _stronger(harvest.standing, old.standing):
                if record["found_after"] is not None:
                    record = {**record, "found_after": round(record["found_after"] + old.seconds, 4)}
                query = "UPDATE claims SET standing = ?, record = ? WHERE key = ?"
                db.execute(query, (harvest.standing, json.dumps(record), key))
            if record["counterexample"] is not None:
                point = json.dumps(record["counterexample"])
                db.execute("INSERT OR IGNORE INTO counterexamples VALUES (?, ?, ?)", (key, point, number))
            moved = False
            for gauge, peak in harvest.peaks.items():
                before = old.peaks.get(gauge)
                moved |= before is None or has_moved(before["value"], peak["value"])
                if before is None or _worth(peak) > _worth(before):
                    db.execute(
                        "INSERT INTO peaks VALUES (?, ?, ?)"
                        " ON CONFLICT (claim, gauge) DO UPDATE SET peak = excluded.peak",
                        (key, gauge, json.dumps(peak)),
                    )
            db.execute(
                "UPDATE claims SET points = points + ?, seconds = seconds + ?, longest = max(longest, ?),"
                " last_slice = ?, idle = ? WHERE key = ?",
                (
                    record["points"],
                    record["seconds"],
                    harvest.longest,
                    number,
                    0 if moved else old.idle + 1,
                    key,
                ),
            )
            return self._history(key)

    def announce(self, said: dict[int, Json]) -> None:
        """Only once a summary is out: what a killed run found is still news for the next."""
        with self._transaction() as db:
            rows = [(json.dumps(facts), key) for key, facts in said.items()]
            db.executemany("UPDATE claims SET announced = ? WHERE key = ?", rows)


def has_moved(old: float, new: float) -> bool:
    return new - old > MOVED * max(abs(old), 0.01)


def _stronger(standing: str, other: str) -> bool:
    return STANDINGS.index(standing) > STANDINGS.index(other)


def _worth(peak: Json) -> float:
    """A float displaces a confirmed value only if it is clearly larger."""
    return float(peak["value"] + MOVED * abs(peak["value"]) * peak["confirmed"])


def _object(text: str, *fields: str) -> dict[str, Any]:
    found = json.loads(text)
    if not isinstance(found, dict) or not found.keys() >= set(fields):
        raise ValueError("a record is incomplete")
    return found
