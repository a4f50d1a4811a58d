# See docs/deploy.md. The secrets go in a file named .env beside this one.
x-causalplan: &causalplan
  build: .
  init: true
  restart: unless-stopped
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  environment:
    REDIS_URL: redis://redis:6379/0
    DATABASE_URL: postgresql://causalplan:${POSTGRES_PASSWORD:?set it in .env}@postgres/causalplan
    CAUSALPLAN_SECRET_KEY: ${CAUSALPLAN_SECRET_KEY:?set it in .env}
    CAUSALPLAN_URL: ${CAUSALPLAN_URL:-}
    CAUSALPLAN_LLM: ${CAUSALPLAN_LLM:-}
    # The ports are published on loopback alone, so whatever connects is this machine's proxy.
    FORWARDED_ALLOW_IPS: "*"

services:
  web:
    <<: *causalplan
    command: [serve, --host, 0.0.0.0, --no-workers]
    ports: ["127.0.0.1:8000:8000"]
  web2:
    <<: *causalplan
    command: [serve, --host, 0.0.0.0, --no-workers]
    ports: ["127.0.0.1:8001:8000"]
  worker:
    <<: *causalplan
    command: [worker, --queues, "live,batch,batch"]
  llm-cpu:
    <<: *causalplan
    profiles: [cpu]
    command: [worker, --queues, llm]
    volumes: [models:/home/chef/models]
  llm-gpu:
    <<: *causalplan
    profiles: [gpu]
    command: [worker, --queues, llm]
    volumes: [models:/home/chef/models]
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: all, capabilities: [gpu] }]
  redis:
    image: redis:7
    restart: unless-stopped
    # Nothing in Redis needs to outlast it.
    command: [redis-server, --save, ""]
    healthcheck: { test: [CMD, redis-cli, ping], interval: 2s, retries: 30 }
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: causalplan
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck: { test: [CMD, pg_isready, --host, 127.0.0.1, --username, causalplan], interval: 2s, retries: 30 }

volumes:
  database:
  models:
