from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from behaviour.jobs.health import check_health


@extend_schema(responses=OpenApiTypes.OBJECT)
@api_view()
def report_health(request: Request) -> Response:
    """The database, broker, disk, and each queue's workers. All is well without `faults`."""
    return Response(check_health())
