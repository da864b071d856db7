package jobstats.lab.soak;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import jobstats.core.file.TextFile;
import jobstats.core.job.JobState;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Site;

/** Runs the guard again and again, kills some of its passes, and checks whom it has cancelled. */
final class GuardRounds {
  /**
   * A job that works in turns rests for less than cancel_after, and works too long to be missed.
   */
  static final int TURN_SECONDS = 8;

  private final Lab lab;
  private final Site site;

  GuardRounds(Lab lab, Site site) {
    this.lab = lab;
    this.site = site;
    site.set("mail.sendmail", "/bin/true")
        .set("guard.state_dir", site.tree().resolve("guard"))
        .set("guard.policies", "[{name: idle, warn_after: 5s, cancel_after: 12s}]");
  }

  void runUntil(Instant end, SplittableRandom random) {
    while (Instant.now().isBefore(end)) {
      String limit = random.nextInt(4) == 0 ? "0." + random.nextInt(1, 60) : "20";
      lab.run("timeout", "--signal=KILL", limit, site.bin("jobstats").toString(), "guard");
      LockSupport.parkNanos(Duration.ofMillis(random.nextLong(500, 2000)).toNanos());
    }
  }

  /** {@code idle} are the jobs that never use their GPUs. */
  List<String> faults(Set<Long> idle) {
    List<Long> cancelled =
        lab
            .sql(
                "SELECT id_job FROM "
                    + lab.jobTable()
                    + " WHERE state = "
                    + JobState.CANCELLED.code())
            .stream()
            .map(row -> Long.parseLong(row.getFirst()))
            .toList();
    Path log = site.tree().resolve("guard/audit.log");
    Set<Long> warned =
        (Files.exists(log) ? TextFile.readUtf8(log, 256 << 20) : "")
            .lines()
            .map(line -> JsonReader.read(line, log.toString()))
            .filter(line -> line.at("action").equals(Json.of("warn")))
            .map(line -> (long) line.at("raw_id").number().orElseThrow())
            .collect(Collectors.toSet());
    System.out.println(
        "The guard warned "
            + warned.size()
            + " jobs, and cancelled "
            + cancelled.size()
            + " of the "
            + idle.size()
            + " idle ones.");
    List<String> faults = new ArrayList<>();
    for (long job : cancelled) {
      if (!idle.contains(job) || !warned.contains(job)) {
        faults.add(
            "the guard cancelled job "
                + job
                + ", which "
                + (idle.contains(job) ? "it had not warned" : "was working"));
      }
    }
    if (cancelled.isEmpty() && idle.size() > 3) {
      faults.add("the guard cancelled no idle job");
    }
    return faults;
  }
}
