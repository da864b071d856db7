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

/** What {@code jobstats ID -j} and the report add to the one call of sacct that each needs. */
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

    Race json =
        Race.run(
            List.of("sacct", "-j", id, "-X", "-n", "-P", "-o", "AdminComment"),
            List.of(site.bin("jobstats").toString(), id, "-j"),
            rig.lab().environment(),
            () -> {});
    return List.of(
        figure("jobstats ID -j, stored", json),
        figure("the report, with nothing to advise", report(rig, site, job)));
  }

  /** The job is made to have failed, as no rule then cuts its memory or time. */
  private static Race report(Rig rig, Site site, SyntheticJob job) {
    rig.lab().sql("UPDATE %s SET state = 5, exit_code = 256".formatted(rig.lab().jobTable()));
    String id = Long.toString(job.id());
    SlurmCalls calls = SlurmCalls.of(site, id);
    if (calls.formats().size() != 1 || !calls.run().out().contains("CPU utilization  [|")) {
      throw new Failure("job " + id + " has no plain report: " + calls.run().err());
    }
    return Race.run(
        calls.plainCall("-j", id),
        List.of(site.bin("jobstats").toString(), id),
        rig.lab().environment(),
        () -> {});
  }

  private static Figure figure(String what, Race race) {
    return Figure.of(what, race, "sacct")
        .target(
            "at most " + MOST_EXTRA.toMillis() + " ms more",
            race.subject().minus(race.baseline()).compareTo(MOST_EXTRA) <= 0);
  }
}
