# A NATS server, workers, one run on all of them, and then its pages at http://localhost:8080.
# See docs/cluster.md.
#
#   docker compose up --build --scale worker=4
#
# The server asks for no password, so ports are published on loopback only.
name: ridesim

x-locked: &locked
  user: "65532:65532"
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-ridesim: &ridesim
  <<: *locked
  build: .
  environment:
    NATS_URL: nats://nats:4222

services:
  nats:
    <<: *locked
    image: nats:2.15-alpine
    # The job queue lives in memory and refills itself, so the server needs no volume.
    command: [nats-server, --jetstream, --store_dir, /tmp/nats, --port, "4222", --http_port, "8222"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 1s
      retries: 30
    ports: ["127.0.0.1:4222:4222"]
    restart: unless-stopped

  worker:
    <<: *ridesim
    command: [worker]
    deploy:
      replicas: 2
    depends_on:
      nats: { condition: service_healthy }
    restart: unless-stopped

  run:
    <<: *ridesim
    # A log is never overwritten, so a second start resumes it. `docker compose down -v` clears it.
    entrypoint: [sh, -c, 'if [ -e run.ridelog ]; then set -- "$$@" --resume; fi; exec ridesim "$$@"', sh]
    command: [run, --workers, all, --log, run.ridelog, --drivers, "${DRIVERS:-1000}", --days, "${DAYS:-100}"]
    volumes: ["logs:/data"]
    depends_on:
      worker: { condition: service_started }

  web:
    <<: *ridesim
    command: [serve, run.ridelog, --listen, "0.0.0.0:8080"]
    volumes: ["logs:/data:ro"]
    ports: ["127.0.0.1:8080:8080"]
    depends_on:
      run: { condition: service_completed_successfully }

volumes:
  logs:
