"""Writing a report into a folder, without touching any file that an earlier report did not write."""

import re
from pathlib import Path

from chungcheck.language.errors import ClaimError

MANIFEST = ".chungcheck-files"
_FIXED = (
    "index.html",
    "README.md",
    "tightness.md",
    "tightness.tex",
    "tightness.csv",
    "report.tex",
    "results.json",
)
_VARYING = re.compile(r"(counterexamples|figures)/\w[\w.-]*")


class Folder:
    def __init__(self, path: Path) -> None:
        """Refuses before the search, where it can."""
        self.path, manifest = path, path / MANIFEST
        try:
            path.mkdir(parents=True, exist_ok=True)
            listed = manifest.read_text("utf-8", "replace").splitlines() if manifest.exists() else []
        except OSError as error:
            raise ClaimError(f"cannot write a report to {path}: {error.strerror}") from None
        self.ours = {name for name in listed if name in _FIXED or _VARYING.fullmatch(name)}
        self._refuse_others(set(_FIXED))

    def _refuse_others(self, names: set[str]) -> None:
        for name in sorted(names - self.ours):
            if (self.path / name).exists():
                hint = "move it away, or give --out a folder of its own"
                raise ClaimError(
                    f"{self.path / name} is not from a report, and would be overwritten", hint=hint
                )

    def write(self, files: dict[str, bytes]) -> None:
        self._refuse_others(set(files))
        try:
            self._list(self.ours | set(files))  # first, so that a report that is cut off can be written again
            for name in self.ours - set(files):
                (self.path / name).unlink(missing_ok=True)
            for name, content in files.items():
                (self.path / name).parent.mkdir(exist_ok=True)
                (self.path / name).write_bytes(content)
            self._list(set(files))
        except OSError as error:
            raise ClaimError(f"cannot write {error.filename}: {error.strerror}") from None

    def _list(self, names: set[str]) -> None:
        (self.path / MANIFEST).write_text("".join(f"{name}\n" for name in sorted(names)), "utf-8")
