package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.Fault;
import jobstats.lab.metrics.FaultyServer;
import jobstats.lab.synthetic.SyntheticJob;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a large job costs Prometheus, and the jobs that end beside it. */
@Execution(ExecutionMode.CONCURRENT)
class LargeJobsIT {
  private static final Pattern RANGE = Pattern.compile("%5B(\\d+)s%5D|\\[(\\d+)s]");

  /** The longest query for a job's end, that for jobstats-node's final values. */
  private static final long TAIL_SECONDS = 900;

  @AutoClose private final FaultyServer proxy = FaultyServer.proxying(SharedLab.prometheus().url());

  @AutoClose
  private final Site site = SharedLab.siteForPastJobs().set("prometheus.url", proxy.url());

  @ParameterizedTest
  @CsvSource({"2, 7200", "64, 172800"})
  void whileANodeHasNoSamplesOnlyTheEndIsReadAgain(int nodes, long seconds) {
    MadeJob job = MadeJob.lasting(seconds).holding(nodes, 4, 0).scrapedAt(seconds - 593, _ -> true);
    IntStream.range(1, nodes).forEach(node -> job.cgroup(node, 4, time -> time, _ -> 1e9));
    List<Long> ranges = new CopyOnWriteArrayList<>();
    proxy.failWhen(query -> !ranges.add(range(query)), Fault.HANG);

    site.epilog(job.insert().id).checked();
    SharedLab.soon().until(() -> ranges.size() >= 12);
    assertThat(
            ranges.stream().filter(range -> range > TAIL_SECONDS).mapToLong(Long::longValue).sum())
        .isLessThan(seconds + 300);

    job.cgroup(nodes, 4, time -> time, _ -> 1e9);
    assertThat(Comments.json(Comments.unpack(SharedLab.awaitComment(job.id))).at("nodes").members())
        .hasSize(nodes);
    assertThat(
            ranges.stream().filter(range -> range > TAIL_SECONDS).mapToLong(Long::longValue).sum())
        .isLessThan(2 * seconds + 600);
  }

  @Test
  void smallJobsAreStoredWhileALargeOneIsReadAndNoHandOverLosesIt() {
    MadeJob large = MadeJob.lasting(172_800).holding(8, 4, 0).scrapedAt(172_207, _ -> true);
    IntStream.rangeClosed(1, 8).forEach(node -> large.cgroup(node, 4, time -> time, _ -> 1e9));
    AtomicBoolean reading = new AtomicBoolean();
    proxy.failWhen(query -> range(query) > 3600 && reading.compareAndSet(false, true), Fault.HANG);
    site.set("prometheus.timeout", "10m").set("epilog.hand_over", "1s");
    site.epilog(large.insert().id).checked();
    SharedLab.soon().untilTrue(reading);
    List<ProcessHandle> workers = site.workers();

    for (SyntheticJob small : SharedLab.pastJobs(3, 1, 1)) {
      site.epilog(small.id()).checked();
      Comments.assertSummarises(SharedLab.awaitComment(small.id()), small);
    }

    assertThat(SharedLab.comment(large.id)).isEmpty();
    SharedLab.soon().during(Duration.ofSeconds(2)).until(() -> site.workers().equals(workers));
  }

  private static long range(String query) {
    Matcher range = RANGE.matcher(query);
    return range.find()
        ? Long.parseLong(Objects.requireNonNullElse(range.group(1), range.group(2)))
        : 0;
  }
}
