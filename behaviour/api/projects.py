from typing import Any

from django.db.models import QuerySet
from rest_framework import mixins, serializers, viewsets

from behaviour.projects.access import signed_in
from behaviour.projects.models import Project


class ProjectSerializer(serializers.ModelSerializer[Project]):
    class Meta:
        model = Project
        fields = ["id", "name", "created"]

    def create(self, validated_data: dict[str, Any]) -> Project:
        return Project.objects.found(validated_data["name"], self.context["request"].user)


class Projects(mixins.CreateModelMixin, viewsets.ReadOnlyModelViewSet[Project]):
    serializer_class = ProjectSerializer

    def get_queryset(self) -> QuerySet[Project]:
        return Project.objects.visible_to(signed_in(self.request))
