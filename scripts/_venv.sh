# Sourced by the other scripts: `need GROUP...` makes .venv and installs what is missing.
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
venv=$root/.venv

make_venv() {
    for python in python3 python3.14 python3.13 python3.12 python3.11 python; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "Setting up $venv" >&2
            "$python" -m venv --clear "$venv" >&2 && return
            rm -rf "$venv"
            exit 2
        fi
    done
    echo "tai16 needs Python 3.11 or later on the PATH" >&2
    exit 2
}

# An editable install is not compiled, so it need not fetch the compiler's packages.
pip_install() {
    HATCH_BUILD_NO_HOOKS=true \
        "$venv/bin/python" -m pip install --quiet --disable-pip-version-check "$@" >&2 </dev/null
}

# `base` is the package itself, and `extra-NAME` one of its extras. Any other name is a dependency
# group of pyproject.toml.
need() {
    [ -x "$venv/bin/python" ] || make_venv
    # The path counts too: an editable install points at one checkout.
    wanted="$(cksum <"$root/pyproject.toml") $root"
    for group in base "$@"; do
        [ "$(cat "$venv/.has-$group" 2>/dev/null)" = "$wanted" ] && continue
        echo "Installing packages ($group)" >&2
        # uv makes environments without pip.
        "$venv/bin/python" -m pip --version >/dev/null 2>&1 || "$venv/bin/python" -m ensurepip >&2
        if [ "$group" = base ]; then
            pip_install --editable "$root"
        elif [ "${group#extra-}" != "$group" ]; then
            pip_install --editable "${root}[${group#extra-}]"
        else
            pip_install 'pip>=25.1' # the first with --group
            pip_install --group "$root/pyproject.toml:$group"
        fi
        echo "$wanted" >"$venv/.has-$group"
    done
}
