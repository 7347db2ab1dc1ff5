#!/usr/bin/env bash
# The Action's own Python environment.
#   environment.sh name MODEL            writes the step outputs key, folder and lock
#   environment.sh install FOLDER LOCK   installs there, unless the cache has restored it
set -euo pipefail

# Away from the workspace: nothing here may read a pull request's modules or uv settings.
cd "$GITHUB_ACTION_PATH"
unset PYTHONPATH PYTHONHOME

name() {
  local lock=action key
  # Only a language model needs torch. The editor, shipped or a team's own, does not.
  case "$1" in
    local:*) (cd "${GITHUB_WORKSPACE:-.}" && [ -f "${1#local:}/editor.json" ]) || lock=action-local ;;
  esac
  # By content, so that a moving tag never runs an older revision from the cache.
  key=$(python3 -I - "$lock" "$1" <<'PYTHON'
import hashlib, pathlib, platform, sys

lock, model = sys.argv[1:]
weights = model if lock == "action-local" else ""
digest = hashlib.sha256(repr((sys.executable, sys.version, platform.machine(), weights)).encode())
files = [pathlib.Path("pyproject.toml"), pathlib.Path("requirements", lock + ".txt")]
files += [file for package in ("bot", "models") for file in pathlib.Path(package).rglob("*")]
for file in sorted(files):
    if file.is_file() and "__pycache__" not in file.parts:
        digest.update(file.as_posix().encode() + file.read_bytes())
print("nitmend-" + digest.hexdigest()[:24])
PYTHON
  )
  printf 'key=%s\nfolder=%s\nlock=%s\n' "$key" "$RUNNER_TEMP/$key" "$lock" >>"$GITHUB_OUTPUT"
}

install() {
  local folder=$1 lock=$2 tools=$RUNNER_TEMP/nitmend-tools
  [ ! -e "$folder/complete" ] || return 0
  python3 -I -m pip install --quiet --disable-pip-version-check --upgrade --target "$tools" \
    --requirement requirements/uv.txt
  # Where the runner's Python is too old, uv fetches one, which must be cached with the rest.
  export UV_PYTHON_INSTALL_DIR=$folder/python UV_CACHE_DIR=$tools/cache UV_NO_CONFIG=1
  "$tools/bin/uv" venv --quiet --allow-existing --no-project --python '>=3.11' "$folder/venv"
  "$tools/bin/uv" pip install --quiet --python "$folder/venv" --no-deps --torch-backend cpu \
    --build-constraints requirements/build.txt --requirement "requirements/$lock.txt" .
  touch "$folder/complete"
}

"$@"
