"""Run inside an installation: people of every role, and projects of theirs to try things on."""

import json
import shutil
import uuid

from django.conf import settings
from django.test import Client

from behaviour.datasets.models import Dataset
from behaviour.fits.models import Fit, ResultRow
from behaviour.projects.credentials import issue_token
from behaviour.projects.models import Project, User
from behaviour.projects.people import invite

ROLES = ("viewer", "editor", "owner")


def copy(row, **changes):
    values = {field.attname: getattr(row, field.attname) for field in row._meta.fields}
    twin = type(row).objects.create(**values | {"id": uuid.uuid4()} | changes)
    if hasattr(row, "folder"):
        shutil.copytree(settings.MEDIA_ROOT / row.folder, settings.MEDIA_ROOT / twin.folder)
    return twin


def copy_fit(fit, **changes):
    twin = copy(fit, **changes)
    rows = fit.rows.values("table", "position", "values")
    ResultRow.objects.bulk_create(ResultRow(fit=twin, **row) for row in rows)
    return twin


def _stage(people, fit):
    project = Project.objects.create(name="Nests")
    for role in ROLES:
        project.memberships.create(user=people[role], role=role)
    member = project.memberships.create(user=people["other"], role="viewer")
    dataset = copy(Dataset.objects.get(pk=fit.reading.dataset_id), project_id=project.pk)
    original = fit.reading.uploads.get()
    upload = copy(original, dataset_id=dataset.pk, file=f"{dataset.folder}/{original.pk}")
    reading = copy(fit.reading, dataset_id=dataset.pk)
    reading.uploads.add(upload)
    invitation, path = invite(people["owner"], project, "viewer")
    things = {"project": project, "member": member, "dataset": dataset, "upload": upload}
    things |= {"fit": copy_fit(fit, reading_id=reading.pk), "invitation": invitation}
    things["token"] = issue_token(people["owner"], "spare")[0]
    return {name: str(thing.pk) for name, thing in things.items()} | {"key": path.split("/")[-2]}


def _credentials(user):
    (client := Client()).force_login(user)
    cookie = client.cookies[settings.SESSION_COOKIE_NAME].value
    return {"cookie": cookie, "token": issue_token(user, "walk")[1]}


def assemble(fit_id, stages):
    tag, fit = uuid.uuid4().hex[:8], Fit.objects.get(pk=fit_id)
    people = {
        name: User.objects.create_user(f"{name}-{tag}") for name in (*ROLES, "outsider", "other")
    }
    credentials = {name: _credentials(user) for name, user in people.items()}
    print(json.dumps([credentials, [_stage(people, fit) for _ in range(stages)]]))
