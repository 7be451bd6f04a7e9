from django.urls import path
from rest_framework.routers import DefaultRouter

from behaviour.api.datasets import Datasets
from behaviour.api.fits import Fits
from behaviour.api.projects import Projects

router = DefaultRouter()
router.include_format_suffixes = False
router.register("projects", Projects, "project")
router.register("datasets", Datasets, "dataset")
router.register("fits", Fits, "fit")

app_name = "api"
urlpatterns = [
    *router.urls,
    # Files end in their extension, where the router would add a slash.
    path("datasets/<uuid:pk>/dropped.csv", Datasets.as_view({"get": "dropped"}), name="dropped"),
    path("fits/<uuid:pk>/tables/<name>.csv", Fits.as_view({"get": "table_csv"}), name="fit-csv"),
    path("fits/<uuid:pk>/fixes.gpkg", Fits.as_view({"get": "geopackage"}), name="fit-geopackage"),
    path("fits/<uuid:pk>/posterior.nc", Fits.as_view({"get": "posterior"}), name="fit-posterior"),
]
