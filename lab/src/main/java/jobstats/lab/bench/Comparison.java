package jobstats.lab.bench;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.js1.Js1;
import jobstats.core.json.Json;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;

/** Princeton's Jobstats beside ours, on the same jobs, Prometheus and database. */
final class Comparison implements Suite {
  private static final String PEER = "Princeton's";
  private static final int EPILOG_ROUNDS = 3;
  private static final int COMMAND_ROUNDS = 7;
  private static final int OUR_BACKLOG = 3000;

  /** The peer takes jobs one at a time, so a few give its rate. */
  private static final int PEER_BACKLOG = 20;

  private static final int CHECKED_JOBS = 200;
  private static final int EARLIER_RUNS = 100;
  private static final double MOST_ADVISED_RATIO = 0.7;

  private final Path checkout;

  Comparison(Path checkout) {
    this.checkout = checkout;
  }

  @Override
  public List<Figure> run(Rig rig) {
    Peer peer = new Peer(checkout, rig.lab(), rig.prometheus().url());
    Site site = rig.install("ours");
    JobMix backlog = rig.addJobs(OUR_BACKLOG);
    List<Figure> figures = new ArrayList<>();
    figures.addAll(backfill(rig, peer, site, backlog));
    figures.addAll(commands(rig, peer, site, backlog));
    figures.add(advisedReport(rig, peer, site, backlog));
    figures.addAll(accuracy(rig, peer, site, backlog.jobs().subList(0, CHECKED_JOBS)));
    figures.addAll(epilog(rig, peer, site, backlog));
    return figures;
  }

  private static List<Figure> backfill(Rig rig, Peer peer, Site site, JobMix backlog) {
    Rig.progress("the backfills");
    Lab lab = rig.lab();
    Cost theirs =
        Cost.of(
            List.of(peer.backfill(), "-c", lab.cluster(), "-n", Integer.toString(PEER_BACKLOG)),
            peer.environment(lab.environment()));
    if (rig.stored(backlog) != PEER_BACKLOG) {
      throw new Failure(
          "the peer's backfill stored " + rig.stored(backlog) + " of " + PEER_BACKLOG + " jobs");
    }
    clear(rig, backlog);
    Cost ours =
        Cost.of(
            List.of(site.bin("jobstats-ingest").toString(), "-c", lab.cluster(), "-n", "0"),
            lab.environment());
    rig.checkSummaries(backlog);
    double ourRate = OUR_BACKLOG * 1e9 / (double) ours.time().toNanos();
    double theirRate = PEER_BACKLOG * 1e9 / (double) theirs.time().toNanos();
    return List.of(
        beside(
            "backfill, start-up included",
            "%.1f jobs/s",
            ourRate,
            theirRate,
            times(ourRate / theirRate)),
        memory(ours, theirs));
  }

  private static List<Figure> commands(Rig rig, Peer peer, Site site, JobMix stored) {
    Rig.progress("the commands");
    String id =
        Long.toString(
            stored.jobs().stream()
                .filter(job -> job.gpusPerNode() > 0)
                .filter(job -> SlurmCalls.of(site, Long.toString(job.id())).formats().size() == 1)
                .findFirst()
                .orElseThrow()
                .id());
    Map<String, String> environment = peer.environment(rig.lab().environment());
    List<Figure> figures = new ArrayList<>();
    for (List<String> options : List.of(List.of("-j"), List.of("-j", "-f"), List.of("-n"))) {
      List<String> theirs = Stream.concat(Stream.of(peer.command(), id), options.stream()).toList();
      List<String> ours =
          Stream.concat(Stream.of(site.bin("jobstats").toString(), id), options.stream()).toList();
      figures.add(
          time(
              "jobstats ID " + String.join(" ", options),
              Race.run(theirs, ours, environment, () -> {}, COMMAND_ROUNDS)));
      figures.add(memory(Cost.of(ours, environment), Cost.of(theirs, environment)));
    }
    return figures;
  }

  /** The report of a job whose script has run before, and asks for far too much time. */
  private static Figure advisedReport(Rig rig, Peer peer, Site site, JobMix stored) {
    long last = stored.jobs().getLast().id();
    rig.lab()
        .sql(
            "UPDATE %s SET job_name = 'often', timelimit = 1440 WHERE id_job > %d"
                .formatted(rig.lab().jobTable(), last - EARLIER_RUNS));
    String id = Long.toString(last);
    String text = site.jobstats(id, "-n").checked();
    if (!text.contains("#SBATCH --time")
        || !text.replaceAll("\\s+", " ").contains(EARLIER_RUNS + " runs")) {
      throw new Failure("the report has no advice from " + EARLIER_RUNS + " runs: " + text);
    }
    Race race =
        Race.run(
            List.of(peer.command(), id, "-n"),
            List.of(site.bin("jobstats").toString(), id, "-n"),
            peer.environment(rig.lab().environment()),
            () -> {},
            COMMAND_ROUNDS);
    return time("the report, with advice from " + EARLIER_RUNS + " runs", race)
        .target("at most " + MOST_ADVISED_RATIO + "x", race.ratio() <= MOST_ADVISED_RATIO);
  }

