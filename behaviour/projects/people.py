"""Letting people into a project, and out of it."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone

from behaviour.projects.credentials import digest_of
from behaviour.projects.models import Invitation, Membership, Project, Role, User
from tracks import InputError

INVITATION_DAYS = 14


def open_invitations() -> QuerySet[Invitation]:
    """One lapses with time, and when whoever made it is no longer an owner."""
    return Invitation.objects.filter(
        expires__gt=timezone.now(),
        created_by__is_active=True,
        project__memberships__user=F("created_by"),
        project__memberships__role=Role.OWNER,
    )


def invite(user: User, project: Project, role: str) -> tuple[Invitation, str]:
    """The invitation, and the path of its link."""
    project.require_owner(user)
    key, expires = secrets.token_urlsafe(32), timezone.now() + timedelta(days=INVITATION_DAYS)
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
    project = Project.objects.select_for_update().get(pk=membership.project_id)
    if role or membership.user != user:
        project.require_owner(user)
    others = project.memberships.filter(role=Role.OWNER).exclude(pk=membership.pk)
    if role != Role.OWNER and not others.exists():
        raise InputError("A project needs an owner. Make someone else one first, or delete it.")
    if role:
        membership.role = role
        membership.save()
    else:
        membership.delete()
