package jobstats.core.series;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AttributionTest {
  private static final long START = 10_000;

  private static Job job(long id, long start, long end) {
    return new Job(
        "lab",
        id,
        "" + id,
        Optional.of("s" + id),
        start,
        end,
        0,
        false,
        false,
        Allocation.parse("cpu=4,gres/gpu=1", 1),
        "n1");
  }

  /** Samples 30 s apart, from so many seconds after the start. */
  private static Series series(
      String name, Map<String, String> labels, int offset, double... values) {
    Samples.Builder samples = new Samples.Builder(1);
    for (int i = 0; i < values.length; i++) {
      samples.add((START + offset + 30L * i) * 1000, values[i]);
    }
    Map<String, String> all = new HashMap<>(labels);
    all.put("instance", "n1:9306");
    return new Series(name, all, samples.take());
  }

  private static List<Track> tracks(
      String exporter, Quantity quantity, List<Job> jobs, Series... answer) {
    List<Track> tracks = new ArrayList<>();
    new Attribution(
            KnownExporters.ALL.stream()
                .filter(one -> one.name().equals(exporter))
                .findFirst()
                .orElseThrow(),
            Set.of(quantity),
            new NodeNames("instance", Map.of(), Optional.empty()),
            Duration.ofSeconds(30))
        .attribute(List.of(answer), jobs, Window.around(jobs), tracks::add);
    return tracks;
  }

  private static List<Double> values(Track track) {
    return IntStream.range(0, track.samples().size()).mapToObj(track.samples()::value).toList();
  }

  @Test
  void eachAttemptGetsTheSumsOfItsOwnTimeUnderEitherId() {
    assertThat(
            tracks(
                "cgroup",
                Quantity.MEMORY_USED,
                List.of(job(7, START, START + 40), job(7, START + 50, START + 100)),
                series("cgroup_memory_rss_bytes", Map.of("jobid", "s7"), 0, 1, 2, 3, 4),
                series("cgroup_memory_shmem_bytes", Map.of("jobid", "s7"), 0, 10, 20),
                series("cgroup_memory_rss_bytes", Map.of("jobid", "8"), 0, 9, 9, 9, 9)))
        .map(AttributionTest::values)
        .containsExactly(List.of(11.0, 22.0), List.of(3.0, 4.0));
  }

  @Test
  void aMeanCountsNeitherAReplicaNorAMarker() {
    assertThat(
            tracks(
                "nvidia",
                Quantity.GPU_LOAD,
                List.of(job(7, START, START + 100)),
                series(
                    "nvidia_gpu_duty_cycle",
                    Map.of("jobid", "7", "minor_number", "0", "replica", "a"),
                    0,
                    10,
                    4e9,
                    30,
                    40),
                series(
                    "nvidia_gpu_duty_cycle",
                    Map.of("jobid", "7", "minor_number", "0", "replica", "b"),
                    2,
                    11,
                    21)))
        .map(AttributionTest::values)
        .containsExactly(List.of(10.0, 21.0, 30.0, 40.0));
  }

  @Test
  void anOwnerMetricGivesEachSampleToTheJobThatHeldTheGpu() {
    assertThat(
            tracks(
                "nvidia-legacy",
                Quantity.GPU_LOAD,
                List.of(job(7, START, START + 100)),
                series("nvidia_gpu_jobId", Map.of("minor_number", "0"), 0, 6, 7, 7, 8),
                series("nvidia_gpu_duty_cycle", Map.of("minor_number", "0"), 0, 1, 2, 3, 4)))
        .map(AttributionTest::values)
        .containsExactly(List.of(2.0, 3.0));
  }

  /**
   * The counter is scraped 20 s before the start, and from 10 s after it. Memory counts the
   * scrapes.
   */
  @ParameterizedTest
  @CsvSource({
    "a fresh cgroup,                    -1 40 160 280,       1, false",
    "the old one once more,             -1 9000 160 280,     2, false",
    "the old one twice more,            -1 9000 9000 280,    3, false",
    "the old one of an idle attempt,    5 5 160 280,         2, false",
    "the old one until just before,     9000 40 160 280,     1, false",
    "the old one used again,            9000 9040 9160 9280, 2, true",
    "a job that exceeds its allocation, -1 400 1600 2800,    1, false",
    "a counter that starts again,       -1 40 160 60,        1, false"
  })
  void anEarlierAttemptsCgroupIsLeftOut(
      String what, String counter, double firstScrape, boolean inherited) {
    Map<String, String> own = Map.of("jobid", "7");
    Track memory =
        tracks(
                "cgroup",
                Quantity.MEMORY_USED,
                List.of(job(7, START, START + 100)),
                series(
                    "cgroup_cpu_total_seconds",
                    own,
                    -20,
                    Stream.of(counter.split(" ", -1)).mapToDouble(Double::parseDouble).toArray()),
                series("cgroup_memory_rss_bytes", own, -20, 0, 1, 2, 3))
            .getFirst();

    assertThat(values(memory)).as(what).startsWith(firstScrape);
    assertThat(memory.inherited()).as(what).isEqualTo(inherited);
  }
}
