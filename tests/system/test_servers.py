import psycopg
import pytest

from tests.product import Server, wait_for

pytestmark = pytest.mark.servers


def test_the_journey_on_postgresql_and_redis(tmp_path, example_files, database_url, redis_url):
    environment = {"DATABASE_URL": database_url, "REDIS_URL": redis_url}
    with Server(tmp_path, environment=environment) as server:
        eagles = server.submit(server.upload(example_files / "eagles.csv"))
        wait_for(lambda: server.api("GET", eagles["url"])["stage"])
        # An upload is read while the fit holds the other worker.
        hens = server.submit(server.upload(example_files / "hens.csv"))
        assert server.api("POST", eagles["url"] + "cancel/")["status"] == "cancelled"

        hens = server.await_status(hens, "done")
        assert hens["verdict"] == "converged"
        assert server.api("GET", hens["tables"]["transitions"])["count"] == 11
        assert "Traceback" not in server.log

    with psycopg.connect(database_url) as connection:
        query = "SELECT count(*) FROM fits_resultrow WHERE \"table\" = 'transitions'"
        assert connection.execute(query).fetchone() == (11,)
    assert not (tmp_path / "data" / "broker.sqlite3").exists()
