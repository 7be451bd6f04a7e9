from django import forms
from django.contrib.auth.forms import UserCreationForm

from behaviour.projects.models import Role, User

_WHY_EMAIL = {"email": "Optional. It is used only if you forget your password."}


class SignUpForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model, fields, help_texts = User, ["username", "email"], _WHY_EMAIL


class EmailForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model, fields, help_texts = User, ["email"], _WHY_EMAIL


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices, initial=Role.EDITOR)
