FROM python:3.12-slim-trixie
# The one library that a wheel, rasterio's, needs and the base lacks.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libexpat1 \
    && rm -rf /var/lib/apt/lists/*
COPY requirements.txt /source/
RUN pip install --no-cache-dir -r /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source \
    && useradd --uid 1000 --create-home ethostate \
    && install -d -o ethostate -m 700 /data /secrets
USER ethostate
WORKDIR /home/ethostate
ENV ETHOSTATE_DATA=/data ETHOSTATE_CACHE=/data/cache
