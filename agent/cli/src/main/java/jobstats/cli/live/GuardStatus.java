package jobstats.cli.live;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import jobstats.cli.status.StatusFile;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.insight.guard.GuardPass;

/** Leaves the guard's metrics in its directory, where {@code jobstats metrics} finds them. */
record GuardStatus(Path stateDir, String cluster, InstantSource clock, Log log) {
  /** A pass that did not get the lock leaves nothing, so that one that hangs is noticed. */
  Optional<GuardPass.Result> after(Supplier<Optional<GuardPass.Result>> pass) {
    Optional<GuardPass.Result> result = Optional.of(GuardPass.Result.BROKEN);
    try {
      result = pass.get();
      return result;
    } finally {
      result.filter(_ -> Files.isDirectory(stateDir)).ifPresent(this::write);
    }
  }

  private void write(GuardPass.Result result) {
    StatusFile status = new StatusFile(stateDir, cluster);
    status.add(
        "jobstats_guard_last_pass_timestamp_seconds", (double) clock.instant().getEpochSecond());
    status.add("jobstats_guard_blind", result.blind() ? 1 : 0);
    status.add("jobstats_guard_withheld_jobs", result.withheld());
    for (GuardPass.Fault fault : GuardPass.Fault.values()) {
      status.add(
          "jobstats_guard_failed",
          Map.of("cluster", cluster, "step", fault.name().toLowerCase(Locale.ROOT)),
          result.faults().contains(fault) ? 1 : 0);
    }
    try {
      status.write();
    } catch (Failure e) {
      log.warn(Failure.reason(e));
    }
  }
}
