# Hosts a competition, with two example bots. docs/docker.md lists the variables.
x-confined: &confined
  image: ${ARENA_IMAGE:-bandit-arena}
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-example-bot: &example-bot
  <<: *confined
  init: true
  healthcheck: {disable: true}
  depends_on:
    example-invite: {condition: service_completed_successfully}
  volumes: ["example:/data:ro"]
  entrypoint:
    - sh
    - -c
    - test ! -f example.invite || exec arena play --server arena:7070 --invite example.invite --ranked "$$@"
    - example-bot

services:
  arena:
    <<: *confined
    build:
      context: ..
      dockerfile: docker/Dockerfile
    command: >-
      serve --listen 0.0.0.0:7070 --web 0.0.0.0:7080 --data /data
      --competition /competition/competition.toml
      --public-address ${ARENA_HOST:-127.0.0.1}:${ARENA_PORT:-7070}
    ports:
      - ${ARENA_BIND:-127.0.0.1}:${ARENA_PORT:-7070}:7070
      - ${ARENA_BIND:-127.0.0.1}:${ARENA_WEB_PORT:-7080}:7080
    volumes:
      - data:/data
      - ${ARENA_COMPETITION:-./competition}:/competition:ro
    tmpfs: [/tmp]
    restart: unless-stopped
    stop_grace_period: 15s
    logging:
      driver: json-file
      options: {max-size: 20m, max-file: "5"}

  # Hands the example bots their one invite, so that they need not see the server's folder.
  example-invite:
    <<: *confined
    network_mode: none
    healthcheck: {disable: true}
    depends_on:
      arena: {condition: service_healthy}
    volumes: ["data:/server:ro", "example:/data"]
    entrypoint:
      - sh
      - -ec
      - |
        rm -f example.invite
        file=$$(sed -n 's/^"Example",//p' /server/invites/index.csv)
        test -z "$$file" || cp "/server/invites/$$file" example.invite

  example-learner:
    <<: *example-bot
    command: [--learner, exp3ix]

  example-adversary:
    <<: *example-bot
    command: [--adversary, best-response]

volumes:
  data:
  example:
