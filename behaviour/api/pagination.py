from rest_framework import serializers
from rest_framework.pagination import LimitOffsetPagination
from rest_framework.request import Request


class _PageSerializer(serializers.Serializer[None]):
    limit = serializers.IntegerField(min_value=1, required=False)
    offset = serializers.IntegerField(min_value=0, max_value=2**62, required=False)


class Pagination(LimitOffsetPagination):
    default_limit = 100
    max_limit = 1000

    def get_limit(self, request: Request) -> int | None:
        """DRF would take the default for a limit or an offset that it cannot read."""
        _PageSerializer(data=request.query_params).is_valid(raise_exception=True)
        return super().get_limit(request)


class RowPagination(Pagination):
    default_limit = 1000
    max_limit = 10_000
