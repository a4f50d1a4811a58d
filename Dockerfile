FROM python:3.11-slim

# PyPI's torch for Linux includes CUDA, so the one image serves the web, CPU workers and GPU workers.
COPY requirements.txt constraints.txt /source/
RUN pip install --no-cache-dir --constraint /source/constraints.txt --requirement /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source \
    && useradd --create-home chef \
    && install -d -o chef /home/chef/models

USER chef
ENV CAUSALPLAN_DATA=/home/chef/data HF_HOME=/home/chef/models
EXPOSE 8000
ENTRYPOINT ["causalplan"]
CMD ["serve", "--host", "0.0.0.0"]
