"""What an account could do before it was made inactive does not come back with it."""

import pytest
from django.db import connection
from django.test import Client
from pytest_django.asserts import assertContains, assertNotContains

from behaviour.projects.credentials import password_path, sign_in_path
from behaviour.projects.models import User
from behaviour.projects.people import change_role, invite
from tests.frontend.browsing import members_form
from tests.service import api_for


def by_administration(user, active):
    (client := Client()).force_login(User.objects.get(username="administrator"))
    form = {"username": user.username} | ({"is_active": "on"} if active else {})
    assert client.post(f"/admin/projects/user/{user.pk}/change/", form).status_code == 302


def by_saving(user, active):
    user.is_active = active
    user.save()


def by_saving_one_field(user, active):
    user.is_active = active
    user.save(update_fields=["is_active"])


def by_a_query(user, active):
    User.objects.filter(pk=user.pk).update(is_active=active)


def in_bulk(user, active):
    user.is_active = active
    User.objects.bulk_update([user], ["is_active"])


def in_the_database(user, active):
    if active:
        by_administration(user, active)
        return
    with connection.cursor() as cursor:
        cursor.execute("UPDATE projects_user SET is_active = false WHERE id = %s", [user.pk])


@pytest.fixture
def staffed(lab):
    lab.administrator = User.objects.create_superuser("administrator")
    lab.project.memberships.create(user=lab.administrator, role="owner")
    return lab


def ways_in(user, project):
    """Gives a function that says which of them work."""
    (session := Client()).force_login(user)
    user.refresh_from_db()
    api, invitation = api_for(user), invite(user, project, "viewer")[1]
    password, link = password_path(user), sign_in_path(user)
    return lambda: {
        "session": session.get("/projects/").status_code == 200,
        "token": api.get("/api/v1/projects/").status_code == 200,
        "invitation": Client().get(invitation).status_code == 200,
        "password link": Client().get(password).status_code == 302,
        "sign-in link": Client().get(link).url == "/",
    }


@pytest.mark.parametrize(
    "set_active",
    [by_administration, by_saving, by_saving_one_field, by_a_query, in_bulk, in_the_database],
)
def test_every_way_in_ends_for_good(staffed, set_active):
    working = ways_in(staffed.owner, staffed.project)
    for active in (False, True):
        set_active(staffed.owner, active)
    assert [name for name, works in working().items() if works] == []
    assert all(ways_in(User.objects.get(username="owner"), staffed.project)().values())


def test_saving_an_account_that_stays_active_ends_nothing(staffed):
    working = ways_in(staffed.owner, staffed.project)
    for save in (by_administration, by_saving, by_a_query):
        save(staffed.owner, True)
    assert all(working().values())


def test_an_inactive_account_has_no_link_to_choose_a_password(staffed, client):
    by_saving(staffed.viewer, False)
    assertContains(client.get(password_path(staffed.viewer)), "has been used")
    client.force_login(staffed.administrator)
    action = {"action": "make_password_links", "_selected_action": staffed.viewer.pk}
    assertNotContains(client.post("/admin/projects/user/", action, follow=True), "testserver/pass")


@pytest.mark.parametrize("role", ["editor", None])
@pytest.mark.parametrize("in_administration", [False, True])
def test_an_owner_again_does_not_get_her_invitations_back(staffed, client, role, in_administration):
    project = staffed.project
    hers, others = (
        invite(it, project, "owner")[1] for it in (staffed.owner, staffed.administrator)
    )
    if in_administration:
        client.force_login(staffed.administrator)
        form = members_form(project, owner={"role": role} if role else {"DELETE": "on"})
        assert client.post(f"/admin/projects/project/{project.pk}/change/", form).status_code == 302
    else:
        change_role(staffed.administrator, staffed.owner.memberships.get(), role)
    project.memberships.update_or_create(user=staffed.owner, defaults={"role": "owner"})
    assert [Client().get(link).status_code for link in (hers, others)] == [404, 200]
