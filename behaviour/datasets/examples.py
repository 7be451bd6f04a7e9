"""Small simulated studies, for trying the product without data."""

import json

from django.core.files.base import ContentFile

from analysis.simulation import EXAMPLES
from behaviour.datasets.actions import create_dataset
from behaviour.datasets.models import Dataset
from behaviour.projects.models import Project, User
from tracks import ReadOptions


def create_example(user: User, project: Project, name: str) -> Dataset:
    study, title = EXAMPLES[name](), f"Simulated {name.replace('_', ' ')}"
    file = ContentFile(study.table.to_csv(index=False).encode(), name=f"{name}.csv")
    sites = [ContentFile(json.dumps(study.sites).encode(), name="sites.geojson")]
    extras = {"area": sites} if study.sites else None
    return create_dataset(user, project, [file], ReadOptions(), extras=extras, name=title)[0]
