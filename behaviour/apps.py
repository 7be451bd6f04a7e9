from django.apps import AppConfig

from behaviour.plugins import load_plugins


class BehaviourConfig(AppConfig):
    name = "behaviour"

    def ready(self) -> None:
        load_plugins()
