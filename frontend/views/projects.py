from uuid import UUID

from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from analysis.simulation import EXAMPLES
from behaviour.datasets.actions import create_dataset
from behaviour.datasets.examples import create_example
from behaviour.datasets.models import Reading
from behaviour.jobs.models import Status
from behaviour.projects.access import signed_in
from behaviour.projects.models import Project
from behaviour.projects.repeats import link_arrived, once
from frontend.forms.names import NameForm
from frontend.forms.uploads import UploadForm
from frontend.views.lists import page_of, page_of_fits
from tracks import InputError, ReadOptions

# Each one's name, its button, what it is, and its page of the manual.
_EXAMPLES = [
    ("eagles", "Example GPS tracks", "Six eagles that soar, glide and perch.", "gps-tutorial.md"),
    ("hens", "Example ethogram", "Hens in an aviary, on two diets.", "ethogram-tutorial.md"),
    ("gannets", "Example colony", "Gannets that forage from a rock.", "foraging-tutorial.md"),
    ("wind_farm", "Example wind farm", "The gannets, and two sites.", "wind-farm-tutorial.md"),
    ("labelled_gannets", "Example labels", "Five of them have labels.", "classifier-tutorial.md"),
    ("seals", "Example Argos", "Seals whose fixes are kilometres off.", "argos-tutorial.md"),
]


def go_home(request: HttpRequest) -> HttpResponse:
    link_arrived(request)
    projects = Project.objects.visible_to(signed_in(request))[:2]
    return redirect("project", projects[0].pk) if len(projects) == 1 else redirect("projects")


@once
def list_projects(request: HttpRequest) -> HttpResponse:
    user, form = signed_in(request), NameForm(request.POST or None)
    if form.is_valid():
        return redirect("project", Project.objects.found(form.cleaned_data["name"], user).pk)
    context = {"form": form, "projects": Project.objects.visible_to(user)}
    return render(request, "frontend/projects/projects.html", context)


def show_project(request: HttpRequest, project_id: UUID) -> HttpResponse:
    user = signed_in(request)
    project = get_object_or_404(Project.objects.visible_to(user), pk=project_id)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        try:
            sent = form.cleaned_data
            dataset, _ = create_dataset(
                user, project, sent["file"], ReadOptions(), extras=sent, draft=True
            )
            return redirect("dataset", dataset.pk)
        except InputError as error:
            form.add_error("file", str(error))
    saved = Reading.objects.filter(dataset=OuterRef("pk"), status=Status.DONE, draft=False)
    datasets = project.datasets.filter(Exists(saved)).prefetch_related("readings")
    context = {
        "project": project,
        "datasets": page_of(request, datasets, "datasets"),
        "unsaved": project.datasets.filter(~Exists(saved)),
        "fits": page_of_fits(request, reading__dataset__project=project),
        "editable": project.editable_by(user),
        "form": form,
        "examples": _EXAMPLES,
    }
    return render(
        request, "frontend/projects/project.html", context, status=400 if form.errors else 200
    )


@require_POST
def rename(request: HttpRequest, project_id: UUID) -> HttpResponse:
    user, form = signed_in(request), NameForm(request.POST)
    project = get_object_or_404(Project.objects.visible_to(user), pk=project_id)
    project.require_owner(user)
    if form.is_valid():
        project.name = form.cleaned_data["name"]
        project.save()
    return redirect("people", project_id)


@require_POST
def add_example(request: HttpRequest, project_id: UUID, name: str) -> HttpResponse:
    user = signed_in(request)
    project = get_object_or_404(Project.objects.visible_to(user), pk=project_id)
    if name not in EXAMPLES:
        raise Http404
    return redirect("dataset", create_example(user, project, name).pk)
