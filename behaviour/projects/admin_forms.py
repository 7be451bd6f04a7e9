"""Administration leaves no project without an owner, and the server with an administrator."""

from typing import Any

from django import forms
from django.contrib.auth.forms import UserChangeForm

from behaviour.projects.models import Project, Role, User
from behaviour.projects.people import NEEDS_OWNER, lock, owned_alone
from tracks.errors import quoted


class AccountForm(UserChangeForm):  # type: ignore[type-arg]
    def clean(self) -> dict[str, object] | None:
        sent, account = self.cleaned_data, self.instance
        administrators = User.objects.administrators()
        lock(administrators)
        keeps_rights = all(sent.get(right) for right in ("is_active", "is_staff", "is_superuser"))
        if not keeps_rights and list(administrators) == [account]:
            self.add_error(
                None,
                f"{account} is the server's only administrator. First give another active account "
                "both staff and superuser status.",
            )
        if not sent.get("is_active"):
            lock(Project.objects.visible_to(account))
            if names := [project.name for project in owned_alone(account)]:
                self.add_error(
                    "is_active",
                    f"{account} is the only active owner of {quoted(names, len(names))}. First "
                    "give each another owner, under Projects.",
                )
        return super().clean()


class MembershipForm(forms.ModelForm):  # type: ignore[type-arg]
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        # A member is removed and another added: two rows that swap their people would clash.
        self.fields["user"].disabled = not self.instance._state.adding


class MembershipForms(forms.BaseInlineFormSet):  # type: ignore[type-arg]
    def clean(self) -> None:
        """Judged on the members as they are now, who may not be those that the page showed."""
        super().clean()
        if any(self.errors):
            return
        lock(Project.objects.filter(pk=self.instance.pk))
        roles = {}
        if not self.instance._state.adding:
            roles = {it.user: it.role for it in self.instance.memberships.select_related("user")}
        for form in self.initial_forms:
            sent = form.cleaned_data
            if sent.get("DELETE"):
                roles.pop(sent.get("user"), None)
            elif form.has_changed():
                roles[sent["user"]] = sent["role"]
        for sent in (form.cleaned_data for form in self.extra_forms):
            if sent and not sent.get("DELETE"):
                if sent["user"] in roles:
                    raise forms.ValidationError(
                        f"{sent['user']} is in this project already. Each member has one role."
                    )
                roles[sent["user"]] = sent["role"]
        if not any(user.is_active and role == Role.OWNER for user, role in roles.items()):
            raise forms.ValidationError(NEEDS_OWNER)
