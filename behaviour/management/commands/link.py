from django.conf import settings
from django.core.management.base import CommandParser

from behaviour.management.base import DataCommand, add_user_argument, chosen_user
from behaviour.projects.credentials import password_path, sign_in_path


class Command(DataCommand):
    help = "Print a link that signs a user in once."

    def add_arguments(self, parser: CommandParser) -> None:
        add_user_argument(parser)
        parser.add_argument("--port", type=int, default=8000, metavar="N")
        parser.add_argument("--password", action="store_true", help="to choose a new password")
        super().add_arguments(parser)

    def handle(self, *, user: str | None, port: int, password: bool, **options: object) -> None:
        address = settings.PUBLIC_URL or f"http://127.0.0.1:{port}"
        self.stdout.write(
            address + (password_path if password else sign_in_path)(chosen_user(user))
        )
