from django.apps.registry import Apps
from django.db import migrations, models

from behaviour.storage import folder_bytes


def measure(apps: Apps, schema_editor: object) -> None:
    jobs = apps.get_model("fits", "fit").objects
    for pk in list(jobs.values_list("pk", flat=True)):
        jobs.filter(pk=pk).update(stored_bytes=folder_bytes(f"fits/{pk}"))


class Migration(migrations.Migration):
    dependencies = [("fits", "0003_suits_data")]

    operations = [
        migrations.AddField("fit", "stored_bytes", models.PositiveBigIntegerField(default=0)),
        migrations.RunPython(measure, migrations.RunPython.noop),
    ]
