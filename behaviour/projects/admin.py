"""What the lab's administrator manages: accounts, and who is in which project."""

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest

from behaviour.projects.credentials import password_path
from behaviour.projects.models import Membership, Project, User

admin.site.unregister(Group)


@admin.register(User)
class Users(UserAdmin):  # type: ignore[type-arg]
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
            self.message_user(request, f"{user}: {request.build_absolute_uri(password_path(user))}")

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        """Making an account inactive keeps its projects owned."""
        return False


class _Memberships(admin.TabularInline):  # type: ignore[type-arg]
    model, extra = Membership, 0


@admin.register(Project)
class Projects(admin.ModelAdmin):  # type: ignore[type-arg]
    inlines, list_display, search_fields = [_Memberships], ["name", "created"], ["name"]

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        """Its own page does that, and takes its files too."""
        return False
