from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser

from behaviour.management.base import DataCommand
from behaviour.projects.models import Project, User
from tracks.errors import quoted


class Command(DataCommand):
    help = "Make an account active and an administrator, for a server that has lost its last."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("--new", action="store_true", help="create the account")
        super().add_arguments(parser)

    def handle(self, *, name: str, new: bool, **options: object) -> None:
        user = _new_account(name) if new else User.objects.filter(username=name).first()
        if user is None:
            raise CommandError(f"There is no user '{name}'. Check the spelling, or add --new.")
        user.is_active = user.is_staff = user.is_superuser = True
        user.save()
        self.stdout.write(
            f"{user} is an active administrator. For a way in, run ethostate link --user {user}"
        )
        if names := [project.name for project in Project.objects.without_owner()]:
            self.stdout.write(
                f"These projects have no active owner: {quoted(names, len(names))}. Give each one "
                "under Administration, Projects."
            )


def _new_account(name: str) -> User:
    user = User(username=name)
    user.set_unusable_password()
    try:
        user.full_clean()
    except ValidationError as error:
        raise CommandError(" ".join(error.messages)) from error
    return user
