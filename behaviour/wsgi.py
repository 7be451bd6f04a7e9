import os

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "behaviour.settings"
django.setup(set_prefix=False)

from behaviour.keeping.serving import PairedHandler  # noqa: E402

application = PairedHandler()
