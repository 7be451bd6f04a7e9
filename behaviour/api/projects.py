from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers, viewsets

from behaviour.fits.deleting import delete
from behaviour.projects.access import signed_in
from behaviour.projects.models import Project

# A PUT would do nothing that a PATCH does not.
METHODS = ["get", "post", "patch", "delete", "head", "options"]


class ProjectSerializer(serializers.ModelSerializer[Project]):
    url = serializers.HyperlinkedIdentityField("api:project-detail")

    class Meta:
        model = Project
        fields = ["id", "url", "name", "created"]

    def create(self, validated_data: dict[str, Any]) -> Project:
        return Project.objects.found(validated_data["name"], self.context["request"].user)


class Projects(viewsets.ModelViewSet[Project]):
    """Only owners may rename or delete one. Deleting takes its datasets and fits too."""

    queryset, serializer_class = Project.objects.none(), ProjectSerializer
    filterset_fields, http_method_names = ["name"], METHODS

    def get_queryset(self) -> QuerySet[Project]:
        return Project.objects.visible_to(signed_in(self.request))

    def perform_update(self, serializer: Any) -> None:
        serializer.instance.require_owner(signed_in(self.request))
        serializer.save()

    def perform_destroy(self, instance: Project) -> None:
        delete(signed_in(self.request), instance)
