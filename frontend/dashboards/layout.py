"""Which section each chart and table stands in, and in what order."""

from typing import NamedTuple

from frontend.dashboards.parts import Chart, Section, Table


class Offered(NamedTuple):
    """A chart, the names of its choices, and the place of the one that is shown first."""

    chart: Chart
    choices: list[str]
    opened: int


class Part(NamedTuple):
    section: Section
    items: list[Offered | Table]

    @property
    def anchor(self) -> str:
        return f"section-{self.section.name.lower()}"

    @property
    def follows(self) -> bool:
        """Whether the selection of animals and times changes anything in it."""
        return any(isinstance(it, Offered) and it.chart.follows for it in self.items)

    @property
    def is_appendix(self) -> bool:
        return self.section in (Section.DETAILS, Section.CHECKS)


def arrange(charts: list[Offered], tables: list[Table]) -> list[Part]:
    """The answer is always there, since it holds the findings."""
    items: dict[Section, list[Offered | Table]] = {section: [] for section in Section}
    for offered in charts:
        items[offered.chart.section].append(offered)
        items[offered.chart.section] += [it for it in tables if it.after == offered.chart.name]
    names = {offered.chart.name for offered in charts}
    for table in tables:
        if table.after not in names:
            items[table.section].append(table)
    return [Part(it, own) for it, own in items.items() if own or it is Section.ANSWER]
