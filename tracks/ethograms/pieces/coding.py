"""What is known about how an ethogram was coded, for judging its gaps."""

from dataclasses import dataclass

from tracks.reading.options import ReadOptions


@dataclass(frozen=True)
class Coding:
    layout: str
    on_clock: bool
    roles: dict[str, str]
    options: ReadOptions
    tolerance_s: float

    @property
    def is_continuous(self) -> bool:
        """In these layouts the rows cover all the time that was observed."""
        return self.layout in ("entries", "frames")

    @property
    def counts_lines(self) -> bool:
        """Whether each line is the next frame, so that a gap is blank lines and never a pause."""
        numbered = self.roles.keys() & {"frame", "time", "start"}
        return self.layout == "frames" and not numbered and not self.options.leave_out

    @property
    def lacks_sessions(self) -> bool:
        """Whether one observation may run through many days and nights."""
        return self.on_clock and "observation" not in self.roles
