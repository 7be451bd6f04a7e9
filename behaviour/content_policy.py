"""Browsers are told to ask no other host for anything, so that locations cannot leak."""

from collections.abc import Callable
from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]

# Plotly writes styles into the page, and draws images through data and blob addresses.
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def allow_images_from(url: str, response: HttpResponseBase) -> None:
    """For one page, whose user has asked for them."""
    scheme, host, *_ = urlsplit(url)
    response.headers["Content-Security-Policy"] = _POLICY.replace(
        "img-src", f"img-src {scheme}://{host}"
    )


def add_content_policy(respond: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = respond(request)
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        return response

    return middleware
