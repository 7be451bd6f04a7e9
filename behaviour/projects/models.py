import uuid
from typing import ClassVar

from django.contrib.auth.models import AbstractUser
from django.core.exceptions import PermissionDenied
from django.db import models, transaction


class User(AbstractUser):
    pass


class Role(models.TextChoices):
    OWNER = "owner"
    EDITOR = "editor"
    VIEWER = "viewer"


class ProjectManager(models.Manager["Project"]):
    def visible_to(self, user: User) -> models.QuerySet["Project"]:
        """The one gate: datasets and fits are visible only through their project."""
        return self.filter(memberships__user=user)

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


class Membership(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        ordering = ["user__username"]
        constraints = [models.UniqueConstraint("project", "user", name="one_role_in_a_project")]

    def __str__(self) -> str:
        return f"{self.user}, {self.role} of {self.project}"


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
