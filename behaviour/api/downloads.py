import pandas as pd
from django.http import HttpResponse
from django.utils.http import content_disposition_header

from analysis.results import to_csv


def csv_response(name: str, table: pd.DataFrame) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.csv")}
    return HttpResponse(to_csv(table), content_type="text/csv; charset=utf-8", headers=headers)
