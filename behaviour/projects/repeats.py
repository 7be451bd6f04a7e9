"""A form that is sent twice, by a double click or a reload, acts once and is answered alike.

Django masks the CSRF token anew each time that it shows a page, so the token names that showing.
The showing's receipt is held in the same transaction as the work, so a second request waits for
the first and then finds its answer. A browser throws the first answer away, cookies and all, and
so the second must say all that the first did.
"""

import contextlib
import functools
import json
import secrets
import uuid
from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import Any, TypeVar, cast

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.safestring import SafeData, mark_safe

from behaviour.projects.access import sign_in, signed_in
from behaviour.projects.clients import client_address
from behaviour.projects.models import Receipt, User

View = TypeVar("View", bound=Callable[..., Any])

# Later than this, a person who goes back and sends the same form means it.
_FORM_REPEAT = timedelta(minutes=1)
_LINK_REPEAT = timedelta(seconds=10)
_LINK_IN_SESSION = "link_receipt"


def once(view: View) -> View:
    """For a view that redirects when it has acted."""

    @functools.wraps(view)
    def guarded(request: HttpRequest, *arguments: Any, **options: Any) -> Any:
        if (page := _page(request)) is None:
            return view(request, *arguments, **options)
        with _holding(page) as receipt:
            if _answers(receipt, sent := _sent(request), _FORM_REPEAT):
                return _answer_again(request, receipt)
            session_key = request.session.session_key
            response = view(request, *arguments, **options)
            if isinstance(response, HttpResponseRedirect):
                signs_in = request.session.session_key != session_key
                _issue(receipt, sent, _answer(request, response, signs_in=signs_in))
            return response

    return cast(View, guarded)


def link_once(view: View) -> View:
    """For a link that signs in. Its first use counts from when a browser has taken the answer."""

    @functools.wraps(view)
    def guarded(request: HttpRequest, *arguments: Any, **options: Any) -> Any:
        browser = _digest(client_address(request), request.headers.get("User-Agent"))
        with _holding(page := _digest(request.path)) as receipt:
            if _answers(receipt, browser, _LINK_REPEAT):
                response = _answer_again(request, receipt)
            else:
                last_login = getattr(request.user, "last_login", None)
                response = view(request, *arguments, **options)
                if getattr(request.user, "last_login", None) == last_login:
                    return response
                _issue(receipt, browser, _answer(request, response, signs_in=True))
            if request.user.is_authenticated:
                request.session[_LINK_IN_SESSION] = page
            return response

    return cast(View, guarded)


def link_arrived(request: HttpRequest) -> None:
    if page := request.session.pop(_LINK_IN_SESSION, None):
        Receipt.objects.filter(page=page).delete()


def secret_once(request: HttpRequest, make: Callable[[str], object]) -> str:
    """Calls `make` with a new secret. A repeat gives the same one, which is stored nowhere."""
    if (page := _page(request)) is None:
        make(secret := secrets.token_hex(32))
        return secret
    with _holding(page) as receipt:
        is_new = receipt.request != (sent := _sent(request))
        if is_new:
            _issue(receipt, sent, {})
        key = request.POST["csrfmiddlewaretoken"]
        secret = _digest(receipt.salt.hex, key, signed_in(request).pk)
        if is_new:
            make(secret)
    return secret


def earlier_destination(request: HttpRequest) -> str | None:
    """Where this very form led a moment ago, if it did."""
    receipt = Receipt.objects.filter(page=_page(request)).first()
    if receipt and _answers(receipt, _sent(request), _FORM_REPEAT):
        return str(receipt.answer["location"])
    return None


def _digest(*parts: object) -> str:
    return salted_hmac("ethostate.repeats", json.dumps(parts), algorithm="sha256").hexdigest()


def _page(request: HttpRequest) -> str | None:
    """A script may send the bare cookie, or a header, and neither names a showing."""
    key = request.POST.get("csrfmiddlewaretoken", "")
    return _digest(key) if len(key) == CSRF_TOKEN_LENGTH else None


def _sent(request: HttpRequest) -> str:
    return _digest(request.get_full_path(), sorted(request.POST.lists()))


@contextlib.contextmanager
def _holding(page: str) -> Iterator[Receipt]:
    with transaction.atomic():
        receipt, _ = Receipt.objects.select_for_update().get_or_create(page=page)
        yield receipt
        if not receipt.request:
            receipt.delete()
    # A page may be reloaded for as long as its session lasts.
    long_ago = timezone.now() - timedelta(seconds=settings.SESSION_COOKIE_AGE)
    Receipt.objects.filter(issued__lt=long_ago).delete()


def _issue(receipt: Receipt, sent: str, answer: dict[str, Any]) -> None:
    receipt.request, receipt.answer, receipt.salt = sent, answer, uuid.uuid4()
    receipt.save()


def _answers(receipt: Receipt, sent: str, within: timedelta) -> bool:
    is_recent = timezone.now() - receipt.issued < within
    return is_recent and receipt.request == sent and bool(receipt.answer)


def _answer(request: HttpRequest, response: HttpResponse, *, signs_in: bool) -> dict[str, Any]:
    answer: dict[str, Any] = {"location": response["Location"], "messages": _pending(request)}
    if signs_in and isinstance(request.user, User):
        request.user.refresh_from_db()
        answer["account"] = [request.user.pk, request.user.get_session_auth_hash()]
    return answer


def _answer_again(request: HttpRequest, receipt: Receipt) -> HttpResponse:
    if "account" in receipt.answer:
        user_id, session_hash = receipt.answer["account"]
        user = User.objects.filter(pk=user_id, is_active=True).first()
        if user and user.get_session_auth_hash() == session_hash and request.user != user:
            sign_in(request, user)
    pending = _pending(request)
    for message in receipt.answer["messages"]:
        if message not in pending:
            level, text, is_html = message
            messages.add_message(request, level, mark_safe(text) if is_html else text)
    return HttpResponseRedirect(receipt.answer["location"])


def _pending(request: HttpRequest) -> list[list[Any]]:
    """The messages for the next page, which stay there. Administration's hold links."""
    storage: Any = messages.get_messages(request)
    pending = [[it.level, str(it.message), isinstance(it.message, SafeData)] for it in storage]
    storage.used = False
    return pending
