# From the repository's root: docker build -f deploy/Dockerfile -t news-relevance-verifier:0.1.0 .
# With --build-arg MULTILINGUAL= the image is 120 MB smaller, and judges only English.
ARG MULTILINGUAL=yes
# With --build-arg PIXELS=true it is 290 MB larger, and reads photos' pixels.
ARG PIXELS=

FROM python:3.11-slim-bookworm AS build
ENV PATH=/opt/verifier/bin:$PATH VERIFIER_MODELS=/opt/models
ARG MULTILINGUAL
ARG PIXELS
COPY . /source
RUN python -m venv /opt/verifier \
    && pip install --no-cache-dir /source \
    && verifier models ${MULTILINGUAL:+--multilingual} ${PIXELS:+--pixels} \
    && chmod -R a+rX /opt/models

FROM python:3.11-slim-bookworm
ARG MULTILINGUAL
ARG PIXELS
ARG LANGUAGES=${MULTILINGUAL:+all}
ENV PATH=/opt/verifier/bin:$PATH \
    VERIFIER_MODELS=/opt/models \
    VERIFIER_LANGUAGES=${LANGUAGES:-en} \
    VERIFIER_PIXELS=${PIXELS:-false} \
    VERIFIER_LOG_FORMAT=json \
    VERIFIER_METRICS_HOST=0.0.0.0 \
    VERIFIER_METRICS_PORT=9464
RUN useradd --uid 10001 --user-group --create-home --home-dir /data verifier
COPY --from=build /opt/verifier /opt/verifier
COPY --from=build /opt/models /opt/models
COPY NOTICE /usr/share/doc/verifier/NOTICE
USER 10001:10001
WORKDIR /data
EXPOSE 8000 9464
ENTRYPOINT ["verifier"]
CMD ["consume"]
