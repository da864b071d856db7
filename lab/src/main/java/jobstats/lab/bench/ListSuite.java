package jobstats.lab.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Proc;
import jobstats.lab.cluster.Site;
import jobstats.lab.synthetic.JobMix;

/**
 * What {@code jobstats list} adds to a call of sacct for the same fields of 100,000 stored jobs,
 * and the memory that they take, also as an array.
 */
final class ListSuite implements Suite {
  private static final int JOBS = 100_000;
  private static final int KINDS = 500;
  private static final long FIRST_ID = 1_000_000;
  private static final int ROUNDS = 5;
  private static final Duration SPREAD = Duration.ofHours(156);
  private static final double MOST_RATIO = 1.3;
  private static final long MOST_BYTES = 200_000_000;
  private static final Duration DEADLINE = Duration.ofMinutes(2);

  private record Trial(Duration time, long peakBytes) {}

  @Override
  public List<Figure> run(Rig rig) {
    addStoredJobs(rig.lab(), JOBS);
    Site site =
        rig.install("list")
            .set("carbon.intensity", 200)
            .set("energy.cpu_profiles", "[{name: bench, cores: 64, tdp: 280}]");
    Path output = rig.lab().directory().resolve("list.out");
    List<String> sacct =
        SlurmCalls.of(site, "list", "--jobs=" + (FIRST_ID + KINDS))
            .plainCall("-a", "-S", "now-7days");
    List<Figure> figures = new ArrayList<>();
    Lab lab = rig.lab();
    figures.addAll(race("list, all within hours", site, List.of(), sacct, lab, output));
    spreadOverTheWeek(lab);
    for (String form : List.of("--format=table", "--format=csv", "--format=json --sort=job_id")) {
      figures.addAll(race("list " + form, site, List.of(form.split(" ", -1)), sacct, lab, output));
    }
    figures.add(asOneArray(rig.lab(), site, output));
    return figures;
  }

  private static List<Figure> race(
      String name, Site site, List<String> options, List<String> sacct, Lab lab, Path output) {
    List<String> list =
        Stream.concat(Stream.of(site.bin("jobstats").toString(), "list", "-a"), options.stream())
            .toList();
    List<Trial> bare = new ArrayList<>();
    List<Trial> ours = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      bare.add(trial(sacct, lab, output));
      ours.add(trial(list, lab, output));
    }
    String summaries = lab.run("grep", "-c", "summary", output.toString()).checked().strip();
    if (Integer.parseInt(summaries) != JOBS) {
      throw new Failure(name + " showed " + summaries + " summaries, not " + JOBS);
    }
    Race race =
        Race.ofMedians(
            bare.stream().map(Trial::time).toList(), ours.stream().map(Trial::time).toList());
    long peak = ours.stream().mapToLong(Trial::peakBytes).max().orElseThrow();
    return List.of(
        Figure.of(name + ", " + JOBS + " jobs", race, "sacct")
            .target("at most " + MOST_RATIO + "x", race.ratio() <= MOST_RATIO),
        Figure.of("  its peak memory", peak / 1_000_000 + " MB")
            .target("under 200 MB", peak > 0 && peak < MOST_BYTES));
  }

  /** As on a cluster that is always busy. The table is rebuilt, so that no old rows slow it. */
  private static void spreadOverTheWeek(Lab lab) {
    String earlier =
        "(%d - id_job) DIV %d * %d"
            .formatted(FIRST_ID + KINDS + JOBS - 1, KINDS, SPREAD.toSeconds() * KINDS / JOBS);
    lab.sql(
        Stream.of("time_submit", "time_eligible", "time_start", "time_end")
                .map(column -> column + " = " + column + " - " + earlier)
                .collect(Collectors.joining(", ", "UPDATE " + lab.jobTable() + " SET ", ";"))
            + "OPTIMIZE TABLE "
            + lab.jobTable());
  }

  /** The report of the same jobs as tasks of one array, of which every 997th failed. */
  private static Figure asOneArray(Lab lab, Site site, Path output) {
    long leader = FIRST_ID + KINDS;
    lab.sql(
        "UPDATE %s SET id_array_job = %d, id_array_task = id_job - %d, time_submit = 1000, state = IF(id_job %% 997, 3, 5)"
            .formatted(lab.jobTable(), leader, leader));
    Trial report =
        trial(List.of(site.bin("jobstats").toString(), Long.toString(leader)), lab, output);
    String text = lab.run("cat", output.toString()).checked();
    if (!text.contains("over " + JOBS + " tasks")) {
      throw new Failure("the array's report lacks some of its " + JOBS + " tasks");
    }
    long lines = text.lines().count();
    return Figure.of(
            "the report of an array of " + JOBS,
            "%d ms, %d MB, %d lines"
                .formatted(report.time().toMillis(), report.peakBytes() / 1_000_000, lines))
        .target("under 200 MB and 100 lines", report.peakBytes() < MOST_BYTES && lines < 100);
  }

  /** The same few hundred summaries, over and over: the product decodes each row's anew. */
  static void addStoredJobs(Lab lab, int count) {
    JobMix kinds = JobMix.mixed(lab.cluster(), FIRST_ID, KINDS, Instant.now(), 1);
    List<String> sql = new ArrayList<>(kinds.inserts());
    sql.add("CREATE TEMPORARY TABLE kinds AS SELECT * FROM " + lab.jobTable());
    kinds
        .jobs()
        .forEach(
            job ->
                sql.add(
                    "UPDATE kinds SET admin_comment = '%s' WHERE id_job = %d"
                        .formatted(Js1.of(SummaryJson.write(job.truth())), job.id())));
    sql.add("DELETE FROM " + lab.jobTable());
    for (int copy = 0; copy < count / KINDS; copy++) {
      sql.add(
          "UPDATE kinds SET id_job = id_job + %d, job_db_inx = job_db_inx + %d"
              .formatted(KINDS, KINDS));
      sql.add("INSERT INTO " + lab.jobTable() + " SELECT * FROM kinds");
    }
    lab.sql(String.join(";\n", sql));
  }

  /** The peak is read from /proc, as the kernel's figure at exit would be sacct's, the child's. */
  private static Trial trial(List<String> command, Lab lab, Path output) {
    Path errors = output.resolveSibling("list.err");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectOutput(output.toFile()).redirectError(errors.toFile());
    builder.environment().clear();
    builder.environment().putAll(lab.environment());
    try {
      long began = System.nanoTime();
      Process process = builder.start();
      long peak = 0;
      while (!process.waitFor(Duration.ofMillis(10))) {
        peak = Math.max(peak, Proc.peakBytes(process.pid()));
        if (System.nanoTime() - began > DEADLINE.toNanos()) {
          process.destroyForcibly();
        }
      }
      if (process.exitValue() != 0) {
        throw new Failure(command + " failed: " + Files.readString(errors));
      }
      return new Trial(Duration.ofNanos(System.nanoTime() - began), peak);
    } catch (IOException | InterruptedException e) {
      throw Failure.of("cannot run " + command, e);
    }
  }
}
