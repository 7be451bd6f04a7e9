from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from frontend.views import accounts, datasets, fits, projects

urlpatterns = [
    path("", projects.go_home, name="home"),
    path("sign-in/", LoginView.as_view(template_name="frontend/sign_in.html"), name="sign_in"),
    path("sign-in/<int:user_id>/<key>/", accounts.sign_in_by_link, name="sign_in_by_link"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("tokens/", accounts.list_tokens, name="tokens"),
    path("tokens/<uuid:token_id>/revoke/", accounts.revoke_token, name="revoke_token"),
    path("projects/", projects.list_projects, name="projects"),
    path("projects/<uuid:project_id>/", projects.show_project, name="project"),
    path("projects/<uuid:project_id>/examples/<name>/", projects.add_example, name="example"),
    path("datasets/<uuid:dataset_id>/", datasets.show_dataset, name="dataset"),
    path("datasets/<uuid:dataset_id>/progress/", datasets.show_reading_progress, name="reading"),
    path("datasets/<uuid:dataset_id>/plan/", datasets.show_plan, name="plan"),
    path("datasets/<uuid:dataset_id>/files/", datasets.add_files, name="add_files"),
    path("datasets/<uuid:dataset_id>/discard/", datasets.discard, name="discard"),
    path("datasets/<uuid:dataset_id>/sketch/0.json", datasets.send_sketch, name="sketch"),
    path("fits/<uuid:fit_id>/", fits.show_fit, name="fit"),
    path("fits/<uuid:fit_id>/progress/", fits.show_fit_progress, name="fit_progress"),
    path("fits/<uuid:fit_id>/cancel/", fits.cancel, name="cancel"),
    path("fits/<uuid:fit_id>/figures/<name>/<int:choice>.json", fits.send_figure, name="figure"),
    path("fits/<uuid:fit_id>/report.html", fits.send_report, name="report"),
]
