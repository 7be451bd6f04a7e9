"""Forms as a browser sends them: with their page's own CSRF token, which is checked."""

import copy
import re
import threading
from concurrent.futures import ThreadPoolExecutor

from django.db import connection
from django.test import Client


def browser_of(user=None):
    browser = Client(enforce_csrf_checks=True)
    if user:
        browser.force_login(user)
    return browser


def filled_in(browser, page, **fields):
    key = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get(page).text)[1]
    return {"csrfmiddlewaretoken": key, **fields}


def twin_of(browser):
    """For a request whose answer is thrown away, as the first of a double click's is."""
    twin = browser_of()
    twin.cookies = copy.deepcopy(browser.cookies)
    return twin


def at_once(*acts):
    together = threading.Barrier(len(acts))

    def run(act):
        together.wait()
        try:
            return act()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(acts)) as pool:
        return list(pool.map(run, acts))


def members_form(project, *added, **changes):
    """What Administration's page of a project sends. `changes` are by user name."""
    members = list(project.memberships.all()) if project else []
    rows = [
        {"id": it.pk, "project": project.pk, "user": it.user_id, "role": it.role}
        | changes.get(it.user.username, {})
        for it in members
    ]
    rows += [{"user": user.pk, "role": role} for user, role in added]
    form = {"TOTAL_FORMS": len(rows), "INITIAL_FORMS": len(members)}
    form |= {f"{n}-{name}": value for n, row in enumerate(rows) for name, value in row.items()}
    return {"name": "Hens"} | {f"memberships-{name}": value for name, value in form.items()}
