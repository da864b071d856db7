package jobstats.lab.bench;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.text.Figures;
import jobstats.lab.cluster.Site;
import jobstats.lab.synthetic.GpuForm;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;

/**
 * {@code top -a} and a pass of the guard, over 5,000 running jobs. A fifth of the GPUs are idle.
 */
final class TopSuite implements Suite {
  private static final int JOBS = 5000;
  private static final int GPUS = 2000;
  private static final int LONGEST_SECONDS = 4 * 3600;

  /** The samples go on for so long, to be fresh while they are loaded and read. */
  private static final int AHEAD_SECONDS = 180;

  @Override
  public List<Figure> run(Rig rig) {
    Rig.progress("loading " + JOBS + " running jobs");
    long now = Instant.now().getEpochSecond();
    SplittableRandom random = new SplittableRandom(17);
    List<SyntheticJob> jobs = new ArrayList<>();
    for (int i = 0; i < JOBS; i++) {
      long start = now - random.nextInt(600, i < GPUS ? LONGEST_SECONDS : 900);
      jobs.add(
          new SyntheticJob(
              rig.lab().cluster(),
              1_000_000 + i,
              start,
              now + AHEAD_SECONDS,
              List.of(Host.named("r" + i)),
              4,
              i < GPUS ? 1 : 0,
              i));
    }
    JobMix workload = new JobMix(jobs);
    rig.lab()
        .sql(
            String.join(";", workload.inserts())
                + "; UPDATE "
                + rig.lab().jobTable()
                + " SET time_end = 0, state = 1");
    workload.load(rig.prometheus(), GpuForm.LABEL);
    Site site = rig.install("top");
    site.set("mail.sendmail", "/bin/true")
        .set("guard.state_dir", site.tree().resolve("guard"))
        .set("guard.policies", "[{name: idle, warn_after: 1h, cancel_after: 2h}]");

    List<Json> top = JsonReader.read(site.jobstats("top", "-a", "-j").checked(), "top").elements();
    if (top.size() != JOBS
        || top.stream()
            .anyMatch(
                job ->
                    job.at("idle_gpus").number().isEmpty()
                        || job.at("cpu_now").number().isEmpty())) {
      throw new Failure("top lacks the figures of some jobs");
    }
    long began = System.nanoTime();
    int warned = JsonReader.read(site.jobstats("guard", "-j").checked(), "guard").elements().size();
    double first = (System.nanoTime() - began) / 1e9;
    if (warned < GPUS / 10) {
      throw new Failure("the guard warned only " + warned + " jobs");
    }
    List<Figure> figures = new ArrayList<>(measure(rig, site, "top", "-a"));
    figures.addAll(measure(rig, site, "guard"));
    figures.add(
        Figure.of(
            "guard, a first pass that sends " + warned + " mails", Figures.fixed(first, 2) + " s"));
    return figures;
  }

  private static List<Figure> measure(Rig rig, Site site, String... words) {
    List<String> command =
        Stream.concat(Stream.of(site.bin("jobstats").toString()), Stream.of(words)).toList();
    long before = rig.prometheus().queries();
    Cost cost = Cost.of(command, rig.lab().environment());
    long queries = rig.prometheus().queries() - before;
    Race race =
        Race.run(
            List.of("sacct", "-a", "-X", "-n", "-P", "-s", "running"),
            command,
            rig.lab().environment(),
            () -> {},
            5);
    String what = String.join(" ", words);
    return List.of(
        Figure.of(
                what + ", 5,000 jobs on 2,000 GPUs (" + Math.round(cost.megabytes()) + " MB)",
                race,
                "sacct")
            .target("under 2 s", race.subject().toMillis() < 2000),
        Figure.of(what + ", queries", Long.toString(queries)).target("at most 10", queries <= 10));
  }
}
