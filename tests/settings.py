"""The product's own settings, pointed away from any real data or server."""

import os
import tempfile

_folder = tempfile.TemporaryDirectory(prefix="ethostate-tests-")
os.environ.update(ETHOSTATE_DATA=_folder.name, ETHOSTATE_SECRET_KEY="only for tests")
for _name in ("DATABASE_URL", "REDIS_URL", "ETHOSTATE_URL"):
    os.environ.pop(_name, None)

from behaviour.settings import *  # noqa: E402, F403

# In a file, so that the threads of a job share it as they do in the product.
DATABASES["default"]["TEST"] = {"NAME": f"{_folder.name}/tests.sqlite3"}  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
