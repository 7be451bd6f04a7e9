"""Every route: its method, its path, the least that one must be, and a body that it accepts."""

UPLOAD = {"files": {"file": ("more.csv", "animal,time,behaviour\nb,0,rest\nb,5,walk\n")}}
PROJECT, DATASET, FIT = "/projects/{project}/", "/datasets/{dataset}/", "/fits/{fit}/"


def form(**fields):
    return {"data": fields}


def body(**fields):
    return {"json": fields}


PAGES = [
    ("GET", "/alive", "anonymous"),
    *(("GET", f"/manual/{end}", "anonymous") for end in ("", "files.md", "pictures/flight.png")),
    ("GET", "/sign-in/", "anonymous"),
    ("GET", "/sign-in/1/wrong/", "outsider"),
    ("GET", "/password/", "anonymous"),
    ("GET", "/password/MQ/wrong/", "anonymous"),
    ("GET", "/join/{key}/", "anonymous"),
    *(
        ("GET", path, "outsider")
        for path in ("/", "/health/", "/account/", "/tokens/", "/projects/")
    ),
    ("POST", "/projects/", "outsider", form(name="New")),
    ("POST", "/tokens/", "outsider", form(name="New")),
    ("POST", "/tokens/{token}/revoke/", "holder"),
    ("POST", "/members/{member}/", "owner", form(role="owner")),
    ("POST", "/members/{member}/", "owner", form(remove="")),
    ("POST", "/invitations/{invitation}/withdraw/", "owner"),
    ("GET", PROJECT, "viewer"),
    ("POST", PROJECT, "editor", UPLOAD),
    ("GET", PROJECT + "people/", "viewer"),
    ("POST", PROJECT + "people/", "owner", form(role="owner")),
    ("POST", PROJECT + "rename/", "owner", form(name="New")),
    ("POST", PROJECT + "examples/hens/", "editor"),
    *((method, PROJECT + "delete/", "owner") for method in ("GET", "POST")),
    *(("GET", DATASET + end, "viewer") for end in ("", "progress/", "sketch.json", "explore/")),
    ("POST", DATASET, "editor", form(wish="fit")),
    ("POST", DATASET + "plan/", "viewer"),
    ("POST", DATASET + "files/", "editor", UPLOAD),
    ("POST", DATASET + "answer/", "editor"),
    ("POST", DATASET + "criterion/", "editor", form(criterion="rest=5s")),
    ("POST", DATASET + "discard/", "editor"),
    *(("GET", DATASET + f"label/{end}", "viewer") for end in ("", "window.json", "so-far.json")),
    ("POST", DATASET + "label/train/", "editor"),
    *(("GET", FIT + end, "viewer") for end in ("", "progress/", "beside/?other={fit}")),
    ("POST", FIT + "cancel/", "editor"),
    ("POST", FIT + "again/", "editor"),
    ("POST", FIT + "rename/", "editor", form(name="New")),
    ("POST", FIT + "states/", "editor", form(wish="reset")),
    ("POST", FIT + "assess/", "editor"),
    ("POST", FIT + "next/", "editor", form(wish="budget")),
    *(
        (method, path + "delete/", "editor")
        for method in ("GET", "POST")
        for path in (DATASET, FIT)
    ),
]
LISTS = ["/projects/", "/members/", "/invitations/", "/tokens/", "/datasets/", "/fits/"]
_FIT_FILES = [
    "tables/budget/",
    "tables/budget.csv",
    "posterior.nc",
    "report.html",
    "study.zip",
    "tables.xlsx",
    "tables.docx",
    "figures/",
    "figures/budget.json",
    "figures/budget.csv",
]
API = [
    *(("GET", path, "outsider") for path in ("/", "/health/", "/schema/", "/docs/", *LISTS)),
    ("POST", "/projects/", "outsider", body(name="New")),
    ("GET", PROJECT, "viewer"),
    ("PATCH", PROJECT, "owner", body(name="New")),
    ("DELETE", PROJECT, "owner"),
    ("GET", "/members/{member}/", "viewer"),
    ("PATCH", "/members/{member}/", "owner", body(role="owner")),
    ("DELETE", "/members/{member}/", "owner"),
    ("POST", "/invitations/", "owner", body(project="{project}", role="owner")),
    ("DELETE", "/invitations/{invitation}/", "owner"),
    ("DELETE", "/tokens/{token}/", "holder"),
    ("POST", "/datasets/", "editor", UPLOAD | form(project="{project}")),
    *(
        ("GET", DATASET + end, "viewer")
        for end in (
            "",
            "dropped.csv",
            "labels/",
            "labels.csv",
            "files/{upload}/",
            "figures/timeline.json",
            "figures/budget.csv",
            "tables/budget.csv",
        )
    ),
    ("POST", DATASET + "files/", "editor", UPLOAD),
    *(("POST", DATASET + end, "editor", body()) for end in ("read/", "save/", "discard/")),
    ("POST", DATASET + "labels/", "editor", body(stretches=[])),
    ("POST", DATASET + "labels/undo/", "editor"),
    ("DELETE", DATASET, "editor"),
    ("POST", "/fits/", "editor", body(dataset="{dataset}")),
    ("POST", "/fits/plan/", "viewer", body(dataset="{dataset}")),
    *(("GET", FIT + end, "viewer") for end in ("", "states/", *_FIT_FILES)),
    ("POST", FIT + "states/", "editor", body(reset=True)),
    ("POST", FIT + "cancel/", "editor"),
    ("POST", FIT + "again/", "editor"),
    ("PATCH", FIT, "editor", body(name="New")),
    ("DELETE", FIT, "editor"),
]
ROUTES = PAGES + [(method, f"/api/v1{path}", *rest) for method, path, *rest in API]
# These have tests of their own, beside the walk.
APART = ["/sign-out/", "/api/v1/nothing/", "/api/v1/fits/{fit}/fixes.gpkg"]
APART += ["/api/v1/fits/{fit}/ranges.tif", "/fits/{fit}/playback.json"]
APART_POSTS = ["/api/v1/fits/{fit}/assess/"]
