# shellcheck shell=bash
# Sourced after tools.sh: adds the web server, which runs on the JVM, to a tree.
# shellcheck disable=SC2154  # root comes from tools.sh

# Jetty needs naming and management, JFreeChart needs desktop, and the pool needs sql.
runtime_modules=java.base,java.desktop,java.logging,java.management,java.naming,java.net.http
runtime_modules+=,java.security.jgss,java.sql,java.xml,jdk.management,jdk.net,jdk.unsupported

# Same sources, same packages.
jar_time=2026-01-01T00:00:00Z

can_link() {
  [[ -d $JAVA_HOME/jmods || $("$JAVA_HOME/bin/jlink" --help) == *'run-time image enabled'* ]]
}

# Leaves in $1 the whole runtime of a JDK that jlink cannot trim, such as conda-forge's, with the
# libraries that it takes from the directory above it.
copy_runtime() {
  local library beside
  mkdir -p "$1/bin"
  cp -L "$JAVA_HOME/bin/java" "$1/bin"
  cp -rL "$JAVA_HOME"/{conf,legal,lib,release} "$1"
  rm -f "$1"/lib/{src.zip,ct.sym,server/*.jsa}
  beside=$(realpath "$JAVA_HOME/..")
  ldd "$JAVA_HOME"/lib/{,server/}*.so | sed -n 's/.* => \(.*\) (0x.*/\1/p' | sort -u | while read -r library; do
    [[ $(realpath "$library") != "$beside"/* || $(realpath "$library") == "$(realpath "$JAVA_HOME")"/* ]] ||
      cp -Lf "$library" "$1/lib"
  done
}

# Leaves the server's runtime in $1, unless that one was made from the same inputs.
link_runtime() {
  local inputs options=(--add-modules "$runtime_modules" --no-header-files --no-man-pages --strip-java-debug-attributes)
  inputs=$({ echo "${options[*]}" && cat "$JAVA_HOME/release"; } | sha256sum)
  [[ -x $1/bin/java && $(cat "$1.inputs" 2>/dev/null) == "$inputs" ]] && return
  rm -rf "$1" "$1.inputs"
  mkdir -p "$(dirname "$1")"
  if can_link; then
    "$JAVA_HOME/bin/jlink" "${options[@]}" --output "$1" >&2 || die "jlink failed"
  else
    echo "This JDK has no jmods, so its whole runtime is copied. Temurin gives a smaller tree." >&2
    copy_runtime "$1"
  fi
  "$1/bin/java" -Xshare:dump >/dev/null || die "the runtime in $1 does not start"
  echo "$inputs" >"$1.inputs"
}

# add_jars DIST: copies the server's jars, and writes lib/jars/web.jar, which names them all.
add_jars() {
  local directory=$1/lib/jars target=$root/ingest/web/target jar jars manifest
  IFS=: read -ra jars <<<"$(echo "$target"/jobstats-web-*.jar):$(<"$target/classpath")"
  manifest=$target/launch-manifest
  echo 'Class-Path: ' >"$manifest"
  for jar in "${jars[@]}"; do
    [[ -f $jar ]] || die "$jar is no jar: run mvn package first"
    install -m 644 "$jar" "$directory/"
    echo "  ${jar##*/}" >>"$manifest"
  done
  "$JAVA_HOME/bin/jar" --create --date "$jar_time" --file "$directory/web.jar" --manifest "$manifest"
}

# unpack_duckdb DIST: moves DuckDB's library out of its jar, beside which the driver then finds it.
# From the jar, it would be copied to /tmp at each start, and be left there.
unpack_duckdb() {
  local jar scratch
  jar=$(echo "$1"/lib/jars/duckdb_jdbc-*.jar)
  scratch=$(mktemp -d)
  (cd "$scratch" && "$JAVA_HOME/bin/jar" --extract --file "$jar") || die "cannot unpack $jar"
  install -m 644 "$scratch"/libduckdb_java.so_* "$1/lib/jars/" || die "$jar has no library"
  rm "$scratch"/libduckdb_java.so_* "$jar"
  "$JAVA_HOME/bin/jar" --create --date "$jar_time" --no-manifest --file "$jar" -C "$scratch" .
  chmod 644 "$jar"
  rm -r "$scratch"
}

# add_launcher DIST: writes bin/jobstats-web, which needs nothing of its environment.
add_launcher() {
  local launcher=$1/bin/jobstats-web
  rm -f "$launcher"
  cat >"$launcher" <<END
#!/bin/sh
# JOBSTATS_JAVA_OPTIONS adds to the JVM's options, or overrides them: -Xmx1g, for one.
self=\$(PATH=\$PATH:/usr/bin:/bin readlink -f -- "\$0") || exit 1
tree=\${self%/*/*}
set -f
# The JVM encodes file names by the locale.
export LC_ALL=C.UTF-8
# Or glibc gives zlib's 256 kB back to the kernel after each summary, and faults them in for the next.
export MALLOC_TRIM_THRESHOLD_=8388608
# And it would keep that much for each thread.
export MALLOC_ARENA_MAX=2
# shellcheck disable=SC2086
exec "\$tree/lib/runtime/bin/java" -XX:+UseSerialGC -XX:-UsePerfData -XX:+ExitOnOutOfMemoryError \\
  -Xlog:disable -Djava.awt.headless=true -Djobstats.tree="\$tree" \\
  -Xmx512m --enable-native-access=ALL-UNNAMED \\
  \${JOBSTATS_JAVA_OPTIONS:-} -cp "\$tree/lib/jars/web.jar" jobstats.web.Main "\$@"
END
  chmod 755 "$launcher"
}

# add_server DIST: adds lib/runtime, lib/jars and the launcher. Run `mvn package` and need_jdk first.
add_server() {
  local runtime=$root/target/runtime
  link_runtime "$runtime"
  cp -a "$runtime" "$1/lib/runtime"
  mkdir "$1/lib/jars"
  add_jars "$1"
  unpack_duckdb "$1"
  add_launcher "$1"
}
