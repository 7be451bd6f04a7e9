"""A form that is sent twice acts once, and the second answer is as good as the first."""

import re
from datetime import timedelta

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.utils import timezone
from pytest_django.asserts import assertContains

from behaviour.datasets.actions import create_dataset
from behaviour.fits.models import Fit
from behaviour.projects.credentials import issue_token, password_path, sign_in_path
from behaviour.projects.models import ApiToken, Invitation, Project, User
from behaviour.projects.people import invite
from tests.frontend.browsing import at_once, browser_of, filled_in, members_form, twin_of
from tracks import ReadOptions

PASSWORD = "a kestrel hovers"
CHOSEN = {"new_password1": PASSWORD, "new_password2": PASSWORD}


def first_answer_lost(browser, send):
    send(twin_of(browser))
    return send(browser)


def first_answer_taken(browser, send):
    send(browser)
    return send(browser)


def simultaneously(browser, send):
    twin = twin_of(browser)
    answers = at_once(lambda: send(twin), lambda: send(browser))
    assert len({(it.status_code, it.get("Location")) for it in answers}) == 1
    return answers[1]


@pytest.fixture(params=[first_answer_lost, first_answer_taken, simultaneously])
def twice(request):
    """Gives the page on which the browser ends."""

    def click(browser, path, form=None):
        def send(client):
            return client.get(path) if form is None else client.post(path, form)

        answer = request.param(browser, send)
        if answer.status_code == 302:
            answer = browser.get(answer.url, follow=True)
        assert answer.status_code == 200
        return answer

    return click


def unsaved_dataset(lab):
    file = ContentFile(b"animal,time,behaviour\na,0,rest\n", name="a.csv")
    return create_dataset(lab.owner, lab.project, [file], ReadOptions(), draft=True)[0]


def shown(page, element):
    return re.search(f'id="{element}">([^<]*)', page.text)[1]


def test_create_makes_one_project(lab, twice):
    browser = browser_of(lab.outsider)
    page = twice(browser, "/projects/", filled_in(browser, "/projects/", name="Owls"))
    assertContains(page, "<h1>Owls</h1>")
    assert Project.objects.filter(name="Owls").count() == 1
    browser.post("/projects/", filled_in(browser, "/projects/", name="Owls"))
    assert Project.objects.filter(name="Owls").count() == 2


@pytest.mark.parametrize("kind", ["project", "dataset", "fit"])
def test_delete_says_once_that_it_has(lab, twice, kind):
    dataset = unsaved_dataset(lab)
    fit = Fit.objects.create(reading=dataset.reading, spec={"model": "survival"})
    thing = {"project": lab.project, "dataset": dataset, "fit": fit}[kind]
    browser, path = browser_of(lab.owner), f"/{kind}s/{thing.pk}/delete/"
    assertContains(twice(browser, path, filled_in(browser, path)), f"The {kind} is deleted.", 1)
    assert not type(thing).objects.exists()


@pytest.mark.parametrize("button", ["Revoke", "Withdraw", "Remove", "Leave", "Discard"])
def test_a_removal_reports_no_failure(lab, twice, button):
    member = lab.viewer.memberships.get()
    thing, path = {
        "Revoke": (issue_token(lab.owner, "R")[0], "/tokens/{}/revoke/"),
        "Withdraw": (invite(lab.owner, lab.project, "viewer")[0], "/invitations/{}/withdraw/"),
        "Remove": (member, "/members/{}/"),
        "Leave": (member, "/members/{}/"),
        "Discard": (unsaved_dataset(lab), "/datasets/{}/discard/"),
    }[button]
    browser = browser_of(lab.viewer if button == "Leave" else lab.owner)
    twice(browser, path.format(thing.pk), filled_in(browser, "/projects/", remove=""))
    assert not type(thing).objects.filter(pk=thing.pk).exists()


@pytest.mark.parametrize("is_new", [True, False])
def test_join_leads_into_the_project(lab, twice, is_new):
    browser = browser_of(None if is_new else lab.outsider)
    link = invite(lab.owner, lab.project, "editor")[1]
    form = filled_in(browser, link, username="student", password1=PASSWORD, password2=PASSWORD)
    assertContains(twice(browser, link, form), "<h1>Hens</h1>")
    assert lab.project.memberships.count() == 3


def test_two_people_cannot_take_one_name(lab):
    def joining():
        browser, link = browser_of(), invite(lab.owner, lab.project, "editor")[1]
        form = filled_in(browser, link, username="student", password1=PASSWORD, password2=PASSWORD)
        return lambda: browser.post(link, form).status_code

    assert sorted(at_once(joining(), joining())) == [200, 302]
    assert Invitation.objects.count() == 1


def test_a_reload_shows_the_same_token_and_never_revives_it(lab, twice):
    browser = browser_of(lab.owner)
    form = filled_in(browser, "/tokens/", name="R")
    token = shown(twice(browser, "/tokens/", form), "new-token")
    assert shown(browser.post("/tokens/", form), "new-token") == token
    assert token not in str([list(model.objects.values()) for model in apps.get_models()])
    bearer = {"Authorization": f"Bearer {token}"}
    assert browser_of().get("/api/v1/projects/", headers=bearer).status_code == 200
    ApiToken.objects.get().delete()
    assertContains(browser.post("/tokens/", form, follow=True), "has been revoked")
    assert not ApiToken.objects.exists()


def test_a_reload_shows_the_same_link_and_never_revives_it(lab, twice):
    browser, path = browser_of(lab.owner), f"/projects/{lab.project.pk}/people/"
    form = filled_in(browser, path, role="editor")
    link = shown(twice(browser, path, form), "invitation")
    assertContains(browser_of().get(link), "invites you")
    Invitation.objects.get().delete()
    assertContains(browser.post(path, form, follow=True), "used or withdrawn")
    assert shown(browser.post(path, filled_in(browser, path, role="editor")), "invitation") != link


def test_a_sign_in_link_signs_in_and_is_then_spent(lab, twice):
    link = sign_in_path(lab.owner)
    assertContains(twice(browser_of(), link), "<h1>Hens</h1>")
    assertContains(browser_of().get(link, follow=True), "has been used")


def test_a_link_whose_answer_was_lost_serves_no_other_client_and_not_for_long(lab, monkeypatch):
    browser_of().get(link := sign_in_path(lab.owner))
    for other in ({"REMOTE_ADDR": "192.0.2.9"}, {"HTTP_USER_AGENT": "Another"}):
        assertContains(browser_of().get(link, follow=True, **other), "has been used")
    later = timezone.now() + timedelta(seconds=11)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assertContains(browser_of().get(link, follow=True), "has been used")


def test_choosing_a_password_signs_in(lab, twice):
    browser = browser_of()
    path = browser.get(password_path(lab.owner)).url
    assertContains(twice(browser, path, filled_in(browser, path, **CHOSEN)), "<h1>Hens</h1>")


def test_changing_a_password_does_not_sign_out(lab, twice):
    browser = browser_of(lab.owner)
    form = filled_in(browser, "/account/", wish="password", **CHOSEN)
    assertContains(twice(browser, "/account/", form), "Your password is saved.", 1)


def test_signing_in_and_out(lab, twice):
    lab.owner.set_password(PASSWORD)
    lab.owner.save()
    browser = browser_of()
    form = filled_in(browser, "/sign-in/", username="owner", password=PASSWORD)
    assertContains(twice(browser, "/sign-in/", form), "<h1>Hens</h1>")
    page = twice(browser, "/sign-out/", filled_in(browser, "/projects/"))
    assertContains(page, 'name="next" value=""')


def test_a_repeat_does_not_sign_in_an_account_that_was_ended_meanwhile(lab):
    browser = browser_of()
    path = browser.get(password_path(lab.owner)).url
    form = filled_in(browser, path, **CHOSEN)
    assert twin_of(browser).post(path, form).status_code == 302
    for active in (False, True):
        User.objects.filter(username="owner").update(is_active=active)
    assertContains(browser.post(path, form, follow=True), "<h1>Sign in</h1>")


def test_administration_adds_one_project(lab, twice):
    browser, path = browser_of(User.objects.create_superuser("a")), "/admin/projects/project/add/"
    form = filled_in(browser, path, **members_form(None, (lab.outsider, "owner")))
    assertContains(twice(browser, path, form), "</a>” was added successfully", 1)
    assert Project.objects.count() == 2


def test_a_change_and_its_undoing_from_one_page_all_count(lab):
    browser, member = browser_of(lab.owner), lab.viewer.memberships.get()
    form = filled_in(browser, f"/projects/{lab.project.pk}/people/")
    for role in ("editor", "viewer", "editor"):
        browser.post(f"/members/{member.pk}/", form | {"role": role})
        assert lab.viewer.memberships.get().role == role


def test_a_stale_form_says_what_happened_and_leads_back(lab):
    browser = browser_of(lab.owner)
    form = filled_in(browser, "/projects/", name="Owls")
    browser.cookies["ethostate_csrf"] = "a" * 32
    for referer, back in (("http://testserver/projects/",) * 2, ("http://elsewhere.test/", "/")):
        page = browser.post("/projects/", form, headers={"Referer": referer})
        assertContains(page, "out of date", status_code=403)
        assertContains(page, f'<a href="{back}">Open the page afresh', status_code=403)
    page = browser.post("/projects/", form, headers={"Origin": "http://elsewhere.test"})
    assertContains(page, "ETHOSTATE_URL", status_code=403)
    for path in ("projects/", f"fits/{lab.project.pk}/report.html"):
        answer = browser.post(f"/api/v1/{path}", form)
        assert (answer.status_code, set(answer.json())) == (403, {"detail", "fields"})
    assert Project.objects.count() == 1


def test_a_form_sent_after_its_session_ended_leads_to_no_blank_page(lab, client):
    path = f"/projects/{lab.project.pk}/rename/"
    assert client.post(path, {"name": "Owls"}).url == f"/sign-in/?next={path}"
    client.force_login(lab.owner)
    assertContains(client.get(path), "you had been signed out", status_code=405)
