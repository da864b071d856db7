package jobstats.lab.bench;

import java.util.List;

/** The backfill of many jobs, in the 256 MB heap that its launcher gives it. */
final class BackfillLargeSuite implements Suite {
  @Override
  public List<Figure> run(Rig rig) {
    try (Backlog backlog = BackfillSuite.backlog(rig, 30_000)) {
      return List.of(BackfillSuite.speed(backlog, 3, 1.3));
    }
  }
}
