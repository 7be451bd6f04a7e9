import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from pytest_django.asserts import assertContains

from behaviour.projects.models import Invitation, User
from behaviour.projects.people import invite

PASSWORD = "a kestrel hovers"
CHOSEN = {"new_password1": PASSWORD, "new_password2": PASSWORD}


def sign_up(link, name):
    return Client().post(link, {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def sign_in(name, password):
    return Client().post("/sign-in/", {"username": name, "password": password}).status_code


def choose_password(link):
    client = Client()
    return client.post(client.get(link).url, CHOSEN, follow=True)


def test_an_invitation_lets_one_person_in(lab, client):
    client.force_login(lab.owner)
    link = client.post(f"/projects/{lab.project.id}/people/", {"role": "editor"}).context["link"]
    assert link.split("/")[-2] not in str(Invitation.objects.values())
    assertContains(sign_up(link, "Viewer"), "already exists")
    assert sign_up(link, "student").url == f"/projects/{lab.project.id}/"
    assert lab.project.editable_by(User.objects.get(username="student"))
    assert sign_up(link, "another").status_code == 404
    assert not User.objects.filter(username="another").exists()


@pytest.mark.parametrize(
    "lapse",
    [
        lambda lab: Invitation.objects.update(expires=timezone.now() - timedelta(seconds=1)),
        lambda lab: lab.owner.memberships.update(role="viewer"),
    ],
)
def test_an_invitation_lapses(lab, lapse):
    _, link = invite(lab.owner, lab.project, "owner")
    lapse(lab)
    assert sign_up(link, "student").status_code == 404


def test_the_last_owner_cannot_leave(lab, client):
    client.force_login(lab.owner)
    url = f"/members/{lab.owner.memberships.get().id}/"
    for change in ({"remove": ""}, {"role": "viewer"}):
        assertContains(client.post(url, change, follow=True), "needs an owner")


def test_guessing_locks_one_name_and_not_the_lab(lab):
    for user in (lab.owner, lab.viewer):
        user.set_password(PASSWORD)
        user.save()
    assert [sign_in("owner", f"guess {n}") for n in range(6)] == [200] * 5 + [429]
    assert (sign_in("owner", PASSWORD), sign_in("viewer", PASSWORD)) == (429, 302)


def test_a_password_is_reset_by_mail(lab, client, settings, mailoutbox):
    lab.viewer.email = "viewer@example.org"
    lab.viewer.set_password("forgotten")
    lab.viewer.save()
    assertContains(client.post("/password/", {"email": lab.viewer.email}), "sends no mail")
    settings.EMAIL_HOST = "mail.example.org"
    client.post("/password/", {"email": lab.viewer.email})
    [mail] = mailoutbox
    link = re.search(r"/password/\S+", mail.body)[0]
    assertContains(choose_password(link), "Hens")
    assert sign_in("viewer", PASSWORD) == 302
    assertContains(client.get(link), "has been used")


def test_the_administrator_makes_a_link_where_there_is_no_mail(lab, client):
    client.force_login(User.objects.create_superuser("administrator"))
    action = {"action": "make_password_links", "_selected_action": lab.viewer.pk}
    page = client.post("/admin/projects/user/", action, follow=True)
    choose_password(re.search(r"testserver(/password/[\w/-]+)", page.text)[1])
    assert sign_in("viewer", PASSWORD) == 302


def test_a_first_password_needs_no_old_one_but_a_second_does(lab, client):
    client.force_login(lab.owner)
    assert client.post("/account/", CHOSEN | {"wish": "password"}).status_code == 302
    assertContains(client.post("/account/", CHOSEN | {"wish": "password"}), "is required")
    assert sign_in("owner", PASSWORD) == 302
