# shellcheck shell=bash
# Sourced by the scripts: finds or installs what they need.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
cache=${XDG_CACHE_HOME:-${HOME:-$root/target}/.cache}/jobstats
PATH=$PATH:/usr/sbin:/sbin

die() {
  echo "$(basename "$0"): $*" >&2
  exit 1
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# need_packages NAME...: installs the Debian packages that are missing, and starts no service.
need_packages() {
  local name missing=() policy=/usr/sbin/policy-rc.d ours='' status=0
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian, so nothing is installed. These packages, or their like, are needed: $*" >&2
    return
  fi
  for name; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed ]] || missing+=("$name")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
  echo "Installing ${missing[*]}" >&2
  if [[ ! -e $policy ]]; then
    printf '#!/bin/sh\nexit 101\n' | as_root install -m 755 /dev/stdin "$policy"
    ours=yes
  fi
  { as_root apt-get -qq update &&
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -y -o DPkg::Lock::Timeout=300 \
      --no-install-recommends install "${missing[@]}"; } >/dev/null || status=$?
  [[ -z $ours ]] || as_root rm -f "$policy"
  ((status == 0)) || die "apt-get could not install ${missing[*]}"
}

is_jdk_25() {
  [[ -x $1/bin/javac ]] && grep -qs '^JAVA_VERSION="25[."]' "$1/release"
}

# Prints the name of a conda client, if there is one.
conda_client() {
  command -v micromamba || command -v mamba || command -v conda
}

install_jdk() {
  local conda
  echo "Installing JDK 25 under $cache" >&2
  mkdir -p "$cache"
  if conda=$(conda_client); then
    "$conda" create -q -y -p "$cache/conda-jdk" --override-channels -c conda-forge 'openjdk=25' >&2 && return
  fi
  need_packages curl ca-certificates
  rm -rf "$cache/jdk.part" && mkdir "$cache/jdk.part"
  curl -fsSL --max-time 900 \
    "https://api.adoptium.net/v3/binary/latest/25/ga/linux/$(uname -m | sed s/x86_64/x64/)/jdk/hotspot/normal/eclipse" |
    tar -xz --strip-components=1 -C "$cache/jdk.part" && mv "$cache/jdk.part" "$cache/jdk"
}

find_jdk() {
  local home
  for home in "${GRAALVM_HOME:-}" "${JAVA_HOME:-}" /usr/lib/jvm/* "$cache/jdk" "$cache/conda-jdk/lib/jvm"; do
    if is_jdk_25 "$home"; then
      export JAVA_HOME=$home
      return
    fi
  done
  return 1
}

# Exports JAVA_HOME as a JDK 25, and sees that Maven is there.
need_jdk() {
  find_jdk || { install_jdk || true; find_jdk; } || die "install a JDK 25, such as Temurin or GraalVM, and set JAVA_HOME to it"
  command -v mvn >/dev/null || need_packages maven
  command -v mvn >/dev/null || die "install Maven 3.8 or later"
}
