"""An upload past the limit is refused by its stated length, before any of it is stored."""

from django.http import HttpRequest, HttpResponseBase, JsonResponse

from behaviour.content_policy import Handler
from tracks.reading.sources import MAX_BYTES, TOO_LARGE

# The form around the files takes a little room too.
MAX_REQUEST_BYTES = MAX_BYTES + 1_000_000


def refuse_large_requests(respond: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length) > MAX_REQUEST_BYTES:
            return JsonResponse({"detail": TOO_LARGE, "fields": {}}, status=413)
        return respond(request)

    return middleware
