# Adds PostgreSQL and workers: docker compose -f compose.yaml -f compose.workers.yaml up
x-password: &password ${ARENA_DB_PASSWORD:?set it in docker/.env to a long random password}

services:
  arena:
    command: >-
      serve --listen 0.0.0.0:7070 --web 0.0.0.0:7080 --data /data
      --competition /competition/competition.toml
      --public-address ${ARENA_HOST:-127.0.0.1}:${ARENA_PORT:-7070}
      --database postgresql://arena@db/arena
    environment: {PGPASSWORD: *password}
    networks: [default, store]
    depends_on: [db]

  db:
    image: ${ARENA_DB_IMAGE:-postgres:15}
    environment:
      POSTGRES_USER: arena
      POSTGRES_DB: arena
      POSTGRES_PASSWORD: *password
      # From version 18 the image's default is elsewhere, and it then refuses this volume.
      PGDATA: /var/lib/postgresql/data
    networks: [store]
    volumes: ["db:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=arena]
      interval: 3s
      start_period: 60s
    restart: unless-stopped

  worker:
    image: ${ARENA_IMAGE:-bandit-arena}
    command: >-
      worker --database postgresql://arena@db/arena --slots ${ARENA_SLOTS:-1}
      --lease ${ARENA_LEASE:-30s} --seats ${ARENA_SEATS:-/var/lib/arena-seats}
    environment: {PGPASSWORD: *password}
    networks: [store]
    # Root owns the engine's socket, so it needs no capability to open it.
    user: "0:0"
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    healthcheck: {disable: true}
    working_dir: /tmp
    tmpfs: [/data]
    volumes:
      - /var/run/docker.sock:/var/run/docker.sock
      # The engine mounts parts of it into bots' containers, by their paths on the host.
      - ${ARENA_SEATS:-/var/lib/arena-seats}:${ARENA_SEATS:-/var/lib/arena-seats}
    depends_on:
      arena: {condition: service_healthy}
    deploy:
      replicas: ${ARENA_WORKERS:-2}
    restart: unless-stopped
    stop_grace_period: 15s

networks:
  store:
    internal: true

volumes:
  db:
