package jobstats.lab.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import jobstats.core.fault.Failure;
import jobstats.core.js1.Js1;
import jobstats.core.text.Figures;
import jobstats.lab.synthetic.GpuForm;

/** What storing each job's energy adds to the backfill. */
final class BackfillEnergySuite implements Suite {
  private static final int JOBS = 3000;
  private static final int ROUNDS = 3;

  @Override
  public List<Figure> run(Rig rig) {
    try (Backlog backlog =
        new Backlog(
            rig, JOBS, (workload, server) -> workload.loadWithPower(server, GpuForm.LABEL))) {
      List<Duration> off = new ArrayList<>();
      List<Duration> on = new ArrayList<>();
      for (int round = 0; round < ROUNDS; round++) {
        backlog.site().unset("energy");
        off.add(backlog.pass());
        backlog.site().set("energy.pue", 1.2);
        on.add(backlog.pass());
        requireEnergy(rig);
      }
      Race race = Race.ofMedians(off, on);
      double worst =
          IntStream.range(0, ROUNDS)
              .mapToDouble(i -> new Race(off.get(i), on.get(i)).ratio())
              .max()
              .orElseThrow();
      return List.of(
          Figure.of("backfill with energy, 3,000 jobs", race, "without"),
          Figure.of("  the worst of " + ROUNDS + " rounds", Figures.fixed(worst, 2) + "x")
              .target("under 1.8x", worst < 1.8));
    }
  }

  private static void requireEnergy(Rig rig) {
    long with =
        rig
            .database()
            .query(
                "SELECT admin_comment FROM " + rig.lab().jobTable(),
                List.of(),
                row -> row.getString(1))
            .stream()
            .filter(
                comment -> Js1.in(comment).orElseThrow().document().members().containsKey("energy"))
            .count();
    if (with != JOBS) {
      throw new Failure("only " + with + " of " + JOBS + " summaries have their energy");
    }
  }
}
