package jobstats.lab.soak;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jobstats.core.fault.Failure;
import jobstats.core.js1.Js1;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.MonitoredLab;
import jobstats.lab.cluster.Sample;

/**
 * Holds each comment against the raw samples in Prometheus. What the exporter served would not do:
 * a server that is killed loses the scrape that it was reading.
 */
final class Audit {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final Pattern GPUS = Pattern.compile("\\b1001=(\\d+)");

  private final Lab lab;
  private final URI prometheus;
  private final HttpClient http = HttpClient.newHttpClient();

  Audit(MonitoredLab cluster) {
    lab = cluster.lab();
    prometheus = cluster.prometheus().url();
  }

  /** Waits for the comments of {@code submitted} jobs, and says what is wrong. */
  List<String> of(int submitted) throws InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    List<AuditedJob> attempts = attempts();
    while ((attempts.size() < submitted
            || attempts.stream().anyMatch(attempt -> attempt.comment().isEmpty()))
        && Instant.now().isBefore(deadline)) {
      Thread.sleep(Duration.ofSeconds(1));
      attempts = attempts();
    }
    List<String> faults = new ArrayList<>();
    if (attempts.size() < submitted) {
      faults.add(
          "Slurm recorded the end of only %d of %d jobs. slurmdbd can lose a record if its database dies before the commit. Rows without a start or an end: %s"
              .formatted(
                  attempts.size(),
                  submitted,
                  lab.sql(
                      "SELECT id_job, state, time_start, time_end, admin_comment FROM "
                          + lab.jobTable()
                          + " WHERE time_start = 0 OR time_end = 0")));
    }
    for (AuditedJob attempt : attempts) {
      attempt
          .fault(samples(attempt))
          .ifPresent(
              fault ->
                  faults.add(
                      "job "
                          + attempt.id()
                          + " ("
                          + attempt.start()
                          + " to "
                          + attempt.end()
                          + ") "
                          + fault));
    }
    System.out.println(
        attempts.size()
            + " jobs: "
            + attempts.stream()
                .collect(
                    Collectors.groupingBy(Audit::outcome, TreeMap::new, Collectors.counting())));
    return faults;
  }

  private static String outcome(AuditedJob attempt) {
    return Js1.in(attempt.comment())
        .map(
            js1 ->
                js1.isMarker()
                    ? js1.toString()
                    : attempt.isMarkedIncomplete() ? "incomplete" : "complete")
        .orElse("empty");
  }

  private List<AuditedJob> attempts() {
    return lab
        .sql(
            "SELECT id_job, time_start, time_end, nodes_alloc, tres_alloc, COALESCE(admin_comment,"
                + " '') FROM "
                + lab.jobTable()
                + " WHERE time_start > 0 AND time_end > 0 ORDER BY id_job")
        .stream()
        .map(
            row ->
                new AuditedJob(
                    Long.parseLong(row.get(0)),
                    Long.parseLong(row.get(1)),
                    Long.parseLong(row.get(2)),
                    Integer.parseInt(row.get(3)),
                    GPUS.matcher(row.get(4))
                        .results()
                        .mapToInt(count -> Integer.parseInt(count.group(1)))
                        .sum(),
                    row.get(5)))
        .toList();
  }

  private List<Sample> samples(AuditedJob attempt) throws InterruptedException {
    List<Sample> samples = new ArrayList<>();
    for (Json series :
        query(
            "{jobid=\"%d\"}[%ds]".formatted(attempt.id(), attempt.end() - attempt.start() + 1),
            attempt.end())) {
      Json labels = series.at("metric");
      for (Json point : series.at("values").elements()) {
        samples.add(
            new Sample(
                labels.at("__name__").text().orElseThrow(),
                attempt.id(),
                labels.at("instance").text().orElseThrow().replaceFirst(":.*", ""),
                labels.at("minor_number").text(),
                Math.round(point.elements().getFirst().number().orElseThrow() * 1000),
                Double.parseDouble(point.elements().getLast().text().orElseThrow())));
      }
    }
    return samples.stream().filter(sample -> sample.time() >= attempt.start() * 1000).toList();
  }

  private List<Json> query(String promql, long time) throws InterruptedException {
    URI url =
        prometheus.resolve(
            "/api/v1/query?time="
                + time
                + "&query="
                + URLEncoder.encode(promql, StandardCharsets.UTF_8));
    try {
      HttpResponse<String> answer =
          http.send(
              HttpRequest.newBuilder(url).timeout(PATIENCE).build(),
              HttpResponse.BodyHandlers.ofString());
      if (answer.statusCode() != 200) {
        throw new Failure(promql + " failed: " + answer.body());
      }
      return JsonReader.read(answer.body(), "Prometheus's answer")
          .at("data")
          .at("result")
          .elements();
    } catch (IOException e) {
      throw Failure.of("cannot ask Prometheus for " + promql, e);
    }
  }
}
