"""A project keeps an owner who can sign in, and the server an administrator."""

import functools

import pytest
from django.test import Client
from pytest_django.asserts import assertContains

from behaviour.projects.models import Project, User
from tests.frontend.browsing import at_once, members_form
from tests.service import api_for

RIGHTS = {"is_active": "on", "is_staff": "on", "is_superuser": "on"}


@pytest.fixture
def administration(lab, client):
    lab.administrator = User.objects.create_superuser("administrator")
    client.force_login(lab.administrator)
    return client


def page_of(thing):
    return f"/admin/projects/{thing._meta.model_name}/{thing.pk}/change/"


def roles(project):
    return dict(project.memberships.values_list("user__username", "role"))


def test_an_inactive_owner_does_not_count(lab, client):
    gone = User.objects.create_user("gone", is_active=False)
    lab.project.memberships.create(user=gone, role="owner")
    client.force_login(lab.owner)
    path, api = f"/members/{lab.owner.memberships.get().id}/", api_for(lab.owner)
    for change in ({"remove": ""}, {"role": "viewer"}):
        assertContains(client.post(path, change, follow=True), "needs an owner")
    for answer in (api.delete(f"/api/v1{path}"), api.patch(f"/api/v1{path}", {"role": "editor"})):
        assertContains(answer, "needs an owner", status_code=400)
    assert api.delete(f"/api/v1/members/{gone.memberships.get().id}/").status_code == 204
    assert roles(lab.project) == {"owner": "owner", "viewer": "viewer"}


@pytest.mark.parametrize("change", [{"role": "editor"}, {"DELETE": "on"}])
def test_administration_keeps_a_projects_owner(lab, administration, change):
    page = page_of(lab.project)
    answer = administration.post(page, members_form(lab.project, owner=change))
    assertContains(answer, "needs an owner")
    assert roles(lab.project)["owner"] == "owner"
    administration.post(page, members_form(lab.project, owner=change, viewer={"role": "owner"}))
    assert [name for name, role in roles(lab.project).items() if role == "owner"] == ["viewer"]


def test_administration_makes_no_project_without_an_owner(lab, administration):
    page = "/admin/projects/project/add/"
    assertContains(administration.post(page, members_form(None)), "needs an owner")
    administration.post(page, members_form(None, (lab.outsider, "owner")))
    assert Project.objects.count() == 2


def test_a_projects_only_owner_is_not_made_inactive(lab, administration):
    answer = administration.post(page_of(lab.owner), {"username": "owner"})
    assertContains(answer, "only active owner of &#x27;Hens&#x27;")
    assert User.objects.get(username="owner").is_active


@pytest.mark.parametrize("right", RIGHTS)
def test_the_last_administrator_keeps_her_rights(lab, administration, right):
    User.objects.create_superuser("gone", is_active=False)
    form = {"username": "administrator"} | {name: "on" for name in RIGHTS if name != right}
    assertContains(administration.post(page_of(lab.administrator), form), "only administrator")
    administration.post(page_of(lab.viewer), {"username": "viewer"} | RIGHTS)
    assert administration.post(page_of(lab.administrator), form).status_code == 302


def test_two_who_step_down_at_once_leave_one(lab):
    pair = [User.objects.create_superuser(name) for name in ("one", "other")]
    lab.project.memberships.all().delete()
    leaving, resigning = [], []
    for user in pair:
        member = lab.project.memberships.create(user=user, role="owner")
        (client := Client()).force_login(user)
        leaving.append(functools.partial(client.post, f"/members/{member.pk}/", {"remove": ""}))
        form = {"username": user.username, "is_active": "on"}
        resigning.append(functools.partial(client.post, page_of(user), form))
    at_once(*leaving)
    at_once(*resigning)
    assert list(roles(lab.project).values()) == ["owner"]
    assert User.objects.filter(is_superuser=True).count() == 1


def test_a_project_without_an_owner_says_so_and_is_given_one(lab, administration):
    User.objects.filter(username="owner").update(is_active=False)
    assertContains(administration.get("/admin/projects/project/"), "None: give it one")
    assert api_for(lab.viewer).delete(f"/api/v1/members/{lab.viewer.memberships.get().id}/")
    assert "viewer" not in roles(lab.project)
    lab.project.memberships.create(user=lab.administrator, role="viewer")
    assertContains(administration.get(f"/projects/{lab.project.pk}/people/"), "has no owner")
    administration.post(page_of(lab.project), members_form(lab.project, (lab.outsider, "owner")))
    assert lab.project.owned_by(lab.outsider)


def test_a_duplicate_member_is_refused(lab, administration):
    page, outsider = page_of(lab.project), (lab.outsider, "editor")
    stale = members_form(lab.project, outsider)
    for added in ([(lab.viewer, "editor")], [outsider, outsider]):
        assertContains(administration.post(page, members_form(lab.project, *added)), "already")
    assert administration.post(page, stale).status_code == 302
    assertContains(administration.post(page, stale), "already")
    assert roles(lab.project) == {"owner": "owner", "viewer": "viewer", "outsider": "editor"}


def test_a_page_that_shows_a_member_who_has_left_is_no_error(lab, administration):
    forms = [members_form(lab.project, viewer=it) for it in ({}, {"DELETE": "on"})]
    lab.viewer.memberships.get().delete()
    for form in forms:
        assert administration.post(page_of(lab.project), form).status_code < 400
    assert roles(lab.project) == {"owner": "owner"}
