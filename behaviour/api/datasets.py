from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from behaviour.datasets.actions import create_dataset, read_again
from behaviour.datasets.models import Dataset
from behaviour.projects.access import signed_in
from behaviour.projects.models import Project
from tracks.options import parse_options


class DatasetSerializer(serializers.ModelSerializer[Dataset]):
    url = serializers.HyperlinkedIdentityField("api:dataset-detail")
    files = serializers.StringRelatedField[Any](source="uploads", many=True)
    status = serializers.CharField(source="reading.status")
    message = serializers.CharField(source="reading.message")
    options = serializers.JSONField(source="reading.options")
    preview = serializers.JSONField(source="reading.preview")
    summary = serializers.JSONField(source="reading.summary")

    class Meta:
        model = Dataset
        fields = ["id", "url", "project", "name", "created", "files"]
        fields += ["status", "message", "options", "preview", "summary"]


class UploadSerializer(serializers.Serializer[None]):
    project = serializers.UUIDField()
    file = serializers.ListField(child=serializers.FileField(allow_empty_file=True))
    name = serializers.CharField(max_length=255, default="")
    options = serializers.JSONField(default=dict)


class Datasets(viewsets.ReadOnlyModelViewSet[Dataset]):
    serializer_class = DatasetSerializer

    def get_queryset(self) -> QuerySet[Dataset]:
        datasets = Dataset.objects.visible_to(signed_in(self.request))
        return datasets.prefetch_related("uploads", "readings")

    def create(self, request: Request) -> Response:
        form, user = UploadSerializer(data=request.data), signed_in(request)
        form.is_valid(raise_exception=True)
        sent = form.validated_data
        project = get_object_or_404(Project.objects.visible_to(user), pk=sent["project"])
        options = parse_options(sent["options"])
        dataset = create_dataset(user, project, sent["file"], options, sent["name"])
        return Response(self.get_serializer(dataset).data, status=201)

    @action(detail=True, methods=["post"])
    def read(self, request: Request, pk: str) -> Response:
        """Read the files again, with the options in the body."""
        read_again(signed_in(request), self.get_object(), parse_options(request.data))
        return Response(self.get_serializer(self.get_object()).data, status=202)
