# The processes of `pitbook up`, one to a container. See docs/reference/operations.md.
name: pitbook

x-part: &part
  build: ..
  init: true
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    PITBOOK_DATABASE_URL: postgresql://pitbook@postgres/pitbook
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    PITBOOK_REDIS_URL: redis://redis:6379/0
    PITBOOK_TIMEZONE: ${PITBOOK_TIMEZONE:?give a time zone, such as Europe/Paris}
    PITBOOK_DAY_STARTS: ${PITBOOK_DAY_STARTS:-}
  volumes: ["keys-and-seals:/var/lib/pitbook"]
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_started}

# The image's health check asks the API, which these do not serve.
x-background: &background
  <<: *part
  healthcheck: {disable: true}

services:
  api:
    <<: *part
    command: [api, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:${PITBOOK_PORT:-8000}:8000"]

  settle:
    <<: *background
    command: [worker, --queue, settle]

  jobs:
    <<: *background
    command: [worker, --queue, jobs]

  scheduler:
    <<: *background
    command: [scheduler]

  migrate:
    <<: *background
    command: [migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    command:
      - postgres
      - --max_connections=200
      - --shared_buffers=256MB
      - --max_wal_size=4GB
      - --log_error_verbosity=terse
      - --log_min_error_statement=panic
    environment:
      POSTGRES_USER: pitbook
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
      POSTGRES_INITDB_ARGS: -E UTF8 --locale=C --data-checksums
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP: the server that runs during the first start listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, pitbook]
      interval: 2s
      retries: 60

  redis:
    image: valkey/valkey:8
    restart: unless-stopped
    command: [valkey-server, --save, "", --appendonly, "no"]

volumes:
  keys-and-seals:
  postgres:
