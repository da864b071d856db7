package jobstats.cli.energy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.locks.LockSupport;
import jobstats.cli.command.Site;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobList;
import jobstats.core.accounting.JobRepository;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobId;
import jobstats.core.process.Deadline;
import jobstats.core.text.Figures;
import jobstats.energy.gpu.Inventories;
import jobstats.energy.gpu.Inventory;
import jobstats.energy.job.Energy;
import jobstats.epilog.Hook;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Effort;
import jobstats.insight.assessment.Evidence;

/**
 * Slurm's TaskEpilog. After a batch script it writes a few lines to the job's output, and exits 0.
 */
public final class Banner {
  /** Under 2 s, as the program's start and exit count too. */
  private static final Duration DEADLINE = Duration.ofMillis(1800);

  /** What has not come by then is left out, so that the rest is printed in time. */
  private static final Duration PATIENCE = Duration.ofMillis(1500);

  private static final Duration PAUSE = Duration.ofMillis(300);

  private Banner() {}

  public static void run(List<String> arguments) {
    Map<String, String> environment = System.getenv();
    if (arguments.contains("--help") || arguments.contains("-h")) {
      System.out.println("Slurm runs this as TaskEpilog. See `jobstats banner --help`.");
    } else if (isWanted(environment)) {
      Deadline until = Deadline.after(PATIENCE);
      Hook hook = new Hook("jobstats-banner", DEADLINE);
      // Standard output leads nowhere in a TaskEpilog.
      PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
      Optional<Path> config = Hook.configOption(arguments);
      Site site = new Site(config, System.in, err, Log.SILENT, InstantSource.system());
      hook.guard(() -> print(site, environment, until));
    }
    Runtime.getRuntime().halt(0);
  }

  /** Slurm names every step but the batch step, for which some versions give its reserved id. */
  static boolean isWanted(Map<String, String> environment) {
    return Set.of("", "batch", "4294967291", "-5")
            .contains(environment.getOrDefault("SLURM_STEP_ID", ""))
        && Set.of("", "0").contains(environment.getOrDefault("ENERGYSKOPIUM_OFF", "").strip());
  }

  static void print(Site site, Map<String, String> environment, Deadline until) {
    String id = environment.getOrDefault("SLURM_JOB_ID", "");
    if (id.isEmpty()) {
      throw new Failure(
          "SLURM_JOB_ID is not set. Slurm runs the banner as TaskEpilog; for a job that has ended,"
              + " use `jobstats energy ID`.");
    }
    if (BannerConfig.of(site.config()).enabled()) {
      // A fault in its sections is told even to a job that accounting does not have yet.
      site.energy();
      present(site, new JobId(id), until)
          .map(attempt -> text(assess(site, attempt, until)))
          .ifPresent(site.out()::print);
      site.out().flush();
    }
  }

  /**
   * Thousands of tasks can end together, so each asks the controller for no more than its own
   * nodes.
   */
  private static Assessment assess(Site site, Attempt attempt, Deadline until) {
    Inventories own = new Inventories(_ -> Inventory.ofJob(site.slurm(), attempt.job()), DEADLINE);
    return site.assessments()
        .withEnergy(new Energy(site.config(), own, site.log(), site.clock()))
        .until(until)
        .of(attempt, Effort.MEASURE);
  }

  /** Empty if accounting does not have the job in time, as after a job of a second or two. */
  private static Optional<Attempt> present(Site site, JobId id, Deadline until) {
    JobRepository source = site.jobs(Optional.empty());
    Set<Detail> details = Detail.plus(Detail.MEASURABLE, Detail.REQUEST);
    try {
      while (true) {
        List<Attempt> found = new ArrayList<>();
        try (JobList jobs = until.await(() -> source.named(List.of(id), details))) {
          jobs.forEach(
              job ->
                  found.addAll(
                      id.names(job.label(), job.rawId()) ? job.presentAttempt() : List.of()));
        }
        if (!found.isEmpty()) {
          return Optional.of(found.getLast());
        }
        LockSupport.parkNanos(PAUSE.toNanos());
      }
    } catch (Failure _) {
      return Optional.empty();
    }
  }

  private static String text(Assessment job) {
    StringJoiner use = new StringJoiner(", ").setEmptyValue("unknown");
    job.efficiency().cpu().ifPresent(share -> use.add("CPU " + Figures.percent(share.percent())));
    job.efficiency()
        .memory()
        .ifPresent(share -> use.add("memory " + Figures.percent(share.percent())));
    job.efficiency().gpu().ifPresent(share -> use.add("GPU " + Figures.percent(share.percent())));
    return String.join(
        "\n",
        "",
        "==== "
            + EnergyText.title(job.job().label(), job.job().cluster(), job.job().runSeconds())
            + " ====",
        EnergyText.line("Energy", job.bill().energyText()),
        EnergyText.line("Carbon", job.bill().carbonText()),
        EnergyText.line(
            "Efficiency",
            use + (job.evidence() == Evidence.INCOMPLETE ? " (the data is incomplete)" : "")),
        EnergyText.line("More", "jobstats " + job.job().label()),
        "");
  }
}
