# The webhook service with PostgreSQL. Copy examples/service.env to .env, fill it in, and run
#   docker compose up --detach
services:
  nitmend:
    build: .
    env_file: .env
    environment:
      NITMEND_DATABASE_URL: postgresql://nitmend:${POSTGRES_PASSWORD:?set it in .env}@database/nitmend
    # For a reverse proxy on this host, which adds TLS.
    ports: ["127.0.0.1:8000:8000"]
    depends_on:
      database:
        condition: service_healthy
    restart: unless-stopped
    stop_grace_period: 30s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: nitmend
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, nitmend]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  database:
