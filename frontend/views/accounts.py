from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required, login_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.views import (
    LoginView,
    LogoutView,
    PasswordResetConfirmView,
    PasswordResetView,
)
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from behaviour.projects.access import sign_in, signed_in
from behaviour.projects.credentials import PasswordKeys, issue_token, link_holder, token_holder
from behaviour.projects.repeats import link_once, once, secret_once
from frontend.forms.names import NameForm
from frontend.forms.people import EmailForm


@login_not_required
@require_GET
@link_once
def sign_in_by_link(request: HttpRequest, user_id: int, key: str) -> HttpResponse:
    if user := link_holder(user_id, key):
        sign_in(request, user)
    elif not request.user.is_authenticated:
        return redirect(reverse("sign_in", query={"link": "spent"}))
    return redirect("home")


@method_decorator(once, name="post")
class SignIn(LoginView):
    template_name = "frontend/accounts/sign_in.html"

    def get(self, request: HttpRequest, *arguments: Any, **options: Any) -> HttpResponse:
        if request.GET.get("link") == "spent":
            # The same browser may have just used it in another tab.
            if request.user.is_authenticated:
                return redirect("home")
            messages.error(request, "That link has been used, or is more than three days old.")
        return super().get(request, *arguments, **options)


# A second click finds nobody signed in, which is what it asked for.
sign_out = login_not_required(LogoutView.as_view())


@method_decorator(once, name="post")
class AskForReset(SuccessMessageMixin, PasswordResetView):  # type: ignore[type-arg]
    template_name = "frontend/accounts/ask_for_reset.html"
    email_template_name = "frontend/accounts/reset_mail.txt"
    success_url, token_generator = reverse_lazy("sign_in"), PasswordKeys()
    success_message = "If an account has that address, a link is on its way there."

    def get_context_data(self, **context: object) -> dict[str, object]:
        return super().get_context_data(**context, has_mail=bool(settings.EMAIL_HOST))

    def form_valid(self, form: object) -> HttpResponse:
        return super().form_valid(form) if settings.EMAIL_HOST else self.form_invalid(form)


@method_decorator([login_not_required, once], name="dispatch")
class ChoosePassword(PasswordResetConfirmView):
    token_generator = PasswordKeys()
    template_name, success_url = "frontend/accounts/choose_password.html", reverse_lazy("home")

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        sign_in(self.request, form.user)
        return response


# A new password ends the session, so a repeat is answered before anyone is asked to sign in.
@login_not_required
@once
@login_required
def show_account(request: HttpRequest) -> HttpResponse:
    user, wish = signed_in(request), request.POST.get("wish")
    password_form = PasswordChangeForm if user.has_usable_password() else SetPasswordForm
    forms: dict[str, Any] = {
        "email": EmailForm(request.POST if wish == "email" else None, instance=user),
        "password": password_form(user, request.POST if wish == "password" else None),
    }
    if wish in forms and forms[wish].is_valid():
        auth.update_session_auth_hash(request, forms[wish].save())
        messages.success(request, f"Your {wish} is saved.")
        return redirect("account")
    return render(request, "frontend/accounts/account.html", forms)


@never_cache
def list_tokens(request: HttpRequest) -> HttpResponse:
    user, form, new_token = signed_in(request), NameForm(request.POST or None), None
    if form.is_valid():
        name, form = form.cleaned_data["name"], NameForm()
        new_token = secret_once(request, lambda secret: issue_token(user, name, secret))
        if token_holder(new_token) is None:
            messages.info(request, "The token that this form made has been revoked.")
            return redirect("tokens")
    context = {"form": form, "tokens": user.api_tokens.all(), "new_token": new_token}
    return render(request, "frontend/accounts/tokens.html", context)


@require_POST
@once
def revoke_token(request: HttpRequest, token_id: UUID) -> HttpResponse:
    get_object_or_404(signed_in(request).api_tokens.all(), pk=token_id).delete()
    return redirect("tokens")
