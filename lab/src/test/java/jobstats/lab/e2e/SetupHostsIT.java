package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.MetricsServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * {@code jobstats setup} where SlurmUser is not root. The backup controller is this machine under
 * another name, with a directory of its own for the configuration.
 */
@Tag("full")
class SetupHostsIT {
  @AutoClose private static final Lab LAB = Lab.start(Map.of("LAB_SLURM_USER", "slurm"), List.of());

  @AutoClose private static final MetricsServer PROMETHEUS = MetricsServer.start();
  private static final Path SLURM_CONF = Path.of(LAB.variable("SLURM_CONF"));

  @Test
  void aTreeInAUsersHomeOrClosedToSlurmUserIsRefused() {
    Site site = install("home/jobstats");
    String before = shell("cat " + SLURM_CONF).checked();

    Run owned = shell("chown nobody sites/home; " + setup(site));
    Run closed = shell("chown root sites/home; chmod 700 sites/home; " + setup(site));

    assertThat(owned.err()).contains("sites/home belongs to nobody", "under /opt");
    assertThat(closed.err()).contains("slurm cannot run " + site.bin("jobstats-epilog"));
    assertThat(List.of(owned, closed)).allMatch(run -> run.exit() == 1 && run.out().isEmpty());
    assertThat(SLURM_CONF).hasContent(before);
  }

  @Test
  void slurmConfChangesOnlyOnceSlurmUserCanRunTheWrapperOnBothHosts() {
    LAB.awaitEnd(LAB.submit("true"));
    Site site = install("both");
    Path wrapper = site.tree().resolve("etc/epilog-slurmctld");
    String before = shell("cp -a sites/both/etc etc-of-backup; cat " + SLURM_CONF).checked();

    assertThat(shell(setup(site)).out()).contains("Install jobstats on backup");
    assertThat(onBackup(site, "chmod 700 sites/both/etc; " + setup(site)).err())
        .contains("slurm cannot run " + wrapper);
    assertThat(shell(setup(site)).out()).contains("Install jobstats on backup");
    assertThat(onBackup(site, "chmod 755 sites/both/etc; " + setup(site)).out())
        .contains("By hand: Finish on")
        .doesNotContain("Turn on the backfill");
    assertThat(SLURM_CONF).hasContent(before);

    assertThat(shell(setup(site)).out()).doesNotContain("Install jobstats on", "nothing shows");
    assertThat(SLURM_CONF).content().contains("EpilogSlurmctld=" + wrapper);
    assertThat(onBackup(site, site.bin("jobstats") + " check").out())
        .containsPattern("pass +epilog .* when this host takes over");

    // As an earlier release left it. A new wrapper would call itself.
    assertThat(onBackup(site, "rm " + wrapper + "; " + setup(site)).out())
        .contains("By hand: Copy the EpilogSlurmctld")
        .containsPattern("fault +epilog .* is missing");
    assertThat(LAB.directory().resolve("etc-of-backup/epilog-slurmctld")).doesNotExist();
  }

  private static Site install(String name) {
    return LAB.install(name).configure(PROMETHEUS.url(), Duration.ofSeconds(30));
  }

  private static String setup(Site site) {
    return site.bin("jobstats") + " setup --yes";
  }

  private static Run onBackup(Site site, String script) {
    return LAB.run(
        "unshare",
        "--uts",
        "--mount",
        "sh",
        "-c",
        "cd %s && hostname backup && mount --bind etc-of-backup %s/etc && { %s; }"
            .formatted(LAB.directory(), site.tree(), script));
  }

  private static Run shell(String script) {
    return LAB.run("sh", "-c", "cd " + LAB.directory() + "; " + script);
  }
}
