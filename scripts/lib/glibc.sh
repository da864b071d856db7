# shellcheck shell=bash disable=SC2154
# Sourced after tools.sh: links against an old glibc, and finds the oldest that a tree runs on.

old_glibc=2.28

# Prints the directory of conda-forge's old glibc. Prints nothing if it cannot be had.
old_sysroot() {
  local conda platform=64 prefix=$cache/sysroot-$old_glibc
  [[ $(uname -m) == x86_64 ]] || platform=$(uname -m)
  if [[ ! -e $prefix/complete ]]; then
    conda=$(conda_client) || return 0
    echo "Installing glibc $old_glibc's headers and libraries under $cache" >&2
    rm -rf "$prefix"
    "$conda" create -q -y -p "$prefix" --override-channels -c conda-forge \
      "sysroot_linux-$platform=$old_glibc" >&2 || return 0
    touch "$prefix/complete"
  fi
  echo "$prefix/$(uname -m)-conda-linux-gnu/sysroot"
}

# write_compiler SYSROOT DIR: leaves in DIR a gcc that compiles and links against SYSROOT.
# gcc looks beside itself before it looks in a sysroot, hence -B and -L.
write_compiler() {
  mkdir -p "$2"
  printf '#!/bin/bash\nexec %q --sysroot=%q -B%q -L%q -L%q "$@"\n' \
    "$(command -v gcc)" "$1" "$1/usr/lib64" "$1/lib64" "$1/usr/lib64" >"$2/gcc"
  chmod +x "$2/gcc"
}

# glibc_floor PATH...: the newest glibc version that any program or library under the paths asks for.
glibc_floor() {
  { find "$@" -type f \( -perm -u+x -o -name '*.so' \) -exec objdump -p {} + 2>/dev/null || true; } |
    sed -n 's/.* GLIBC_\([0-9][0-9.]*\)$/\1/p' | sort -V | tail -n 1
}

# is_at_most VERSION LIMIT
is_at_most() {
  printf '%s\n' "$1" "$2" | sort -C -V
}
