package jobstats.core.prometheus;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import jobstats.core.config.Config;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Failure;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.process.Deadline;
import jobstats.core.series.Quantity;
import jobstats.core.series.Samples;
import jobstats.core.series.Series;
import jobstats.core.series.Track;
import org.junit.jupiter.api.Test;

class FetchTest {
  private final List<String> asked = new CopyOnWriteArrayList<>();

  /**
   * Answers each selector with one sample at the window's end, unless {@code fault} has one for it.
   */
  private Metrics server(int budget, Function<String, Optional<QueryFailure.Remedy>> fault) {
    PrometheusConfig config =
        Config.of(
                Optional.empty(),
                YamlFile.parse(
                    "prometheus: {max_concurrent: 1, sample_budget: " + budget + "}", "c"))
            .prometheus();
    return new Metrics() {
      @Override
      public PrometheusConfig config() {
        return config;
      }

      @Override
      public List<Series> query(String expression, long time) {
        asked.add(expression);
        fault
            .apply(expression)
            .ifPresent(
                remedy -> {
                  throw new QueryFailure(remedy, "refused");
                });
        Samples.Builder samples = new Samples.Builder(1);
        samples.add((time - 1) * 1000, 5);
        Samples one = samples.take();
        return Stream.of("cgroup_memory_rss_bytes", "cgroup_cpus")
            .flatMap(
                name ->
                    Stream.of("1", "2", "3")
                        .map(id -> new Series(name, Map.of("jobid", id, "instance", "n1"), one)))
            .filter(series -> expression.contains(series.name()))
            .toList();
      }
    };
  }

  private static Job job(long id, long seconds) {
    return new Job(
        "lab",
        id,
        "" + id,
        Optional.empty(),
        1000,
        1000 + seconds,
        0,
        false,
        false,
        Allocation.parse("cpu=1", 1),
        "n1");
  }

  private static Map<Job, Failure> run(Metrics server, List<Track> tracks, Job... jobs) {
    Fetch fetch = new Fetch(server);
    Stream.of(jobs).forEach(job -> fetch.tracks(job, Set.of(Quantity.MEMORY_USED), tracks::add));
    return fetch.run();
  }

  @Test
  void oneQueryFeedsEachReaderWhatItWants() {
    List<Track> memory = new ArrayList<>();
    List<Track> cores = new ArrayList<>();
    new Fetch(server(1000, _ -> Optional.empty()))
        .tracks(job(1, 300), Set.of(Quantity.MEMORY_USED, Quantity.GPU_LOAD), memory::add)
        .tracks(job(1, 300), Set.of(Quantity.CPUS), cores::add)
        .runWhole();

    assertThat(asked).hasSize(1);
    assertThat(memory).map(Track::quantity).containsExactly(Quantity.MEMORY_USED);
    assertThat(cores).map(Track::quantity).containsExactly(Quantity.CPUS);
  }

  @Test
  void aLongJobComesInSlicesInOrderOfTime() {
    List<Track> tracks = new ArrayList<>();

    assertThat(run(server(100, _ -> Optional.empty()), tracks, job(1, 9000))).isEmpty();
    assertThat(tracks).map(track -> track.samples().time(0)).hasSize(10).isSorted();
  }

  @Test
  void whatIsRefusedIsHalvedUntilTheJobAtFaultStandsAlone() {
    List<Track> tracks = new ArrayList<>();
    Metrics server =
        server(
            1000,
            query ->
                Optional.of(QueryFailure.Remedy.SMALLER_QUERY)
                    .filter(_ -> query.matches(".*jobid=~?\"[^\"]*2.*")));

    assertThat(run(server, tracks, job(1, 300), job(2, 300), job(3, 300)))
        .containsOnlyKeys(job(2, 300));
    assertThat(tracks).map(track -> track.job().rawId()).containsExactly(1L, 3L);
  }

  @Test
  void aServerThatFailsIsAskedNoMore() {
    Metrics server =
        new ImpatientMetrics(
            server(100, _ -> Optional.of(QueryFailure.Remedy.NONE)), Deadline.NONE);

    assertThat(run(server, new ArrayList<>(), job(1, 9000), job(2, 9000))).hasSize(2);
    assertThat(run(server, new ArrayList<>(), job(3, 300))).hasSize(1);
    assertThat(asked).hasSize(1);
  }
}
