package jobstats.cli.check;

import java.nio.file.Path;
import java.util.List;
import jobstats.core.job.HostList;
import jobstats.core.slurm.SlurmSettings;

/**
 * Each controller's note of the epilog that SlurmUser could run there. The notes lie in
 * StateSaveLocation, which controllers have to share, and which may be closed to root over NFS.
 */
public record EpilogReceipts(Controller controller) {
  /** The other controllers that have left no note of {@code program}. */
  public List<String> lacking(Path program) {
    return controller.otherHosts().stream()
        .filter(host -> !has(host, program))
        .map(SlurmSettings.Host::name)
        .toList();
  }

  public boolean has(SlurmSettings.Host host, Path program) {
    return controller.user().isAvailable()
        && controller
            .user()
            .run("", "sh", "-c", "test ! -f \"$0\" || head -c 8192 \"$0\"", file(host).toString())
            .strip()
            .equals(program.toString());
  }

  public void leave(SlurmSettings.Host host, Path program) {
    controller.user().run(program + "\n", "tee", file(host).toString());
  }

  public Path file(SlurmSettings.Host host) {
    return Path.of(
        controller.settings().one("StateSaveLocation"),
        "jobstats-epilog." + HostList.shortName(host.name()));
  }
}
