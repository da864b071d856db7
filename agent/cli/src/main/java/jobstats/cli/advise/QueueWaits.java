package jobstats.cli.advise;

import java.time.Duration;
import java.util.Optional;
import jobstats.cli.command.Site;
import jobstats.cli.web.WebClient;
import jobstats.core.fault.Failure;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.process.Deadline;
import jobstats.insight.advice.Advice;
import jobstats.insight.advice.ResourceRequest;
import jobstats.insight.advice.SimilarJobs;
import jobstats.insight.advice.WaitRange;

/**
 * How long jobs of the present and of the advised size waited, as far as the server's index says.
 */
record QueueWaits(Optional<WaitRange> now, Optional<WaitRange> advised) {
  private static final QueueWaits UNKNOWN = new QueueWaits(Optional.empty(), Optional.empty());

  /** Advice is whole without them. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  static QueueWaits of(Optional<Advice> advice, Optional<String> cluster, Site site) {
    if (advice.isEmpty()
        || advice.get().changes().isEmpty()
        || !WebClient.isConfigured(site.config())) {
      return UNKNOWN;
    }
    WebClient server = new WebClient(site.config());
    try {
      return Deadline.after(PATIENCE)
          .await(
              () ->
                  new QueueWaits(
                      ask(server, cluster, advice.get().job().current()),
                      ask(server, cluster, advice.get().advised())));
    } catch (Failure e) {
      site.log().debug("the waits are not known: " + Failure.reason(e));
      return UNKNOWN;
    }
  }

  /** Empty unless one of the two is known. */
  Optional<String> words() {
    return Optional.of(
            "In the last %s days, 8 in 10 jobs of about the same size waited:\n  as it is now  %s\n  as advised    %s"
                .formatted(WaitRange.DAYS, words(now), words(advised)))
        .filter(_ -> !equals(UNKNOWN));
  }

  Fields json() {
    Fields fields = Json.object();
    now.ifPresent(range -> fields.put("now", range.json()));
    advised.ifPresent(range -> fields.put("advised", range.json()));
    return fields;
  }

  private static String words(Optional<WaitRange> range) {
    return range.map(WaitRange::words).orElse("unknown, as too few such jobs started");
  }

  private static Optional<WaitRange> ask(
      WebClient server, Optional<String> cluster, ResourceRequest size) {
    SimilarJobs like =
        new SimilarJobs(
            size.partition(),
            size.cpus(),
            size.gpus(),
            size.gpuType(),
            (long) (size.bytes() * size.nodes()),
            size.seconds());
    return WaitRange.of(server.get(WebClient.target("/waits", like.arguments(cluster))));
  }
}
