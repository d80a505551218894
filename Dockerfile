# Grades a class from macOS or Windows:
#   docker build -t lemmata .
#   docker run --rm --network none -v "$PWD":/course lemmata grade class.zip --assignment week.toml --out marks
FROM python:3.12-slim

RUN apt-get update && apt-get install --yes --no-install-recommends libseccomp2 \
    && rm -rf /var/lib/apt/lists/*
COPY . /source
# Add here any other library that your students may import.
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source pandas scikit-learn \
    && rm -rf /source
# Docker's kernel may lack Landlock. Building the sandbox's other wall now spares every run the wait.
RUN python -m lemmata.checker.sandbox.jail

WORKDIR /course
ENTRYPOINT ["lemmata"]
