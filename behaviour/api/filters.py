"""Filters by id, which tell nothing about whether that id exists."""

import django_filters

from behaviour.jobs.models import Status


class ByProject(django_filters.FilterSet):  # type: ignore[misc]
    project = django_filters.UUIDFilter("project_id")


class DatasetFilter(ByProject):
    name = django_filters.CharFilter()


class FitFilter(django_filters.FilterSet):  # type: ignore[misc]
    project = django_filters.UUIDFilter("reading__dataset__project_id")
    dataset = django_filters.UUIDFilter("reading__dataset_id")
    model = django_filters.CharFilter("spec__model")
    status = django_filters.ChoiceFilter(choices=Status.choices)
    verdict = django_filters.CharFilter()
