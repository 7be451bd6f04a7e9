from uuid import UUID

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from behaviour.projects.access import signed_in
from behaviour.projects.credentials import issue_token, link_holder
from frontend.forms.names import NameForm


@login_not_required
@require_GET
def sign_in_by_link(request: HttpRequest, user_id: int, key: str) -> HttpResponse:
    if user := link_holder(user_id, key):
        auth.login(request, user)
    elif not request.user.is_authenticated:
        messages.error(request, "That link has been used, or is more than three days old.")
        return redirect("sign_in")
    return redirect("home")


@never_cache
def list_tokens(request: HttpRequest) -> HttpResponse:
    user, form, new_token = signed_in(request), NameForm(request.POST or None), None
    if form.is_valid():
        new_token, form = issue_token(user, form.cleaned_data["name"]), NameForm()
    context = {"form": form, "tokens": user.api_tokens.all(), "new_token": new_token}
    return render(request, "frontend/tokens.html", context)


@require_POST
def revoke_token(request: HttpRequest, token_id: UUID) -> HttpResponse:
    get_object_or_404(signed_in(request).api_tokens.all(), pk=token_id).delete()
    return redirect("tokens")
