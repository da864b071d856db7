package jobstats.lab.bench;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLConnection;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import jobstats.core.fault.Failure;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.Fault;
import jobstats.lab.metrics.FaultyServer;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.synthetic.JobMix;

/** Jobs without summaries, a Prometheus of their own, and a site that backfills them. */
final class Backlog implements AutoCloseable {
  private static final Pattern FORM = Pattern.compile("query=(.*)&time=(\\d+)");

  private final Rig rig;
  private final MetricsServer prometheus = MetricsServer.start();
  private final JobMix workload;
  private final Site site;

  Backlog(Rig rig, int jobs, BiConsumer<JobMix, MetricsServer> loader) {
    this.rig = rig;
    Rig.progress("loading " + jobs + " jobs");
    workload =
        JobMix.mixed(
            rig.lab().cluster(), 100_000, jobs, Instant.now().minus(Duration.ofHours(2)), 1);
    loader.accept(workload, prometheus);
    rig.lab().sql(String.join(";\n", workload.inserts()));
    site = rig.install("backfill").set("prometheus.url", prometheus.url());
  }

  int size() {
    return workload.jobs().size();
  }

  /** Of one more pass. */
  double peakMegabytes() {
    empty();
    return Cost.of(
            List.of(site.bin("jobstats-ingest").toString(), "-c", rig.lab().cluster(), "-n", "0"),
            rig.lab().environment())
        .megabytes();
  }

  Site site() {
    return site;
  }

  /**
   * Races a whole pass, with its start, against Prometheus handing over the same samples, one query
   * after another, to a reader that drops them.
   */
  Race againstFloor(int rounds) {
    List<String> queries = queriesOfAPass();
    List<Duration> floors = new ArrayList<>();
    List<Duration> passes = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      floors.add(handOver(queries));
      passes.add(pass());
    }
    rig.checkSummaries(workload);
    return Race.ofMedians(floors, passes);
  }

  /** Empties every comment, and times the pass that fills them. */
  Duration pass() {
    empty();
    long began = System.nanoTime();
    Run run = site.run("jobstats-ingest", "", "-c", rig.lab().cluster(), "-n", "0");
    Duration time = Duration.ofNanos(System.nanoTime() - began);
    if (!run.checked().contains(": " + workload.jobs().size() + " stored")
        || !run.err().isEmpty()) {
      throw new Failure("the pass did not do all its work: " + run.out() + run.err());
    }
    return time;
  }

  @Override
  public void close() {
    prometheus.close();
  }

  private void empty() {
    rig.lab().sql("UPDATE " + rig.lab().jobTable() + " SET admin_comment = NULL");
  }

  private List<String> queriesOfAPass() {
    List<String> forms = new CopyOnWriteArrayList<>();
    try (FaultyServer proxy = FaultyServer.proxying(prometheus.url())) {
      proxy.failWhen(form -> !forms.add(form), Fault.SERVER_ERROR);
      site.set("prometheus.url", proxy.url());
      pass();
      site.set("prometheus.url", prometheus.url());
    }
    return forms.stream()
        .flatMap(form -> FORM.matcher(form).results())
        .map(
            parts ->
                "query="
                    + URLEncoder.encode(parts.group(1), StandardCharsets.UTF_8)
                    + "&time="
                    + parts.group(2))
        .toList();
  }

  private Duration handOver(List<String> queries) {
    if (queries.isEmpty()) {
      throw new Failure("no query of the pass was recognised");
    }
    long began = System.nanoTime();
    for (String query : queries) {
      try {
        URLConnection connection =
            prometheus.url().resolve("/api/v1/query").toURL().openConnection();
        connection.setDoOutput(true);
        connection.setReadTimeout(60_000);
        connection.getOutputStream().write(query.getBytes(StandardCharsets.UTF_8));
        try (InputStream answer = connection.getInputStream()) {
          answer.transferTo(OutputStream.nullOutputStream());
        }
      } catch (IOException e) {
        throw Failure.of("Prometheus did not hand over the samples", e);
      }
    }
    return Duration.ofNanos(System.nanoTime() - began);
  }
}
