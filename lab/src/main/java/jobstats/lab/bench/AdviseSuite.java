package jobstats.lab.bench;

import java.nio.file.Path;
import java.util.List;
import jobstats.core.fault.Failure;
import jobstats.lab.cluster.Site;

/**
 * What {@code jobstats advise} adds to a call of sacct for the same fields of a script's 10,000
 * runs.
 */
final class AdviseSuite implements Suite {
  private static final int RUNS = 10_000;
  private static final double MOST_RATIO = 1.5;

  @Override
  public List<Figure> run(Rig rig) {
    ListSuite.addStoredJobs(rig.lab(), RUNS);
    String uid = rig.lab().run("id", "-u").checked().strip();
    rig.lab().sql("UPDATE %s SET id_user = %s".formatted(rig.lab().jobTable(), uid));
    Site site = rig.install("advise");
    Path script = rig.lab().directory().resolve("synthetic");
    rig.lab()
        .run(
            List.of("tee", script.toString()),
            rig.lab().environment(),
            "#!/bin/sh\n#SBATCH -N 8 -c 64 --mem=200G -t 1-0\n")
        .checked();
    List<String> advise = List.of(site.bin("jobstats").toString(), "advise", script.toString());
    SlurmCalls calls = SlurmCalls.of(site, "advise", script.toString());
    String text = calls.run().out();
    if (!text.contains(RUNS + " earlier runs")) {
      throw new Failure("advise does not know all " + RUNS + " runs: " + text);
    }
    Race race =
        Race.run(
            calls.plainCall("-u", uid, "--name=synthetic", "-S", "now-365days"),
            advise,
            rig.lab().environment(),
            () -> {},
            10);
    return List.of(
        Figure.of("advise, " + RUNS + " earlier runs", race, "sacct")
            .target("at most " + MOST_RATIO + "x", race.ratio() <= MOST_RATIO));
  }
}
