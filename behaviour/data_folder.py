"""The folder that holds uploads, results, the secret key and, on a laptop, the database."""

import os
import secrets
from pathlib import Path

import platformdirs
from filelock import FileLock


def location() -> Path:
    chosen = os.environ.get("ETHOSTATE_DATA")
    folder = Path(chosen or platformdirs.user_data_dir("ethostate", appauthor=False))
    return folder.expanduser().absolute()


def create() -> None:
    location().mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(location() / "secret_key.lock"):
        if not secret_key():
            _write_private("secret_key", secrets.token_urlsafe(50))
        # A folder that existed already may be open to others. SQLite keeps the file's mode.
        (location() / "ethostate.sqlite3").touch(mode=0o600)


def secret_key() -> str:
    """Empty until the folder has been created."""
    return _read("secret_key")


def installation_id() -> str:
    """That of the database whose files these are. Empty until `upgrade` has paired them."""
    return _read("installation_id")


def mark(installation_id: str) -> None:
    _write_private("installation_id", installation_id)


def _read(name: str) -> str:
    path = location() / name
    return path.read_text(encoding="utf-8").strip() if path.exists() else ""


def _write_private(name: str, text: str) -> None:
    (location() / name).touch(mode=0o600)
    (location() / name).write_text(text, encoding="utf-8")
