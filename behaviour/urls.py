from django.contrib import admin
from django.urls import include, path, re_path

from behaviour.api.errors import refuse_unknown_path

admin.site.site_header = admin.site.site_title = "Ethostate administration"
handler400 = "behaviour.api.errors.describe_bad_request"
handler500 = "behaviour.api.errors.describe_crash"

urlpatterns = [
    path("api/v1/", include("behaviour.api.urls")),
    path("", include("frontend.urls")),
    re_path(r"^api/.*/$|^api/.*\.\w+$", refuse_unknown_path, name="unknown_api_path"),
    path("admin/", admin.site.urls),
]
