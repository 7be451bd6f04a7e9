import uuid
from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.core.exceptions import PermissionDenied
from django.db import models, transaction


class Accounts(models.QuerySet["User"]):
    def administrators(self) -> "Accounts":
        return self.filter(is_active=True, is_staff=True, is_superuser=True)

    @transaction.atomic
    def update(self, **values: Any) -> int:
        if "is_active" in values:
            self.exclude(is_active=values["is_active"]).end_access()
        return super().update(**values)

    def end_access(self) -> None:
        """Their sessions, links, tokens and invitations, for good. Passwords stay.

        It is done when an account is made inactive, and again when it is made active, in case the
        first was done in the database itself.
        """
        self.update(times_ended=models.F("times_ended") + 1)
        ApiToken.objects.filter(user__in=self).delete()
        Invitation.objects.filter(created_by__in=self).delete()


class AccountManager(UserManager["User"]):
    use_in_migrations = False

    def get_queryset(self) -> Accounts:
        return Accounts(self.model, using=self._db)

    def administrators(self) -> Accounts:
        return self.get_queryset().administrators()


class User(AbstractUser):
    # Sessions and links are signed with this count, so that raising it ends them.
    times_ended = models.PositiveIntegerField(default=0, editable=False)

    objects: ClassVar[AccountManager] = AccountManager()

    @transaction.atomic
    def save(self, **options: Any) -> None:
        fields = options.get("update_fields")
        if not self._state.adding and (fields is None or "is_active" in fields):
            User.objects.filter(pk=self.pk).update(is_active=self.is_active)
            self.refresh_from_db(fields=["times_ended"])
        super().save(**options)

    @property
    def access_mark(self) -> str:
        """Empty at first, so that an upgrade from a version without it signs nobody out."""
        return f" ended {self.times_ended}" if self.times_ended else ""

    def get_session_auth_hash(self) -> str:
        return super().get_session_auth_hash() + self.access_mark


class Role(models.TextChoices):
    OWNER = "owner"
    EDITOR = "editor"
    VIEWER = "viewer"


class ProjectManager(models.Manager["Project"]):
    def visible_to(self, user: User) -> models.QuerySet["Project"]:
        """The one gate: datasets and fits are visible only through their project."""
        return self.filter(memberships__user=user)

    def without_owner(self) -> models.QuerySet["Project"]:
        return self.exclude(pk__in=Membership.objects.owners().values("project"))

    @transaction.atomic
    def found(self, name: str, owner: User) -> "Project":
        project = self.create(name=name)
        project.memberships.create(user=owner, role=Role.OWNER)
        return project


class Project(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=200)
    created = models.DateTimeField(auto_now_add=True)

    objects: ClassVar[ProjectManager] = ProjectManager()

    class Meta:
        ordering = ["created"]

    def __str__(self) -> str:
        return self.name

    def editable_by(self, user: User) -> bool:
        return self.memberships.filter(user=user, role__in=[Role.OWNER, Role.EDITOR]).exists()

    def require_editor(self, user: User) -> None:
        if not self.editable_by(user):
            raise PermissionDenied("You may view this project, but not change it.")

    def owned_by(self, user: User) -> bool:
        return self.memberships.filter(user=user, role=Role.OWNER).exists()

    def require_owner(self, user: User) -> None:
        if not self.owned_by(user):
            raise PermissionDenied("Only the project's owners may do that.")


class MembershipManager(models.Manager["Membership"]):
    def owners(self) -> models.QuerySet["Membership"]:
        """Only those who can sign in count."""
        return self.filter(role=Role.OWNER, user__is_active=True)


class Membership(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    objects: ClassVar[MembershipManager] = MembershipManager()

    class Meta:
        ordering = ["user__username"]
        constraints = [models.UniqueConstraint("project", "user", name="one_role_in_a_project")]

    def __str__(self) -> str:
        return f"{self.user}, {self.role} of {self.project}"

    @transaction.atomic
    def save(self, **options: Any) -> None:
        # Before as well, so that becoming an owner again brings no invitation back.
        self._end_lapsed_invitations()
        super().save(**options)
        self._end_lapsed_invitations()

    @transaction.atomic
    def delete(self, *arguments: Any, **options: Any) -> tuple[int, dict[str, int]]:
        deleted = super().delete(*arguments, **options)
        self._end_lapsed_invitations()
        return deleted

    def _end_lapsed_invitations(self) -> None:
        owners = Membership.objects.owners().filter(project=self.project_id).values("user")
        Invitation.objects.filter(project=self.project_id).exclude(created_by__in=owners).delete()


class Invitation(models.Model):
    """A link that lets one person in. As with tokens, only a digest of its key is stored."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role)
    digest = models.CharField(max_length=64, unique=True)
    created_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires = models.DateTimeField()

    class Meta:
        ordering = ["expires"]

    def __str__(self) -> str:
        return f"Invitation as {self.role} of {self.project}"


class ApiToken(models.Model):
    """Only a digest is stored, so a copy of the database gives no access."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["created"]

    def __str__(self) -> str:
        return self.name


class Receipt(models.Model):
    """The last thing that was done from one showing of a page. See `repeats.py`."""

    # Digests, from which neither the page's key nor a typed password can be worked out.
    page = models.CharField(max_length=64, primary_key=True)
    request = models.CharField(max_length=64)
    salt = models.UUIDField(default=uuid.uuid4)
    answer = models.JSONField(default=dict)
    issued = models.DateTimeField(auto_now=True, db_index=True)

    def __str__(self) -> str:
        return f"Receipt of {self.issued}"


class Installation(models.Model):
    """The one row whose id the database's own data folder holds too. See `keeping/pairing.py`."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    # Where it was last seen. Another machine may mount it elsewhere.
    folder = models.TextField()

    def __str__(self) -> str:
        return f"Installation in {self.folder}"
