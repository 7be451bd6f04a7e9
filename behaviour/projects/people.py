"""Letting people into a project, and out of it."""

import secrets
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone

from behaviour.projects.credentials import digest_of
from behaviour.projects.models import Invitation, Membership, Project, Role, User
from tracks import InputError

INVITATION_DAYS = 14
NEEDS_OWNER = "A project needs an owner whose account is active."


def open_invitations() -> QuerySet[Invitation]:
    """One lapses with time, and when whoever made it is no longer an owner."""
    return Invitation.objects.filter(
        expires__gt=timezone.now(),
        created_by__is_active=True,
        project__memberships__user=F("created_by"),
        project__memberships__role=Role.OWNER,
    )


def invite(user: User, project: Project, role: str, key: str = "") -> tuple[Invitation, str]:
    """The invitation, and the path of its link."""
    project.require_owner(user)
    key = key or secrets.token_urlsafe(32)
    expires = timezone.now() + timedelta(days=INVITATION_DAYS)
    invitation = project.invitations.create(
        role=role, digest=digest_of(key), created_by=user, expires=expires
    )
    return invitation, reverse("join", args=[key])


def find_invitation(key: str) -> Invitation | None:
    return open_invitations().filter(digest=digest_of(key)).first()


def withdraw(user: User, invitation: Invitation) -> None:
    invitation.project.require_owner(user)
    invitation.delete()


@transaction.atomic
def accept(user: User, invitation: Invitation) -> None:
    """`user` may be new, and not yet saved. A member keeps her role, and leaves the link unused."""
    lock(Project.objects.filter(pk=invitation.project_id))
    if user.pk and invitation.project.memberships.filter(user=user).exists():
        return
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise InputError("Someone else has just used this invitation. Ask for another.")
    if not user.pk:
        user.save()
    invitation.project.memberships.create(user=user, role=invitation.role)


@transaction.atomic
def change_role(user: User, membership: Membership, role: str | None) -> None:
    """With no role, the member is removed. Anyone may remove herself."""
    project = membership.project
    lock(Project.objects.filter(pk=project.pk))
    if not project.memberships.filter(pk=membership.pk).exists():
        if role:
            raise InputError(f"{membership.user} is no longer in this project.")
        return
    if role or membership.user != user:
        project.require_owner(user)
    if role != Role.OWNER and owned_alone(membership.user).contains(project):
        raise InputError(f"{NEEDS_OWNER} Make someone else one first, or delete it.")
    if role:
        membership.role = role
        membership.save()
    else:
        membership.delete()


def lock(rows: QuerySet[Any]) -> None:
    """Until the transaction ends, so that two people cannot each leave the other as the last."""
    list(rows.select_for_update(no_key=True, of=["self"]).order_by("pk"))


def owned_alone(user: User) -> QuerySet[Project]:
    """The projects of which she is the only active owner."""
    owners = Membership.objects.owners()
    hers = Project.objects.filter(pk__in=owners.filter(user=user).values("project"))
    return hers.exclude(pk__in=owners.exclude(user=user).values("project"))
