name: ethostate

x-ethostate: &ethostate
  build: .
  restart: unless-stopped
  init: true
  # ETHOSTATE_DATA in .env names a folder of the host, which the containers see as /data.
  volumes: ["${ETHOSTATE_DATA:-data}:/data", secrets:/secrets:ro]
  # The later file wins. A DATABASE_URL in the shell, perhaps another program's, stays out.
  env_file: [docker-defaults.env, { path: .env, required: false }]
  environment:
    ETHOSTATE_DATA: /data
    ETHOSTATE_URL: ${ETHOSTATE_URL:-http://127.0.0.1:8000}
  depends_on:
    upgrade: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

services:
  secrets:
    build: .
    command: ethostate secret /secrets/postgres
    volumes: [secrets:/secrets]
  upgrade:
    <<: *ethostate
    command: ethostate upgrade
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }
  web:
    <<: *ethostate
    # Idle connections outlast a proxy's, so that none is closed just as a request is sent on it.
    command: >-
      gunicorn behaviour.wsgi --bind 0.0.0.0:8000 --workers 2 --threads 16 --keep-alive 130
      --no-control-socket
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/alive')"]
      start_period: 30s
  readings:
    <<: *ethostate
    command: ethostate worker readings --jobs 2
    healthcheck:
      test: [CMD, ethostate, alive, readings]
      start_period: 30s
      interval: 1m
  fits:
    <<: *ethostate
    command: ethostate worker fits
    # A tenth of the others' weight, so that pages come first. It has all the time that they leave.
    cpu_shares: 100
    healthcheck:
      test: [CMD, ethostate, alive, fits]
      start_period: 30s
      interval: 1m
  postgres:
    image: postgres:17
    restart: unless-stopped
    volumes: [postgres:/var/lib/postgresql/data, secrets:/secrets:ro]
    environment:
      POSTGRES_USER: ethostate
      POSTGRES_PASSWORD_FILE: /secrets/postgres
    depends_on:
      secrets: { condition: service_completed_successfully }
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, ethostate]
      interval: 5s
  redis:
    image: redis:7
    restart: unless-stopped
    # Nothing in it needs keeping: the database says which jobs wait.
    command: redis-server --port 6379 --save ""
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 5s

volumes:
  data:
  postgres:
  secrets:
