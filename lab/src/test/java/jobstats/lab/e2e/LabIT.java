package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import jobstats.lab.cluster.Daemon;
import jobstats.lab.cluster.Lab;
import org.junit.jupiter.api.Test;

/** The cluster itself, without the product. */
@OwnCluster
class LabIT {
  @Test
  void accountsForAJobAfterItsDaemonsWereRestarted() {
    Path directory;
    try (Lab lab = Lab.start()) {
      directory = lab.directory();
      lab.kill(Daemon.SLURMDBD);
      assertThat(lab.run("sacct").exit()).isNotZero();
      lab.start(Daemon.SLURMDBD);
      lab.stop(Daemon.SLURMCTLD);
      lab.start(Daemon.SLURMCTLD);

      assertThat(lab.awaitEnd(lab.submit("true", "--array=1-2"))).hasSize(2);
    }
    assertThat(directory).doesNotExist();
  }
}
