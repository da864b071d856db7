package jobstats.lab.bench;

import java.util.List;
import java.util.Locale;
import jobstats.core.config.Decimal;
import jobstats.lab.synthetic.GpuForm;

/** The backfill of a few hours' jobs, where the JVM's start still counts. */
final class BackfillSuite implements Suite {
  @Override
  public List<Figure> run(Rig rig) {
    return List.of(figure(rig, 3000, 5, 3));
  }

  static Figure figure(Rig rig, int jobs, int rounds, double most) {
    try (Backlog backlog =
        new Backlog(rig, jobs, (workload, server) -> workload.load(server, GpuForm.LABEL))) {
      Race race = backlog.againstFloor(rounds);
      String what =
          String.format(
              Locale.ROOT,
              "backfill, %,d jobs (%,d a second)",
              jobs,
              jobs * 1000L / race.subject().toMillis());
      return Figure.of(what, race, "raw samples")
          .target("at most " + Decimal.plain(most) + "x", race.ratio() <= most);
    }
  }
}
