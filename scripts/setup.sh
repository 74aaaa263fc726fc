# shellcheck shell=bash
# Installing and building, for scripts that have set $root. All output goes to standard error.
: "${root:?}"

# need GROUP...: installs the missing packages of those groups of packages.txt.
need() {
  local wanted missing=() package sudo=()
  wanted=$(for group; do sed -n "s/^$group //p" "$root/scripts/packages.txt"; done | xargs)
  if ! grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release; then
    if [[ ! -f $root/build/build.ninja ]]; then
      echo "./run installs packages on Debian 12 alone. Here, install the equivalents of:" >&2
      echo "  $wanted" >&2
    fi
    return
  fi
  local installed
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n')
  for package in $wanted; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -o DPkg::Lock::Timeout=600 install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# need_docker: what the images' tests need, beside an engine. Either form of Compose will do.
need_docker() {
  need docker
  docker compose version &>/dev/null || command -v docker-compose >/dev/null || need compose
}

# need_python: puts the tools of requirements.txt on the PATH.
need_python() {
  local venv=$root/build/venv requirements=$root/scripts/requirements.txt
  if ! cmp -s "$requirements" "$venv/requirements.txt"; then
    need test
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check -r "$requirements" >&2
    cp "$requirements" "$venv/requirements.txt"
  fi
  PATH=$venv/bin:$PATH
}

# configure DIRECTORY [CMAKE_OPTION...]
configure() {
  local directory=$1 options=()
  shift
  if command -v ccache >/dev/null; then options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
  if command -v mold >/dev/null; then options+=(-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=mold); fi
  cmake -S "$root" -B "$directory" -G Ninja --log-level=WARNING "${options[@]}" "$@" >&2
}

# build TARGET...: the tests and their packages join the build once anything but `arena` is asked for.
build() {
  local directory=$root/build
  if [[ $* == arena ]]; then
    need build
    [[ -f $directory/build.ninja ]] || configure "$directory" -DARENA_TESTS=OFF
  else
    need build test
    if [[ ! -f $directory/build.ninja ]] || ! grep -q '^ARENA_TESTS:BOOL=ON' "$directory/CMakeCache.txt"; then
      configure "$directory" -DARENA_TESTS=ON
    fi
  fi
  compile "$directory" "$@"
}

# compile DIRECTORY TARGET...
compile() {
  # Relative paths in the compiler cache let several checkouts share it.
  CCACHE_BASEDIR=$root ninja -C "$1" -j "$(nproc)" "${@:2}" |
    sed -u '/^ninja: \(Entering\|no work\)/d; /Re-checking globbed/d' >&2
}
