# shellcheck shell=bash
# Sourced by the other scripts. Each `need_*` installs what is missing, or stops and says what to install.
# Tools and build output go to one cache outside the clone, so that a second clone builds quickly.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
cache=${TIEOUT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tieout}
export CARGO_BUILD_BUILD_DIR=${CARGO_BUILD_BUILD_DIR:-$cache/build}
export PATH=$cache/bin:$cache/rust/bin:$cache/python/bin:$PATH
mkdir -p "$cache/bin"

has() { command -v "$1" >/dev/null; }

give_up() {
    echo "$*" >&2
    exit 1
}

# Usage: from_conda_forge FOLDER PACKAGE...
from_conda_forge() {
    has micromamba && micromamba create --yes --quiet --prefix "$cache/$1" --channel conda-forge "${@:2}"
}

from_debian() {
    local as_root=()
    has apt-get || return
    [[ $EUID == 0 ]] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq &&
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

need_rust() {
    has rustc && [[ -d $(rustc --print target-libdir --target wasm32-unknown-unknown) ]] && return
    has rustup && rustup target add wasm32-unknown-unknown && return
    from_conda_forge rust rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0 && hash -r && return
    give_up "Install Rust 1.95 or later with rustup (https://rustup.rs), or install micromamba, and run this again."
}

# For trunk and wasm-pack. conda-forge has them built; compiling takes some minutes.
need_rust_tool() {
    has "$1" && return
    from_conda_forge "conda-$1" "$1" && ln -sf "$cache/conda-$1/bin/$1" "$cache/bin/" && return
    cargo install "$1" --locked --root "$cache" || give_up "Install $1, and run this again."
}

need_site_tools() {
    need_rust
    need_rust_tool trunk
    # It must be the very version that the page links.
    local version
    version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
    has wasm-bindgen && [[ $(wasm-bindgen --version) == "wasm-bindgen $version" ]] && return
    cargo install wasm-bindgen-cli --version "$version" --locked --debug --root "$cache"
    hash -r
}

need_browser_tools() {
    { has chromium && has chromedriver; } || from_debian chromium chromium-driver fonts-noto-cjk ||
        give_up "Install Chromium and its driver, so that 'chromium' and 'chromedriver' are on PATH."
    has firefox-esr || has firefox || from_debian firefox-esr || give_up "Install Firefox, so that 'firefox' is on PATH."
    if ! has npm; then
        from_conda_forge node nodejs || give_up "Install Node.js 20 or later, and run this again."
        ln -sf "$cache"/node/bin/{node,npm} "$cache/bin/"
    fi
    [[ tests/browser/node_modules -nt tests/browser/package-lock.json ]] ||
        npm ci --prefix tests/browser --no-audit --no-fund
}

need_python_tools() {
    cmp -s tests/requirements.txt "$cache/python/requirements.txt" && return
    python3 -m venv --clear "$cache/python" || from_conda_forge python python pip ||
        give_up "Install Python 3.10 or later with its venv module, and run this again."
    "$cache/python/bin/python" -m pip install --quiet --requirement tests/requirements.txt
    cp tests/requirements.txt "$cache/python/"
    hash -r
}
