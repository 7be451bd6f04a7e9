from pathlib import Path

from django.core.management.base import CommandParser

from analysis.models.hidden_states.record import APPLY
from frontend.management.commands import fit


class Command(fit.Command):
    help = "Give states to new data with a finished flight, movement or classifier fit."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("earlier", type=Path, metavar="FIT_DIR")
        parser.set_defaults(model="apply")
        self._add_shared(parser, [APPLY])
