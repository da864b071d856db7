package jobstats.lab.bench;

import java.util.List;
import java.util.Locale;
import jobstats.core.config.Decimal;
import jobstats.core.text.Figures;
import jobstats.lab.synthetic.GpuForm;

/** The backfill of a few hours' jobs, where its start still counts. */
final class BackfillSuite implements Suite {
  private static final int MOST_MEGABYTES = 60;

  @Override
  public List<Figure> run(Rig rig) {
    try (Backlog backlog = backlog(rig, 3000)) {
      Figure speed = speed(backlog, 7, 1.5);
      double megabytes = backlog.peakMegabytes();
      return List.of(
          speed,
          Figure.of("  its peak RSS", Figures.fixed(megabytes, 0) + " MB")
              .target("under " + MOST_MEGABYTES + " MB", megabytes < MOST_MEGABYTES));
    }
  }

  static Backlog backlog(Rig rig, int jobs) {
    return new Backlog(rig, jobs, (workload, server) -> workload.load(server, GpuForm.LABEL));
  }

  static Figure speed(Backlog backlog, int rounds, double most) {
    Race race = backlog.againstFloor(rounds);
    String what =
        String.format(
            Locale.ROOT,
            "backfill, %,d jobs (%,d a second)",
            backlog.size(),
            backlog.size() * 1000L / race.subject().toMillis());
    return Figure.of(what, race, "raw samples")
        .target("at most " + Decimal.plain(most) + "x", race.ratio() <= most);
  }
}
