"""A database and a data folder belong together, and each holds the same id to show it."""

import uuid
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import DatabaseError, connection, transaction

from behaviour import data_folder
from behaviour.fits.models import Fit
from behaviour.keeping import schema
from behaviour.keeping.inventory import stored_files
from behaviour.projects.models import Installation
from tracks import InputError

_CHECK = "Check --data or ETHOSTATE_DATA, and DATABASE_URL."
_ADOPT = "If they do belong together, run ethostate upgrade --adopt."


def database_name() -> str:
    """Without its password."""
    given = connection.settings_dict
    if connection.vendor == "sqlite":
        return f"the database {given['NAME']}"
    return f"the database '{given['NAME']}' on {given['HOST'] or 'this machine'}"


def installation() -> Installation | None:
    try:
        return Installation.objects.first()
    except DatabaseError:
        if _has_table(Installation._meta.db_table):
            raise
        return None


def require_pair() -> None:
    """Quick enough for every request."""
    known, folder_id = installation(), data_folder.installation_id()
    if known and str(known.id) == folder_id:
        return
    if known or folder_id:
        raise InputError(_mismatch(known))
    if _has_table(Fit._meta.db_table):
        raise InputError(schema.OLDER)
    raise InputError(
        f"Ethostate has not yet run with its data in {settings.DATA_FOLDER}. Start it first, run "
        "ethostate upgrade on a server, or name the right folder with --data."
    )


def require_ready() -> None:
    schema.refuse_newer(schema.applied(), "The database")
    require_pair()
    if not schema.is_current():
        raise InputError(schema.OLDER)


def upgrade_and_pair(*, adopt: bool = False) -> Path | None:
    """As `schema.upgrade`, but a wrong folder is refused before anything is changed."""
    schema.refuse_newer(schema.applied(), "The database")
    known = installation()
    is_paired = known is not None and str(known.id) == data_folder.installation_id()
    if not is_paired and not adopt:
        _require_own_folder(known)
    copy = schema.upgrade()
    # With a new id, so that the folder that the database had before is refused from now on.
    pair(known.id if known and is_paired else uuid.uuid4())
    return copy


@transaction.atomic
def pair(installation_id: uuid.UUID) -> None:
    Installation.objects.exclude(pk=installation_id).delete()
    Installation.objects.update_or_create(
        pk=installation_id, defaults={"folder": str(settings.DATA_FOLDER)}
    )
    if data_folder.installation_id() != str(installation_id):
        data_folder.mark(str(installation_id))


def _require_own_folder(known: Installation | None) -> None:
    """Without ids to compare, the files are the evidence."""
    if data_folder.installation_id():
        raise InputError(_mismatch(known))
    names = stored_files() if _has_table(Fit._meta.db_table) else {}
    found = sum(map(default_storage.exists, names))
    if known and (not names or found < len(names)):
        raise InputError(_mismatch(known))
    # A few damaged files must not stop an upgrade.
    if found < len(names) / 2:
        raise InputError(
            f"The folder {settings.DATA_FOLDER} holds only {found:,} of the {len(names):,} files "
            f"of {database_name()}. {_CHECK} If a backup was restored with another --data, copy "
            f"files/ from there into this folder. If the files are lost for good, run ethostate "
            "upgrade --adopt."
        )
    if not names and any(path.is_file() for path in settings.MEDIA_ROOT.rglob("*")):
        raise InputError(
            f"The folder {settings.DATA_FOLDER} holds files, but {database_name()} knows none of "
            f"them. {_CHECK} {_ADOPT}"
        )


def _mismatch(known: Installation | None) -> str:
    if known is None:
        clue = "The folder belongs to another database."
    elif known.folder == str(settings.DATA_FOLDER):
        clue = "The database's own folder was at that path, and may be unmounted or replaced."
    else:
        clue = f"The database's own folder was last at {known.folder}."
    return (
        f"The folder {settings.DATA_FOLDER} and {database_name()} do not belong together. "
        f"{clue} {_CHECK} {_ADOPT}"
    )


def _has_table(name: str) -> bool:
    return name in connection.introspection.table_names()
