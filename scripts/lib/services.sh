# shellcheck shell=bash
# Sourced after tools.sh: adds the programs that run on the JVM to a tree.
# shellcheck disable=SC2154  # root comes from tools.sh

# Jetty needs naming and management, JFreeChart needs desktop, and the pool needs sql.
runtime_modules=java.base,java.desktop,java.logging,java.management,java.naming,java.net.http
runtime_modules+=,java.security.jgss,java.sql,java.xml,jdk.httpserver,jdk.management,jdk.net,jdk.unsupported

# The JVM takes a class cache only if each jar has the time that it had when the cache was made.
jar_time=2026-01-01T00:00:00Z

# Cached adapters are machine code, made for the processor of the machine that builds.
backfill_options=(-Xmx256m -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching)
# In a pass of seconds, the optimising compiler and a heap's fresh pages cost more than they save.
backfill_options+=(-XX:TieredStopAtLevel=1 -Xms40m -Xmn10m)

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

# Leaves the services' runtime in $1, unless that one was made from the same inputs.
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

# add_jars DIST MODULE: copies the module's jars, and writes lib/jars/MODULE.jar, which names them all.
add_jars() {
  local directory=$1/lib/jars target=$root/ingest/$2/target jar jars manifest
  IFS=: read -ra jars <<<"$(echo "$target/jobstats-$2"-*.jar):$(<"$target/classpath")"
  manifest=$target/launch-manifest
  echo 'Class-Path: ' >"$manifest"
  for jar in "${jars[@]}"; do
    [[ -f $jar ]] || die "$jar is no jar: run mvn package first"
    install -m 644 "$jar" "$directory/"
    echo "  ${jar##*/}" >>"$manifest"
  done
  "$JAVA_HOME/bin/jar" --create --date "$jar_time" --file "$directory/$2.jar" --manifest "$manifest"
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

# add_launcher DIST NAME MODULE OPTION...: writes bin/NAME, which needs nothing of its environment.
add_launcher() {
  local launcher=$1/bin/$2 module=$3
  shift 3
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
  $* \\
  \${JOBSTATS_JAVA_OPTIONS:-} -cp "\$tree/lib/jars/$module.jar" jobstats.$module.Main "\$@"
END
  chmod 755 "$launcher"
}

# train_aot DIST: writes lib/backfill.aot, with which the JVM starts with the backfill's classes loaded.
# A JVM that cannot use the file, as after a copy that changed the jars' times, starts without it.
train_aot() {
  local scratch
  scratch=$(mktemp -d)
  "$1/lib/runtime/bin/java" -XX:+UseSerialGC "${backfill_options[@]}" -XX:AOTCacheOutput="$1/lib/backfill.aot" \
    -Djobstats.tree="$1" -cp "$1/lib/jars/backfill.jar" jobstats.backfill.training.AotTraining \
    "$scratch" "$1"/lib/jars/*.jar >"$scratch/log" 2>&1 || die "the backfill's AOT training failed: $(tail "$scratch/log")"
  chmod 644 "$1/lib/backfill.aot"
  rm -r "$scratch"
}

# add_services DIST: adds lib/runtime, lib/jars and the launchers. Run `mvn package` and need_jdk first.
add_services() {
  local dist classpath module runtime=$root/target/runtime
  mkdir -p "$1/bin" "$1/lib"
  dist=$(realpath "$1")
  link_runtime "$runtime"
  rm -rf "$dist"/lib/{runtime,jars,backfill.aot}
  cp -a "$runtime" "$dist/lib/runtime"
  mkdir "$dist/lib/jars"
  for classpath in "$root"/ingest/*/target/classpath; do
    [[ -f $classpath ]] || die "no service is built: run mvn package first"
    module=${classpath%/target/classpath}
    add_jars "$dist" "${module##*/}"
  done
  if [[ -f $dist/lib/jars/web.jar ]]; then
    unpack_duckdb "$dist"
  fi
  touch -d "$jar_time" "$dist"/lib/jars/*.jar
  if [[ -f $dist/lib/jars/backfill.jar ]]; then
    train_aot "$dist"
    # shellcheck disable=SC2016  # the launcher expands it
    add_launcher "$dist" jobstats-ingest backfill "${backfill_options[@]}" '-XX:AOTCache="$tree/lib/backfill.aot"'
    ln -sfn jobstats-ingest "$dist/bin/ingest_jobstats"
  fi
  if [[ -f $dist/lib/jars/web.jar ]]; then
    add_launcher "$dist" jobstats-web web -Xmx512m --enable-native-access=ALL-UNNAMED
  fi
}
