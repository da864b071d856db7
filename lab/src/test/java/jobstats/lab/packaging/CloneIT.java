package jobstats.lab.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.cluster.Run;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The last commit builds from a clone, so nothing that the build needs is left out of git. The
 * clone gets a copy of this checkout's native cache: where their sources are the same, it does not
 * build the binary again.
 */
@Tag("full")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class CloneIT {
  @Test
  void buildsThreePackagesOfOneTreeThatNamesItsCommit(@TempDir Path work) {
    String commit =
        Chroot.onHost(
                """
                git clone -q "file://$1" "$2/clone"
                cd "$2/clone"
                mkdir -p target/native
                [[ ! -e $1/target/native/inputs ]] || cp -a "$1"/target/native/{inputs,tree} target/native
                scripts/build >&2
                git rev-parse --short HEAD
                """,
                Checkout.root().toString(),
                work.toString())
            .strip();

    String differences =
        Chroot.onHost(
            """
            cd "$1"
            mkdir tar rpm
            tar -C tar -xf clone/target/jobstats-*.tar.gz
            dpkg-deb -x clone/target/jobstats_*.deb deb
            rpm2archive - <clone/target/jobstats-*.rpm | tar -C rpm -xz
            for tree in tar/jobstats {deb,rpm}/opt/jobstats; do diff -rq --no-dereference clone/target/dist "$tree" 2>&1 || true; done
            """,
            work.toString());

    assertThat(differences).isEmpty();
    assertThat(
            Run.of(List.of(work + "/tar/jobstats/bin/jobstats", "--version"), Map.of(), "")
                .checked())
        .contains("(" + commit + ")");
    assertThat(
            Run.of(List.of(work + "/tar/jobstats/bin/jobstats-ingest", "--help"), Map.of(), "")
                .checked())
        .contains("cluster");
    assertThat(Chroot.onHost("dpkg-deb -c \"$1\"/clone/target/node/*.deb", work.toString()))
        .contains("usr/bin/jobstats-node", "jobstats-node.service")
        .doesNotContain("lib/runtime", ".jar");
    assertThat(work.resolve("clone/target/node").toFile().listFiles())
        .hasSize(3)
        .allMatch(file -> file.length() < 25_000_000);
    assertThat(Chroot.onHost("git -C \"$1/clone\" status --porcelain", work.toString())).isEmpty();
  }
}
