package jobstats.lab.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The .deb's life on a Debian 12 that has Slurm and no Java. */
@Tag("full")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class DebIT {
  @Test
  void installsStoresSummariesAndKeepsTheSitesFilesOnUpgrade(@TempDir Path packages)
      throws IOException {
    try (Chroot debian = new Chroot()) {
      ChrootCluster.pack("deb", packages);
      debian.bootstrap(ChrootCluster.PACKAGES);

      debian.shell("dpkg -i " + packages + "/1/*.deb");
      debian.assertFreshInstall();

      try (ChrootCluster cluster = new ChrootCluster(debian)) {
        cluster.configure();
        cluster.backfills(cluster.storesAJob());

        String before = cluster.siteFiles();
        debian.enable("jobstats-node.service", "jobstats-ingest@lab.timer", "jobstats-web.service");
        debian.shell("dpkg -i " + packages + "/2/*.deb");
        assertThat(debian.shell("dpkg-query -W jobstats")).contains("1.0.0-2");
        assertThat(cluster.siteFiles()).isEqualTo(before);
        cluster.storesAJob();

        debian.shell("dpkg -i " + packages + "/node/*.deb");
        assertThat(debian.enabled())
            .containsExactlyInAnyOrder("jobstats-node.service", "jobstats-ingest@lab.timer");

        debian.shell("flock /var/spool/jobstats dpkg --purge jobstats jobstats-node");
        debian.assertRemoved();
        assertThat(cluster.siteFiles()).isEqualTo(before);
      }
    }
  }
}
