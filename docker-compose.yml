name: ethostate

x-ethostate: &ethostate
  build: .
  restart: unless-stopped
  init: true
  volumes: [data:/data]
  environment:
    DATABASE_URL: postgres://ethostate:${POSTGRES_PASSWORD}@postgres/ethostate
    REDIS_URL: redis://redis:6379/0
    ETHOSTATE_URL: ${ETHOSTATE_URL:-http://127.0.0.1:8000}
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_started }

services:
  migrate:
    <<: *ethostate
    command: ethostate migrate
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }
  web:
    <<: *ethostate
    command: gunicorn behaviour.wsgi --bind 0.0.0.0:8000 --workers 2 --threads 4
    ports: ["127.0.0.1:8000:8000"]
  readings:
    <<: *ethostate
    command: ethostate worker readings
  fits:
    <<: *ethostate
    command: ethostate worker fits
  postgres:
    image: postgres:17
    restart: unless-stopped
    volumes: [postgres:/var/lib/postgresql/data]
    environment:
      POSTGRES_USER: ethostate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put a password of letters and digits in .env}
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username ethostate
      interval: 5s
  redis:
    image: redis:7
    restart: unless-stopped

volumes:
  data:
  postgres:
