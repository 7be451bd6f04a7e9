from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("fits", "0002_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="fit",
            name="suits_data",
            field=models.CharField(blank=True, max_length=10),
        ),
    ]
