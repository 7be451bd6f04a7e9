import os

import django

from behaviour.processes import collect_garbage_rarely

collect_garbage_rarely()
os.environ["DJANGO_SETTINGS_MODULE"] = "behaviour.settings"
django.setup(set_prefix=False)

from behaviour.keeping.serving import PairedHandler  # noqa: E402

application = PairedHandler()
