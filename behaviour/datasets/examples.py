"""Small simulated studies, for trying the product without data."""

from django.core.files.base import ContentFile

from analysis.simulation import EXAMPLES
from behaviour.datasets.actions import create_dataset
from behaviour.datasets.models import Dataset
from behaviour.projects.models import Project, User
from tracks import ReadOptions


def create_example(user: User, project: Project, name: str) -> Dataset:
    text = EXAMPLES[name]().table.to_csv(index=False)
    file = ContentFile(text.encode(), name=f"{name}.csv")
    return create_dataset(user, project, [file], ReadOptions(), name=f"Simulated {name}")[0]
