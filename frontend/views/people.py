from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from behaviour.projects import people
from behaviour.projects.access import sign_in, signed_in
from behaviour.projects.models import Membership, Project, Role, User
from behaviour.projects.repeats import once, secret_once
from frontend.forms.names import NameForm
from frontend.forms.people import RoleForm, SignUpForm
from tracks import InputError


@never_cache
def show_people(request: HttpRequest, project_id: UUID) -> HttpResponse:
    user, form, link = signed_in(request), RoleForm(request.POST or None), None
    project = get_object_or_404(Project.objects.visible_to(user), pk=project_id)
    if form.is_valid():
        role = form.cleaned_data["role"]
        key = secret_once(request, lambda secret: people.invite(user, project, role, secret))
        if people.find_invitation(key) is None:
            messages.info(request, "The link that this form made has been used or withdrawn.")
            return redirect("people", project_id)
        link = request.build_absolute_uri(reverse("join", args=[key]))
    context = {
        "project": project,
        "owned": project.owned_by(user),
        "lacks_owner": Project.objects.without_owner().contains(project),
        "members": project.memberships.select_related("user"),
        "invitations": people.open_invitations().filter(project=project),
        "roles": Role.values,
        "form": form,
        "name_form": NameForm(initial={"name": project.name}),
        "link": link,
        "days": people.INVITATION_DAYS,
    }
    return render(request, "frontend/projects/people.html", context)


@require_POST
@once
def change_member(request: HttpRequest, member_id: UUID) -> HttpResponse:
    user, form = signed_in(request), RoleForm(request.POST)
    member = get_object_or_404(
        Membership, project__in=Project.objects.visible_to(user), pk=member_id
    )
    removing = "remove" in request.POST
    try:
        if removing or form.is_valid():
            people.change_role(user, member, None if removing else form.cleaned_data["role"])
            if removing and member.user == user:
                return redirect("projects")
    except InputError as error:
        messages.error(request, str(error))
    return redirect("people", member.project_id)


@require_POST
@once
def withdraw(request: HttpRequest, invitation_id: UUID) -> HttpResponse:
    user = signed_in(request)
    visible = people.open_invitations().filter(project__in=Project.objects.visible_to(user))
    invitation = get_object_or_404(visible, pk=invitation_id)
    people.withdraw(user, invitation)
    return redirect("people", invitation.project_id)


@login_not_required
@never_cache
@once
def join(request: HttpRequest, key: str) -> HttpResponse:
    """The only way to get an account, but for the administrator's."""
    invitation, form = people.find_invitation(key), SignUpForm(request.POST or None)
    known = request.user if isinstance(request.user, User) else None
    if invitation and request.method == "POST" and (known or form.is_valid()):
        try:
            people.accept(user := known or form.save(commit=False), invitation)
            if not known:
                sign_in(request, user)
            return redirect("project", invitation.project_id)
        except InputError:
            invitation = None
        except IntegrityError:
            form.add_error("username", "Someone has just taken that name. Choose another.")
    context = {"invitation": invitation, "form": form}
    return render(
        request, "frontend/accounts/join.html", context, status=200 if invitation else 404
    )
