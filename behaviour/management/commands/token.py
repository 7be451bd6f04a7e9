from django.core.management.base import CommandParser

from behaviour.management.base import DataCommand, add_user_argument, chosen_user
from behaviour.projects.credentials import issue_token


class Command(DataCommand):
    help = "Print a new token for the REST API."

    def add_arguments(self, parser: CommandParser) -> None:
        add_user_argument(parser)
        parser.add_argument("--name", default="command line", help="what the token is for")
        super().add_arguments(parser)

    def handle(self, *, user: str | None, name: str, **options: object) -> None:
        self.stdout.write(issue_token(chosen_user(user), name[:100])[1])
