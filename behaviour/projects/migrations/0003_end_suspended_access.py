"""What was only suspended, while an account was inactive or its holder no owner, ends."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Exists, F, OuterRef


def end_suspended_access(apps: Apps, schema_editor: object) -> None:
    users, tokens, memberships, invitations = (
        apps.get_model("projects", name).objects
        for name in ("User", "ApiToken", "Membership", "Invitation")
    )
    users.filter(is_active=False).update(times_ended=F("times_ended") + 1)
    tokens.filter(user__is_active=False).delete()
    by_an_owner = memberships.filter(
        project=OuterRef("project"), user=OuterRef("created_by"), role="owner", user__is_active=True
    )
    invitations.exclude(Exists(by_an_owner)).delete()


class Migration(migrations.Migration):
    dependencies = [("projects", "0002_access_receipts_installation")]
    operations = [migrations.RunPython(end_suspended_access, migrations.RunPython.noop)]
