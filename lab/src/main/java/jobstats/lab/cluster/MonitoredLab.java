package jobstats.lab.cluster;

import java.time.Duration;
import jobstats.lab.metrics.MetricsServer;
import org.awaitility.Awaitility;

/** A cluster whose jobs a real Prometheus scrapes. It runs until the JVM ends. */
public record MonitoredLab(Lab lab, JobExporter exporter, MetricsServer prometheus) {
  /** Short, so that a job of a few seconds has a summary. */
  public static final Duration SAMPLING_PERIOD = Duration.ofSeconds(2);

  public static MonitoredLab start() {
    return on(Lab.start());
  }

  public static MonitoredLab on(Lab lab) {
    JobExporter exporter = new JobExporter(lab);
    // Twice a period, as a busy machine delays a scrape now and then.
    MetricsServer prometheus =
        MetricsServer.scraping(exporter.target(), SAMPLING_PERIOD.dividedBy(2));

    // Prometheus takes some seconds to find its targets.
    Awaitility.await("the first scrape").atMost(Duration.ofMinutes(1)).until(exporter::wasScraped);
    return new MonitoredLab(lab, exporter, prometheus);
  }

  /** A copy of the product that reads this Prometheus and stores through SQL. */
  public Site install(String name) {
    return lab.install(name).configure(prometheus.url(), SAMPLING_PERIOD);
  }
}
