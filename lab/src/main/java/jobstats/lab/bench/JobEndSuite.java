package jobstats.lab.bench;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.core.fault.Failure;
import jobstats.core.js1.Js1;
import jobstats.lab.cluster.JobExporter;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.MonitoredLab;
import jobstats.lab.metrics.MetricsServer;

/** From the last instruction of a real, scraped job to its summary in the database. */
final class JobEndSuite implements Suite {
  private static final int JOBS = 15;
  private static final Duration TARGET = Duration.ofSeconds(1);

  private final Map<Long, Instant> recorded = new HashMap<>();
  private final Map<Long, Instant> stored = new HashMap<>();

  private record Seen(long id, String comment) {}

  @Override
  public List<Figure> run(Rig rig) {
    Lab lab = rig.lab();
    try (JobExporter exporter = new JobExporter(lab);
        MetricsServer prometheus =
            MetricsServer.scraping(exporter.target(), MonitoredLab.SAMPLING_PERIOD.dividedBy(2))) {
      lab.install("job-end").configure(prometheus.url(), MonitoredLab.SAMPLING_PERIOD).asEpilog();
      for (int i = 0; i < JOBS; i++) {
        // The first outlasts the 5 s that Prometheus takes to find its target. They end further
        // apart than a worker lingers, so that each has to start its own.
        lab.submit(
            "sleep %d.%d; echo $EPOCHREALTIME >%s/end-$SLURM_JOB_ID"
                .formatted(10 + 5 * i, i * 7 % 10, lab.directory()),
            "--mem=100M");
      }
      Rig.progress("waiting for " + JOBS + " real jobs");
      Rig.await("every summary", () -> look(rig) == JOBS);
    }
    Race race = Race.ofMedians(sinceEnd(lab, recorded), sinceEnd(lab, stored));
    return List.of(
        Figure.of("job end to stored summary", race, "Slurm records the end")
            .target("under " + TARGET.toSeconds() + " s", race.subject().compareTo(TARGET) < 0));
  }

  /** Notes what is new in the job table, and returns how many jobs have a summary. */
  private int look(Rig rig) {
    List<Seen> ended =
        rig.database()
            .query(
                "SELECT id_job, COALESCE(admin_comment, '') FROM "
                    + rig.lab().jobTable()
                    + " WHERE time_end > 0",
                List.of(),
                row -> new Seen(row.getLong(1), row.getString(2)));
    Instant now = Instant.now();
    for (Seen row : ended) {
      recorded.putIfAbsent(row.id(), now);
      Optional<Js1> summary = Js1.in(row.comment());
      if (summary.filter(Js1::isMarker).isPresent()) {
        throw new Failure("job " + row.id() + " got " + row.comment() + " in place of a summary");
      }
      summary.ifPresent(_ -> stored.putIfAbsent(row.id(), now));
    }
    return stored.size();
  }

  private static List<Duration> sinceEnd(Lab lab, Map<Long, Instant> times) {
    return times.entrySet().stream()
        .map(entry -> Duration.between(end(lab, entry.getKey()), entry.getValue()))
        .toList();
  }

  private static Instant end(Lab lab, long id) {
    String seconds = lab.run("cat", lab.directory() + "/end-" + id).checked().strip();
    return Instant.ofEpochMilli(Math.round(Double.parseDouble(seconds) * 1000));
  }
}
