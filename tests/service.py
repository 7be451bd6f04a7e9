"""Fixtures for tests of the service and the pages: one cast, one project, jobs run in place."""

from types import SimpleNamespace

import pytest
from django.core.files.base import ContentFile
from rest_framework.test import APIClient

from behaviour.celery import app
from behaviour.datasets.actions import create_dataset
from behaviour.datasets.tasks import run_reading
from behaviour.exports.tasks import run_export
from behaviour.projects.credentials import issue_token
from behaviour.projects.models import Project, Role, User
from tracks import ReadOptions


@pytest.fixture
def published(monkeypatch):
    """The kinds of job that the broker would have rung for. A download waits, so exports run."""
    kinds = []

    def ring(name, **options):
        kinds.append(name)
        if name == "exports":
            run_export()

    monkeypatch.setattr(app, "send_task", ring)
    return kinds


@pytest.fixture
def lab(transactional_db, published):
    people = {name: User.objects.create_user(name) for name in ("owner", "viewer", "outsider")}
    project = Project.objects.found("Hens", people["owner"])
    project.memberships.create(user=people["viewer"], role=Role.VIEWER)
    return SimpleNamespace(project=project, **people)


@pytest.fixture
def dataset(lab, example_files):
    return stored(lab, (example_files / "hens.csv").read_text())


def stored(lab, text, name="hens.csv"):
    file = ContentFile(text.encode(), name=name)
    dataset, _ = create_dataset(lab.owner, lab.project, [file], ReadOptions())
    run_reading()
    return dataset


def api_for(user):
    return APIClient(HTTP_AUTHORIZATION=f"Bearer {issue_token(user, 'tests')[1]}")
