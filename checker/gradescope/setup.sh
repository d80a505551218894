#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
root=${AUTOGRADER:-/autograder}
runtime=$root/runtime

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install --yes --no-install-recommends ca-certificates libseccomp2 python3-pip

# Ubuntu 22.04's Python is too old, so uv fetches the version that made this zip.
python3 -m pip install --no-cache-dir --target "$runtime/uv" uv==0.14.0
uv=$runtime/uv/bin/uv
export UV_PYTHON_INSTALL_DIR=$runtime/python UV_NO_CACHE=1
"$uv" venv --python "$(cat "$root/source/python-version")" "$runtime/venv"
python=$runtime/venv/bin/python
# PyTorch's usual build brings gigabytes of CUDA, and Gradescope has no GPU.
"$uv" pip install --python "$python" --compile-bytecode --torch-backend cpu \
    --requirement "$root/source/requirements.txt"

# Each run starts from the image, so what is not compiled now is compiled every time.
"$python" -m compileall -qq "$root/source/lemmata" "$runtime/python" || true

export PYTHONPATH=$root/source XDG_CACHE_HOME=$runtime/cache
"$python" -P -m lemmata.checker.sandbox.jail
# An exercise that cannot load should fail the build, and not the first submission.
"$python" -P -m lemmata.checker.gradescope.autograder "$root" --load-only
