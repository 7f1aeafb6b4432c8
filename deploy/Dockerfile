# From the project's root: docker build -f deploy/Dockerfile -t proofload .
FROM maven:3-eclipse-temurin-25 AS build
RUN apt-get update && apt-get install -y --no-install-recommends zip unzip
WORKDIR /src
COPY . .
RUN ./dev package && mkdir /opt/proofload && tar -xzf target/dist/*.tar.gz -C /opt/proofload --strip-components 1

FROM debian:bookworm-slim
COPY --from=build /opt/proofload /opt/proofload
RUN useradd --uid 10001 --home-dir /work --create-home proofload
ENV PATH=/opt/proofload/bin:$PATH
USER 10001
WORKDIR /work
ENTRYPOINT ["proofload"]
