"""The Celery application. Laptop and server differ only in its broker."""

from celery import Celery
from django.conf import settings

# Celery's Django fix-up would put the current folder first on the path, and with it any
# analysis.py of the user's.
app = Celery(
    "ethostate",
    fixups=[],
    include=[f"behaviour.{name}.tasks" for name in ("datasets", "fits", "exports")],
)
app.conf.update(
    task_ignore_result=True,
    # A message that cannot be sent now is sent later, by the sweeper.
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if settings.REDIS_URL:
    app.conf.update(
        broker_url=settings.REDIS_URL,
        broker_transport_options={
            "max_retries": 0,
            "socket_connect_timeout": 2,
            "socket_timeout": 10,
        },
        # A busy worker must not hold back a job that an idle one could start.
        worker_disable_prefetch=True,
    )
else:
    app.conf.update(
        broker_url=f"sqla+sqlite:///{settings.BROKER_FILE.as_posix()}",
        broker_transport_options={"connect_args": {"timeout": 30}},
    )
