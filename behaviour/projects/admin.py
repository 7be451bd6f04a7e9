"""What the lab's administrator manages: accounts, and who is in which project."""

from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.decorators import method_decorator

from behaviour.projects.admin_forms import AccountForm, MembershipForm, MembershipForms
from behaviour.projects.credentials import password_path
from behaviour.projects.models import Membership, Project, User
from behaviour.projects.repeats import once

admin.site.unregister(Group)


@admin.register(User)
@method_decorator(once, name="add_view")
@method_decorator(once, name="change_view")
class Users(UserAdmin):  # type: ignore[type-arg]
    form = AccountForm
    actions = ["make_password_links"]
    fieldsets = [
        (None, {"fields": ["username", "password", "email"]}),
        ("Rights", {"fields": ["is_active", "is_staff", "is_superuser"]}),
    ]
    list_display = ["username", "email", "is_active", "is_superuser", "last_login"]
    list_filter = ["is_active"]

    @admin.action(description="Make a link for each to choose a password", permissions=["change"])
    def make_password_links(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            if user.is_active:
                link = request.build_absolute_uri(password_path(user))
                self.message_user(request, f"{user}: {link}")
            else:
                self.message_user(request, f"{user} is inactive, so gets no link.", messages.ERROR)

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        """An account is made inactive instead, so that its work keeps its name."""
        return False


class _Memberships(admin.TabularInline):  # type: ignore[type-arg]
    model, extra = Membership, 0
    form, formset = MembershipForm, MembershipForms


@admin.register(Project)
@method_decorator(once, name="changeform_view")
class Projects(admin.ModelAdmin):  # type: ignore[type-arg]
    inlines, search_fields = [_Memberships], ["name"]
    list_display = ["name", "created", "active_owners"]

    def active_owners(self, project: Project) -> str:
        owners = Membership.objects.owners().filter(project=project)
        return ", ".join(owners.values_list("user__username", flat=True)) or "None: give it one"

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        """Its own page does that, and takes its files too."""
        return False