  /** From what each prints, as the sacctmgr of Slurm 22.05 spoils what the peer stores. */
  private static List<Figure> accuracy(Rig rig, Peer peer, Site site, List<SyntheticJob> jobs) {
    Rig.progress("the errors");
    Accuracy ours = computed(site.bin("jobstats").toString(), rig.lab().environment(), jobs);
    Accuracy theirs = computed(peer.command(), peer.environment(rig.lab().environment()), jobs);
    return List.of(
        beside("true summaries, of " + jobs.size(), "%.0f", ours.exact(), theirs.exact(), "")
            .target("all", ours.exact() == jobs.size()),
        beside(
            "  worst error of a memory peak",
            "%.1f%%",
            ours.memoryPercent(),
            theirs.memoryPercent(),
            ""),
        beside(
            "  worst error of GPU utilization",
            "%.1f points",
            ours.gpuPoints(),
            theirs.gpuPoints(),
            ""));
  }

  private static Accuracy computed(
      String program, Map<String, String> environment, List<SyntheticJob> jobs) {
    List<String> command =
        Stream.concat(
                Stream.of(program, "-f", "-b"), jobs.stream().map(job -> Long.toString(job.id())))
            .toList();
    return Accuracy.of(
        jobs,
        Run.of(command, environment, "")
            .checked()
            .lines()
            .<Json>map(line -> new Js1(line).document())
            .toList());
  }

  /**
   * Both take the same job in turn. Ours has to start its worker each time, which is its slower
   * case.
   */
  private static List<Figure> epilog(Rig rig, Peer peer, Site site, JobMix backlog) {
    Rig.progress("the epilogs");
    List<String> ourEpilog = List.of(site.bin("jobstats-epilog").toString());
    List<String> theirEpilog = List.of(peer.epilog());
    List<Duration> ourHolds = new ArrayList<>();
    List<Duration> ourWaits = new ArrayList<>();
    List<Duration> theirHolds = new ArrayList<>();
    List<Duration> theirWaits = new ArrayList<>();
    for (SyntheticJob job : backlog.jobs().subList(0, EPILOG_ROUNDS)) {
      Map<String, String> environment = peer.environment(rig.epilogEnvironment(job.id()));
      theirWaits.add(
          untilStored(rig, job, () -> theirHolds.add(Race.once(theirEpilog, environment))));
      ourWaits.add(untilStored(rig, job, () -> ourHolds.add(Race.once(ourEpilog, environment))));
      rig.checkSummaries(JobMix.of(job));
      Rig.await("the worker's exit", () -> site.workers().isEmpty());
    }
    Map<String, String> environment =
        peer.environment(rig.epilogEnvironment(backlog.jobs().getFirst().id()));
    return List.of(
        time("epilog holds Slurm", Race.ofMedians(theirHolds, ourHolds)),
        memory(Cost.of(ourEpilog, environment), Cost.of(theirEpilog, environment)),
        time("epilog's start to stored summary", Race.ofMedians(theirWaits, ourWaits)));
  }

  private static Duration untilStored(Rig rig, SyntheticJob job, Runnable epilog) {
    JobMix one = JobMix.of(job);
    clear(rig, one);
    long began = System.nanoTime();
    epilog.run();
    Rig.await("the summary of job " + job.id(), () -> rig.stored(one) == 1);
    return Duration.ofNanos(System.nanoTime() - began);
  }

  private static void clear(Rig rig, JobMix workload) {
    rig.lab()
        .sql(
            "UPDATE %s SET admin_comment = NULL WHERE id_job BETWEEN %d AND %d"
                .formatted(
                    rig.lab().jobTable(),
                    workload.jobs().getFirst().id(),
                    workload.jobs().getLast().id()));
  }

  private static Figure time(String what, Race race) {
    return beside(
        what,
        "%.1f ms",
        race.subject().toNanos() / 1e6,
        race.baseline().toNanos() / 1e6,
        times(1 / race.ratio()));
  }

  private static Figure memory(Cost ours, Cost theirs) {
    return beside(
        "  peak RSS",
        "%.0f MB",
        ours.megabytes(),
        theirs.megabytes(),
        times(theirs.megabytes() / ours.megabytes()));
  }

  private static String times(double gain) {
    return gain >= 1
        ? String.format(Locale.ROOT, "%.1fx better", gain)
        : String.format(Locale.ROOT, "%.1fx worse", 1 / gain);
  }

  private static Figure beside(
      String what, String format, double ours, double theirs, String ratio) {
    return new Figure(
        what,
        String.format(Locale.ROOT, format, ours),
        String.format(Locale.ROOT, format, theirs) + " " + PEER,
        ratio,
        "",
        true);
  }
}
