# A cluster on one host. docs/deployment.md has the steps, and the passwords go in .env beside this file.
name: newswinnow

x-confined: &confined
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # rotates, which Docker's default does not

x-settings: &settings
  NEWSWINNOW_DATABASE_URL: postgresql://newswinnow:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/newswinnow
  NEWSWINNOW_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in deploy/.env}@redis:6379/0
  NEWSWINNOW_SEARCH_URL: http://elastic:${ELASTIC_PASSWORD:?set it in deploy/.env}@elasticsearch:9200
  # Splash is given no page until .env has http://splash:8050 here. Load splash.nft first.
  NEWSWINNOW_SPLASH_URL: ${NEWSWINNOW_SPLASH_URL:-}
  NEWSWINNOW_PUBLIC_URL: ${NEWSWINNOW_PUBLIC_URL:-http://127.0.0.1:${WEB_PORT:-8000}}

x-process: &process
  <<: *confined
  image: newswinnow
  pull_policy: never # `web` builds it
  user: "10001:10001"
  init: true
  read_only: true
  tmpfs: [/tmp]
  volumes: ["cache:/cache"]
  env_file:
    - { path: .env, required: false }
  environment: *settings
  networks: [backend, outside]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
    elasticsearch: { condition: service_healthy }

services:
  web:
    <<: *process
    build: { context: .., dockerfile: docker/Dockerfile, target: app }
    command: [web, --host, 0.0.0.0]
    ports: ["${WEB_ADDRESS:-127.0.0.1}:${WEB_PORT:-8000}:8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8000/health/live")
      interval: 10s
      timeout: 10s
      start_period: 2m

  scheduler:
    <<: *process
    command: [scheduler]
    networks: [backend]

  harvest:
    <<: *process
    command: [worker, --queue, harvest]
    mem_limit: 2g # so that a hostile page costs a restart, and not the machine
    networks: [backend, outside, rendering]

  detect:
    <<: *process
    command: [worker, --queue, detect]

  detect-gpu:
    <<: *process
    profiles: [gpu]
    image: newswinnow-gpu
    build: { context: .., dockerfile: docker/Dockerfile, target: gpu }
    command: [worker, --queue, detect]
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: 1, capabilities: [gpu] }

  postgres:
    <<: *confined
    image: postgres:17-bookworm
    user: postgres
    command: [postgres, -c, max_connections=200] # each process keeps up to 8
    environment:
      POSTGRES_USER: newswinnow
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    shm_size: 256mb
    networks: [backend]
    stop_grace_period: 1m
    healthcheck:
      # Over TCP: while the database is first set up, a passing server answers on the Unix socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, newswinnow]
      interval: 5s
      start_period: 2m

  redis:
    <<: *confined
    image: redis:7.4-bookworm
    user: redis
    # Nothing is saved: the jobs are in PostgreSQL, and a lost message is sent again.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in deploy/.env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in deploy/.env}
    read_only: true
    networks: [backend]
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s

  elasticsearch:
    <<: *confined
    image: docker.elastic.co/elasticsearch/elasticsearch:9.5.2
    user: "1000:0"
    environment:
      discovery.type: single-node
      xpack.security.enabled: "true"
      xpack.security.http.ssl.enabled: "false"
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD:?set it in deploy/.env}
    mem_limit: ${ELASTIC_MEMORY:-2g} # the heap is sized from this
    volumes: ["elasticsearch:/usr/share/elasticsearch/data"]
    networks: [backend]
    stop_grace_period: 1m
    healthcheck:
      test:
        - CMD-SHELL
        - curl -fsS -u "elastic:$$ELASTIC_PASSWORD" "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=5s"
      interval: 10s
      timeout: 10s
      start_period: 5m

  # It runs strangers' scripts in an old browser, past the address guard. Its only neighbours are the harvest
  # workers, which listen on no port; splash.nft keeps it from the host and from private networks.
  splash:
    <<: *confined
    image: scrapinghub/splash:3.5
    platform: linux/amd64
    user: splash
    init: true
    command:
      - --disable-ui
      - --browser-engines=webkit
      - --allowed-schemes=http,https,data
      - --dont-log-args=lua_source,page
      - --maxrss=1500 # it leaks memory, so it exits at this many MB and is restarted
    mem_limit: 2g
    networks: [rendering, splash-outside]

networks:
  backend:
    internal: true
  outside:
  # splash.nft knows these two by the names of their bridges.
  rendering:
    internal: true
    driver_opts: { com.docker.network.bridge.name: nw-rendering }
  splash-outside:
    driver_opts: { com.docker.network.bridge.name: nw-splash }

volumes:
  cache:
  elasticsearch:
  postgres:
