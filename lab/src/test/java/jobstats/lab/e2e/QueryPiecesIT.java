package jobstats.lab.e2e;

import static jobstats.lab.e2e.SharedLab.lab;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A list that is read in pieces is the list that one call of sacct gives. */
@Tag("full")
class QueryPiecesIT {
  private static final long HOUR = 3600;
  private static final long DAY = 24 * HOUR;
  private static final String USER = "nobody";
  private static final String PARTITION = "pieces" + SharedLab.pastIds(1);
  private static final int[] STATES = {3, 3, 4, 5, 6, 7, 8, 11};

  private static Site site;
  private static long now;

  /** Seeded rows of every kind over 20 days, of which many cross each cut. */
  @BeforeAll
  static void makeJobs() {
    site = SharedLab.siteForPastJobs();
    now = Instant.now().getEpochSecond();
    Random random = new Random(1);
    long array = SharedLab.pastIds(1);
    for (int i = 0; i < 28; i++) {
      long seconds = random.nextLong(HOUR, 4 * DAY);
      MadeJob job = MadeJob.endedAgo(16 * HOUR * (i + 3), seconds);
      job.with("state", STATES[i % STATES.length]);
      switch (i % 7) {
        case 0 -> job.with("state", 0x400);
        case 1 -> job.with("state", 0x2000);
        case 2 ->
            job.with("id_array_job", array)
                .with("id_array_task", i * 5 % 28)
                .with("time_submit", now - 30 * DAY)
                .with("time_eligible", now - 30 * DAY);
        case 3 -> job.with("time_eligible", i % 2 == 0 ? 0 : job.start - 3 * DAY);
        // An end that was set by hand.
        case 4 -> job.with("state", 1);
        default -> {}
      }
      add(job)
          .step(0, 0, 600, 300, 1, MadeJob.GB)
          .step(1, seconds - 600, seconds, 500, 1, MadeJob.GB);
      if (i % 7 < 2) {
        // The next attempt of a requeued job, or the next size of a resized one.
        add(job.next(i % 7 == 0 ? DAY : 0, 12 * HOUR));
      }
    }
    add(MadeJob.running(9 * DAY).with("timelimit", 100_000));
    add(MadeJob.running(HOUR));
    add(MadeJob.endedAgo(12 * DAY, 0).with("state", 4).with("time_start", 0));
  }

  @AfterAll
  static void stop() {
    site.close();
  }

  /** A query for a user is never halved. */
  @Test
  void twoHalvesAtOnce() {
    Run halved = list("root", "-a -D");
    Run whole = list("root", "-D -u " + USER);

    assertThat(calls(halved)).isEqualTo(2);
    assertThat(calls(whole)).isOne();
    assertThat(jobs(halved)).hasSizeGreaterThan(25).isEqualTo(jobs(whole));
  }

  /** The lab's MaxQueryTimeRange is a week, and does not hold for root. */
  @ParameterizedTest
  @ValueSource(strings = {"-D", "--steps", "-s failed,timeout,requeued", "-s running -E now-1hour"})
  void beyondMaxQueryTimeRange(String options) {
    Run inPieces = list(USER, options + " -u " + USER);

    assertThat(calls(inPieces)).isGreaterThan(3);
    assertThat(jobs(inPieces))
        .hasSizeGreaterThan(4)
        .isEqualTo(jobs(list("root", options + " -u " + USER)));
  }

  private static MadeJob add(MadeJob job) {
    return job.ownedBy(USER, "materials").with("partition", PARTITION).insert();
  }

  private static Run list(String user, String options) {
    String words =
        "list --debug --format=csv -r %s -S uts%d %s".formatted(PARTITION, now - 20 * DAY, options);
    return lab()
        .run(
            Stream.concat(
                    Stream.of(
                        "setpriv",
                        "--reuid=" + user,
                        "--regid=nogroup",
                        "--clear-groups",
                        site.bin("jobstats").toString()),
                    Stream.of(words.split(" ", -1)))
                .toList(),
            lab().environment(),
            "");
  }

  private static long calls(Run run) {
    return run.err().lines().filter(line -> line.contains("sacct -np")).count();
  }

  /** A running job's figures grow, so only its id and start count. */
  private static List<String> jobs(Run run) {
    return run.checked().lines().map(line -> line.replaceFirst("(?<=Z),,.*", "")).toList();
  }
}
