package jobstats.lab.bench;

import java.time.Duration;
import java.util.List;
import jobstats.core.fault.Failure;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.json.JsonWriter;
import jobstats.lab.cluster.Site;
import jobstats.lab.synthetic.SyntheticJob;

/** What {@code jobstats ID -j} adds to the one call of sacct that it needs. */
final class ShowSuite implements Suite {
  private static final Duration MOST_EXTRA = Duration.ofMillis(15);

  @Override
  public List<Figure> run(Rig rig) {
    Site site = rig.install("show");
    SyntheticJob job = rig.addStoredJob(site);
    Rig.await("the worker's exit", () -> site.workers().isEmpty());
    String id = Long.toString(job.id());
    Json shown = JsonReader.read(site.jobstats(id, "-j").checked(), "the output of jobstats -j");
    if (!JsonWriter.sorted(shown)
        .equals(JsonWriter.sorted(SummaryJson.classicKeys(SummaryJson.write(job.truth()))))) {
      throw new Failure("jobstats -j does not print the true summary of job " + id);
    }

    Race race =
        Race.run(
            List.of("sacct", "-j", id, "-X", "-n", "-P", "-o", "AdminComment"),
            List.of(site.bin("jobstats").toString(), id, "-j"),
            rig.lab().environment(),
            () -> {});
    return List.of(
        Figure.of("jobstats ID -j, stored", race, "sacct")
            .target(
                "at most " + MOST_EXTRA.toMillis() + " ms more",
                race.subject().minus(race.baseline()).compareTo(MOST_EXTRA) <= 0));
  }
}
