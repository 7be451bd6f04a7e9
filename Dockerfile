FROM python:3.12-slim
COPY requirements.txt /source/
RUN pip install --no-cache-dir -r /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source \
    && useradd --create-home ethostate \
    && install -d -o ethostate -m 700 /data /secrets
USER ethostate
WORKDIR /home/ethostate
ENV ETHOSTATE_DATA=/data ETHOSTATE_CACHE=/data/cache
