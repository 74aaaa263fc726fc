# A Swarm stack: the server and PostgreSQL on one node, and a worker on each node labelled for it.
# docs/docker.md says how to deploy it.
version: "3.8"

x-password: &password ${ARENA_DB_PASSWORD:?set it to a long random password}
x-image: &image ${ARENA_IMAGE:?name an arena image that every node has or can pull}

services:
  arena:
    image: *image
    command: >-
      serve --listen 0.0.0.0:7070 --web 0.0.0.0:7080 --data /data
      --competition /competition/competition.toml
      --public-address ${ARENA_HOST:?name the host that teams dial}:7070
      --database postgresql://arena@db/arena
    environment: {PGPASSWORD: *password}
    networks: [store]
    ports:
      - {target: 7070, published: 7070, mode: host}
      - {target: 7080, published: 7080, mode: host}
    volumes:
      - data:/data
      - ${ARENA_COMPETITION:?name the folder of the competition on the main node}:/competition:ro
      - {type: tmpfs, target: /tmp}
    read_only: true
    cap_drop: [ALL]
    stop_grace_period: 15s
    deploy:
      placement: {constraints: [node.labels.arena == main]}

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
    deploy:
      placement: {constraints: [node.labels.arena == main]}

  worker:
    image: *image
    command: >-
      worker --database postgresql://arena@db/arena --slots ${ARENA_SLOTS:-1}
      --seats /var/lib/arena-seats
    environment: {PGPASSWORD: *password}
    networks: [store]
    user: "0:0"
    cap_drop: [ALL]
    healthcheck: {disable: true}
    working_dir: /tmp
    volumes:
      - /var/run/docker.sock:/var/run/docker.sock
      - /var/lib/arena-seats:/var/lib/arena-seats
      - {type: tmpfs, target: /data}
    stop_grace_period: 15s
    deploy:
      mode: global
      placement: {constraints: [node.labels.arena == worker]}

networks:
  store:
    driver: overlay
    driver_opts: {encrypted: "true"}

volumes:
  data:
  db:
