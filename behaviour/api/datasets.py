import pandas as pd
from django.db.models import QuerySet
from django.http import FileResponse, HttpResponse
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from behaviour.api.downloads import csv_response
from behaviour.datasets import actions
from behaviour.datasets.models import Dataset, Upload
from behaviour.projects.access import signed_in
from behaviour.projects.models import Project
from tracks.options import parse_options


class FileSerializer(serializers.ModelSerializer[Upload]):
    url = serializers.SerializerMethodField()

    class Meta:
        model = Upload
        fields = ["name", "size", "purpose", "url"]

    def get_url(self, upload: Upload) -> str:
        request = self.context["request"]
        return reverse("api:dataset-file", [upload.dataset_id, upload.pk], request=request)


class DatasetSerializer(serializers.ModelSerializer[Dataset]):
    url = serializers.HyperlinkedIdentityField("api:dataset-detail")
    files = FileSerializer(source="uploads", many=True)
    status = serializers.CharField(source="reading.status")
    draft = serializers.BooleanField(source="reading.draft")
    message = serializers.CharField(source="reading.message")
    options = serializers.JSONField(source="reading.options")
    preview = serializers.JSONField(source="reading.preview")
    summary = serializers.JSONField(source="reading.summary")

    class Meta:
        model = Dataset
        fields = ["id", "url", "project", "name", "created", "files"]
        fields += ["status", "draft", "message", "options", "preview", "summary"]


class AdditionSerializer(serializers.Serializer[None]):
    file = serializers.ListField(child=serializers.FileField(allow_empty_file=True), default=list)
    animals = serializers.FileField(allow_empty_file=True, default=None)
    dem = serializers.FileField(allow_empty_file=True, default=None)
    area = serializers.FileField(allow_empty_file=True, default=None)
    draft = serializers.BooleanField(default=False)


class UploadSerializer(AdditionSerializer):
    project = serializers.UUIDField()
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
        sent = dict(form.validated_data)
        project = get_object_or_404(Project.objects.visible_to(user), pk=sent["project"])
        options = parse_options(sent["options"])
        dataset = actions.create_dataset(
            user,
            project,
            sent["file"],
            options,
            extras=sent,
            name=sent["name"],
            draft=sent["draft"],
        )
        return Response(self.get_serializer(dataset).data, status=201)

    @action(detail=True, methods=["post"])
    def files(self, request: Request, pk: str) -> Response:
        """Add files, such as this week's download or a sheet of animals."""
        dataset, form = self.get_object(), AdditionSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        sent = dict(form.validated_data)
        actions.add_files(
            signed_in(request), dataset, sent["file"], extras=sent, draft=sent["draft"]
        )
        return self._current(202)

    @action(detail=True, methods=["post"])
    def read(self, request: Request, pk: str) -> Response:
        """Read the files again, with the options in the body. A draft stays a draft."""
        dataset = self.get_object()
        options = parse_options(request.data)
        actions.read_again(signed_in(request), dataset, options, draft=dataset.reading.draft)
        return self._current(202)

    @action(detail=True, methods=["post"])
    def save(self, request: Request, pk: str) -> Response:
        actions.save_reading(signed_in(request), self.get_object().reading)
        return self._current(200)

    @action(detail=True, methods=["post"])
    def discard(self, request: Request, pk: str) -> Response:
        remains = actions.discard_unsaved(signed_in(request), self.get_object())
        return self._current(200) if remains else Response(status=204)

    @action(detail=True, url_path="files/(?P<upload_id>[^/]+)")
    def file(self, request: Request, pk: str, upload_id: str) -> FileResponse:
        upload = get_object_or_404(self.get_object().uploads.all(), pk=upload_id)
        download = {"filename": upload.name, "content_type": "application/octet-stream"}
        return FileResponse(upload.file.open(), as_attachment=True, **download)

    def dropped(self, request: Request, pk: str) -> HttpResponse:
        reading = self.get_object().reading
        actions.require_read(reading)
        with reading.open("dropped_rows.parquet") as stream:
            return csv_response("dropped", pd.read_parquet(stream))

    def _current(self, status: int) -> Response:
        return Response(self.get_serializer(self.get_object()).data, status=status)
