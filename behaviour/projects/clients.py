"""Telling clients apart, so that one who guesses passwords does not lock the others out."""

import ipaddress

from axes.models import AccessAttempt
from django.conf import settings
from django.db.models import Sum
from django.http import HttpRequest
from django.utils import timezone

GUESSES_FROM_ONE_ADDRESS, GUESSES_FROM_ALL = 6, 60


def client_address(request: HttpRequest) -> str | None:
    """With an `https` address there is a proxy, on this machine or its private network.

    The last entry of X-Forwarded-For is the proxy's own word. Any before it are the client's.
    """
    client = _parse(request.META.get("REMOTE_ADDR", ""))
    if settings.PUBLIC_URL.startswith("https:") and not (client and client.is_global):
        client = _parse(request.headers.get("X-Forwarded-For", "").rpartition(",")[2]) or client
    if isinstance(client, ipaddress.IPv6Address):
        # One machine has a whole /64 to choose from.
        return str(ipaddress.IPv6Network((int(client), 64), strict=False).network_address)
    return str(client) if client else None


def guesses_allowed(request: HttpRequest, credentials: dict[str, object] | None) -> int:
    """For this name from this address. Someone with many addresses is limited too."""
    recent = AccessAttempt.objects.filter(
        username=(credentials or {}).get("username"),
        attempt_time__gte=timezone.now() - settings.AXES_COOLOFF_TIME,
    )
    guesses = recent.aggregate(all=Sum("failures_since_start", default=0))["all"]
    return GUESSES_FROM_ONE_ADDRESS if guesses < GUESSES_FROM_ALL else 0


def _parse(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(text.strip())
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
