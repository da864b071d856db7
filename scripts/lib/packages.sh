# shellcheck shell=bash disable=SC2154
# Sourced after tools.sh: wraps a built tree as a .tar.gz, a .deb and an .rpm.
# All three use gzip, which every old dpkg and rpm reads, at a level that is quick.

package_prefix=/opt/jobstats
package_name=jobstats
rival_name=jobstats-node
package_kinds=(tar deb rpm)

# lay_out TREE DIR: the files of an installed package, under DIR.
lay_out() {
  local program
  mkdir -p "$2$package_prefix" "$2"/usr/{bin,share,lib/systemd/system}
  cp -a "$1"/{bin,lib,share,VERSION,GLIBC} "$2$package_prefix"
  for program in "$1"/bin/*; do
    ln -s "../..$package_prefix/bin/${program##*/}" "$2/usr/bin"
  done
  find "$1/share/systemd" \( -name '*.service' -o -name '*.socket' -o -name '*.timer' \) -exec cp -t "$2/usr/lib/systemd/system" {} +
  cp -r "$1"/share/{man,bash-completion,zsh} "$2/usr/share"
  gzip -n "$2"/usr/share/man/man1/*
  chmod -R u=rwX,go=rX "$2"
}

# package_tar LAYOUT VERSION RELEASE OUT
package_tar() {
  tar -C "$1${package_prefix%/*}" --owner=0 --group=0 --numeric-owner --sort=name -c jobstats |
    gzip -n -3 >"$4/$package_name-$2-$3.$(uname -m).tar.gz"
}

# package_deb LAYOUT VERSION RELEASE OUT
package_deb() {
  local architecture
  architecture=$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/; s/ppc64le/ppc64el/')
  # Debian's zsh looks for packages' completions elsewhere than the others.
  mv "$1"/usr/share/zsh/{site-functions,vendor-completions}
  install -d -m 755 "$1/DEBIAN"
  install -m 755 "$root"/packaging/deb/{postinst,prerm,postrm} "$1/DEBIAN"
  sed "s/@VERSION@/$2-$3/; s/@ARCHITECTURE@/$architecture/; s/@GLIBC@/$(<"$1$package_prefix/GLIBC")/
    s/@NAME@/$package_name/; s/@RIVAL@/$rival_name/; s/@SIZE@/$(du -sk "$1" | cut -f1)/" "$root/packaging/deb/control" >"$1/DEBIAN/control"
  dpkg-deb --root-owner-group -Zgzip -z3 --build "$1" "$4/${package_name}_$2-$3_$architecture.deb" >/dev/null
}

# package_rpm LAYOUT VERSION RELEASE OUT
package_rpm() {
  mkdir -p "$1.build"
  rpmbuild -bb --quiet --define "_topdir $1.build" --define "_tmppath $1.build" --define "_dbpath $1.build/db" \
    --define "_rpmdir $4" --define '_rpmfilename %%{NAME}-%%{VERSION}-%%{RELEASE}.%%{ARCH}.rpm' \
    --define "package_name $package_name" --define "rival_name $rival_name" \
    --define "layout $1" --define "tree_version $2" --define "tree_release $3" \
    --define "glibc_floor $(<"$1$package_prefix/GLIBC")" "$root/packaging/rpm/jobstats.spec"
}

# Prints what orders two builds of one version: the commit's time, then its name.
package_release() {
  local release
  release=$(TZ=UTC git -C "$root" log -1 --date=format-local:%Y%m%d%H%M%S --format=%cd.g%h 2>/dev/null) || release=1
  echo "$release"
}

# make_packages TREE VERSION RELEASE OUT: replaces the packages in OUT. A site's TREE/etc is left out.
make_packages() {
  local work=$4/packaging kind tool pid pids=() failed=''
  local -A tools=([tar]=tar [deb]=dpkg-deb [rpm]=rpmbuild)
  rm -rf "$work" "$4"/jobstats[-_]*.{tar.gz,deb,rpm}
  for kind in "${package_kinds[@]}"; do
    tool=${tools[$kind]}
    if command -v "$tool" >/dev/null; then
      (
        lay_out "$1" "$work/$kind"
        "package_$kind" "$work/$kind" "$2" "$3" "$4"
      ) &
      pids+=("$!")
    else
      echo "There is no $tool, so no .$kind is made." >&2
    fi
  done
  for pid in "${pids[@]}"; do wait "$pid" || failed=yes; done
  rm -rf "$work"
  [[ -z $failed ]] || die "a package could not be made"
}

# make_node_packages TREE VERSION RELEASE OUT: the same without the web server and its runtime.
make_node_packages() {
  local package_name=jobstats-node rival_name=jobstats tree=$4/tree
  rm -rf "$tree"
  mkdir -p "$tree"
  cp -al "$1"/{bin,lib,share,VERSION,GLIBC} "$tree"
  # packaging/stop-services names these units too.
  rm -rf "$tree"/lib/{runtime,jars} "$tree"/bin/jobstats-web "$tree"/share/systemd/jobstats-web*
  make_packages "$tree" "$2" "$3" "$4"
  rm -rf "$tree"
}
