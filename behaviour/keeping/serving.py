"""The web server answers only while its database and its data folder belong together."""

import logging

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse

from behaviour.keeping.pairing import require_pair
from tracks import InputError

logger = logging.getLogger(__name__)

# Anyone may read this, so the paths are only in the log.
_REFUSAL = (
    "This server's database and data folder do not belong together, or have not been upgraded, so "
    "it serves nothing. Its administrator will find the details in its log, or by running "
    "ethostate verify."
)


class PairedHandler(WSGIHandler):
    """It checks at each request, because a mount can go at any time, and come back."""

    def get_response(self, request: HttpRequest) -> HttpResponseBase:
        try:
            if not request.path.startswith(settings.STATIC_URL):
                require_pair()
        except InputError as error:
            logger.error("%s", error)
            if request.path.startswith("/api/"):
                return JsonResponse({"detail": _REFUSAL, "fields": {}}, status=503)
            return HttpResponse(_REFUSAL, content_type="text/plain", status=503)
        except DatabaseError as error:
            # Each route has its own answer for a database that is down.
            logger.warning("The database cannot be reached (%s)", error)
        return super().get_response(request)
