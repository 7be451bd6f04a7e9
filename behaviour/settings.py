"""One settings file for laptop and server, fed by the environment. See docs/server.md."""

import os
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url

from behaviour import data_folder

DATA_FOLDER = data_folder.location()
SECRET_KEY = os.environ.get("ETHOSTATE_SECRET_KEY") or data_folder.secret_key()
DEBUG = False

PUBLIC_URL = os.environ.get("ETHOSTATE_URL", "").rstrip("/")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    # Under the year that browsers' preload lists ask for, so that a lab can change its mind.
    SECURE_HSTS_SECONDS = 30 * 86400
    SECURE_REDIRECT_EXEMPT = ["^alive$"]
# Cookies ignore ports, so Django's own names would clash with other sites on a laptop.
SESSION_COOKIE_NAME = "ethostate_session"
CSRF_COOKIE_NAME = "ethostate_csrf"
CSRF_FAILURE_VIEW = "frontend.views.stale_forms.refuse_stale_form"

DATABASES: dict[str, Any] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_FOLDER / "ethostate.sqlite3",
        # Without IMMEDIATE, a transaction that reads and then writes fails instead of waiting.
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL",
        },
    }
}
if database_url := os.environ.get("DATABASE_URL"):
    DATABASES["default"] = dj_database_url.parse(
        database_url, conn_max_age=60, conn_health_checks=True
    )
    if "postgres" in DATABASES["default"]["ENGINE"]:
        DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
    # Compose always names a file, for its own database. A password in the address wins.
    password_file = os.environ.get("DATABASE_PASSWORD_FILE")
    if password_file and not DATABASES["default"].get("PASSWORD"):
        DATABASES["default"]["PASSWORD"] = Path(password_file).read_text().strip()
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = os.environ.get("REDIS_URL", "")
BROKER_FILE = DATA_FOLDER / "broker.sqlite3"
SCRATCH_FOLDER = DATA_FOLDER / "scratch"
# A running job whose worker has been silent for this long is given to another.
JOB_LEASE_S = float(os.environ.get("ETHOSTATE_LEASE_S", 60))

# No fit may take longer than this, whatever its own sampling limit.
FIT_LIMIT_S = float(os.environ.get("ETHOSTATE_FIT_LIMIT_S", 7 * 3600))
REHEARSES = os.environ.get("ETHOSTATE_COMPILE_AHEAD") != "no"

# Each is far above real use, and stops one runaway script from taking the server from the rest.
MOST_UNFINISHED_FITS = int(os.environ.get("ETHOSTATE_QUEUED_FITS") or 200)
REQUESTS_A_MINUTE = int(os.environ.get("ETHOSTATE_REQUESTS_A_MINUTE") or 6000)
PROJECT_GB = float(os.environ.get("ETHOSTATE_PROJECT_GB") or 100)

# It draws, so it belongs to the frontend.
EXPORTING_MODULE = "frontend.exports.child"

# A server of map tiles, with {z}, {x} and {y}. A browser asks it only when its user ticks a box.
TILES_URL = os.environ.get("ETHOSTATE_TILES_URL", "")

EMAIL_HOST = os.environ.get("EMAIL_HOST", "")
EMAIL_PORT = int(os.environ.get("EMAIL_PORT") or 587)
EMAIL_USE_SSL, EMAIL_USE_TLS, EMAIL_TIMEOUT = EMAIL_PORT == 465, EMAIL_PORT == 587, 20
EMAIL_HOST_USER = os.environ.get("EMAIL_USER", "")
EMAIL_HOST_PASSWORD = os.environ.get("EMAIL_PASSWORD", "")
DEFAULT_FROM_EMAIL = os.environ.get("EMAIL_FROM") or f"ethostate@{ALLOWED_HOSTS[-1]}"

STORAGES = {
    "default": {"BACKEND": "behaviour.storage.DurableStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
MEDIA_ROOT = DATA_FOLDER / "files"
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
FILE_UPLOAD_HANDLERS = ["behaviour.receiving.FolderUploadHandler"]
# The limit of `tracks.reading.sources`, with a sheet of animals, an elevation model and an area.
DATA_UPLOAD_MAX_NUMBER_FILES = 10_003

INSTALLED_APPS = [
    "behaviour",
    "behaviour.projects",
    "behaviour.jobs",
    "behaviour.datasets",
    "behaviour.labels",
    "behaviour.fits",
    "behaviour.exports",
    "frontend",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "axes",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "behaviour.content_policy.add_content_policy",
    "behaviour.request_limit.refuse_large_requests",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "frontend.views.progress.reload_when_refused",
    "behaviour.request_limit.limit_pages",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
    "behaviour.keeping.lost_files.ExplainLostFiles",
    "frontend.views.stale_forms.explain_unsent_forms",
]
ROOT_URLCONF = "behaviour.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        # Each dashboard keeps its methods beside its charts.
        "DIRS": [Path(__file__).parents[1] / "frontend" / "dashboards"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

# Files are served from where they are installed, so there is nothing to collect. Plotly's script
# comes from its Python package, which keeps the two at one version.
STATIC_URL = "/static/"
_plotly = find_spec("plotly")
STATICFILES_DIRS = [("plotly", Path(str(_plotly and _plotly.origin)).parent / "package_data")]
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "projects.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
# A whole lab may share one address, so an address alone is never locked out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "behaviour.projects.clients.client_address"
AXES_FAILURE_LIMIT = "behaviour.projects.clients.guesses_allowed"
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_VERBOSE = False
AXES_LOCKOUT_TEMPLATE = "frontend/accounts/locked_out.html"
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign_in"
LOGIN_REDIRECT_URL = "home"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "behaviour.api.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": [
        "rest_framework.permissions.IsAuthenticated",
        "behaviour.api.unused_input.RefuseUnusedInput",
    ],
    "DEFAULT_THROTTLE_CLASSES": ["behaviour.request_limit.RequestRate"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "behaviour.api.pagination.Pagination",
    "EXCEPTION_HANDLER": "behaviour.api.errors.describe_error",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "behaviour.api.downloads.AnyAccept",
    "UNICODE_JSON": False,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Ethostate",
    "DESCRIPTION": "Upload GPS tracks and ethograms, fit models, and fetch the results.",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"validatorUrl": None},
    "POSTPROCESSING_HOOKS": ["behaviour.api.errors.add_to_schema"],
}

LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "behaviour": {"level": "INFO"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
