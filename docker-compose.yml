# A fleet on one machine. docs/reference/operations.md says how to use it.
name: lakemap

x-lakemap: &lakemap
  build: .
  init: true
  restart: unless-stopped
  volumes:
    - ${LAKEMAP_CONFIG:-./docker/lakemap.yml}:/opt/lakemap/lakemap.yml:ro
  depends_on:
    postgres: { condition: service_healthy }
    temporal-namespace: { condition: service_completed_successfully }
  healthcheck:
    test: [CMD, node, docker/healthcheck.mjs, "8420"]
    interval: 10s
    start_period: 30s

x-lakemap-environment: &lakemap-environment
  LAKEMAP_STORE: postgres://lakemap@postgres:5432/lakemap
  PGPASSWORD: &password ${POSTGRES_PASSWORD:-local-only-password}
  TEMPORAL_ADDRESS: temporal:7233
  TEMPORAL_NAMESPACE: default

services:
  postgres:
    image: postgres:16
    restart: unless-stopped
    environment:
      POSTGRES_USER: lakemap
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that initialises the data listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, lakemap]
      interval: 5s
      retries: 20

  temporal-schema:
    image: temporalio/admin-tools:1.31.2
    entrypoint: [sh, /scripts/temporal-schema.sh]
    environment:
      SQL_PASSWORD: *password
    volumes:
      - ./docker:/scripts:ro
    depends_on:
      postgres: { condition: service_healthy }

  temporal:
    image: temporalio/server:1.31.2
    restart: unless-stopped
    environment:
      DB: postgres12
      DB_PORT: "5432"
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: lakemap
      POSTGRES_PWD: *password
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/dynamic-config.yml
    volumes:
      - ./docker/temporal-dynamic-config.yml:/etc/temporal/dynamic-config.yml:ro
    ports:
      - 127.0.0.1:7233:7233
    depends_on:
      temporal-schema: { condition: service_completed_successfully }
    healthcheck:
      test: [CMD, nc, -z, localhost, "7233"]
      interval: 5s
      retries: 30

  temporal-namespace:
    image: temporalio/admin-tools:1.31.2
    entrypoint: [sh, /scripts/temporal-namespace.sh]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_NAMESPACE: default
    volumes:
      - ./docker:/scripts:ro
    depends_on:
      temporal: { condition: service_healthy }

  # It has no password, and can start and stop harvests, so it runs only when asked for.
  temporal-ui:
    profiles: [temporal-ui]
    image: temporalio/ui:2.52.1
    restart: unless-stopped
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    ports:
      - 127.0.0.1:8233:8080
    depends_on:
      temporal: { condition: service_healthy }
    healthcheck:
      test: [CMD, nc, -z, localhost, "8080"]
      interval: 10s

  # It publishes no port, so that `--scale worker=N` works.
  worker:
    <<: *lakemap
    command: [worker, --host, 0.0.0.0, --port, "8420"]
    environment: *lakemap-environment
    # The sources' credentials, which no other service gets.
    env_file:
      - { path: worker.env, required: false }
    stop_grace_period: 30s
    deploy:
      replicas: ${LAKEMAP_WORKERS:-2}

  web:
    <<: *lakemap
    command: [serve, --host, 0.0.0.0, --port, "8420"]
    environment:
      <<: *lakemap-environment
      LAKEMAP_ACCESS_TOKEN: ${LAKEMAP_ACCESS_TOKEN:?choose the password of the web app, and put it in .env}
    ports:
      - 127.0.0.1:8420:8420

volumes:
  postgres:
