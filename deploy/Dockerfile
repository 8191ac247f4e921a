# From the repository's root: docker build -f deploy/Dockerfile -t news-relevance-verifier:0.1.0 .
FROM python:3.11-slim-bookworm AS build
ENV PATH=/opt/verifier/bin:$PATH VERIFIER_MODELS=/opt/models
# With --build-arg MULTILINGUAL= the image is 120 MB smaller, and judges only English.
ARG MULTILINGUAL=yes
COPY . /source
RUN python -m venv /opt/verifier \
    && pip install --no-cache-dir /source \
    && verifier models ${MULTILINGUAL:+--multilingual} \
    && chmod -R a+rX /opt/models

FROM python:3.11-slim-bookworm
ENV PATH=/opt/verifier/bin:$PATH \
    VERIFIER_MODELS=/opt/models \
    VERIFIER_LOG_FORMAT=json \
    VERIFIER_METRICS_HOST=0.0.0.0 \
    VERIFIER_METRICS_PORT=9464
RUN useradd --uid 10001 --user-group --create-home --home-dir /data verifier
COPY --from=build /opt/verifier /opt/verifier
COPY --from=build /opt/models /opt/models
USER 10001:10001
WORKDIR /data
EXPOSE 8000 9464
ENTRYPOINT ["verifier"]
CMD ["consume"]
