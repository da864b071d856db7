package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jobstats.core.job.Allocation;
import jobstats.core.json.Json;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Advice against the real sbatch. A script is submitted, and its row is then given an hour's run
 * time and a made summary. The node n2 has two threads on each core.
 */
@Execution(ExecutionMode.CONCURRENT)
class AdviceIT {
  private static final double GB = 1 << 30;
  private static final Pattern PROMISE =
      Pattern.compile(
          "then gets (\\d+) nodes?, (\\d+) cores?(?:, (\\d+) GPUs?)?(?:, ([\\d.]+)GB per node)?");

  /** A user whom every host has, and who has no other jobs here. */
  private static final long DAEMON = 1;

  /** Another such user. */
  private static final long BIN = 2;

  private static final Map<Long, Long> MADE = new ConcurrentHashMap<>();
  private static final AtomicLong IDS = new AtomicLong(1_000_000);

  @AutoClose
  private static final Lab LAB =
      Lab.start(
          Map.of(
              "LAB_N1_THREADS",
              "1",
              "LAB_SLURM_EXTRA",
              """
              PartitionName=plain Nodes=n1 MaxTime=1-0
              PartitionName=smt Nodes=n2 MaxTime=1-0
              PartitionName=small Nodes=n1 MaxTime=1-0 MaxMemPerCPU=4000
              """),
          List.of());

  private static final Site SITE =
      LAB.install("advice")
          .configure(
              URI.create("http://127.0.0.1:" + LAB.variable("LAB_SPARE_PORT")),
              Duration.ofSeconds(30));

  private static final Site RELAYED =
      LAB.install("relayed")
          .configure(
              URI.create("http://127.0.0.1:" + LAB.variable("LAB_SPARE_PORT")),
              Duration.ofSeconds(30));

  /** What one run does on the first of its nodes. The others idle. */
  private record Work(double busyCores, int gpus, double peakShare) {}

  static LongStream seeds() {
    return LongStream.concat(
            LongStream.range(0, Long.getLong("advice.seeds", 16)), LongStream.of(29, 44, 65, 69))
        .distinct();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theRevisedScriptSubmitsGetsWhatWasPromisedAndFitsEveryRun(long seed) throws IOException {
    Random random = new Random(seed * 7919 + 16);
    Path script;
    Run submitted;
    do {
      script = script("ways" + seed, someOptions(random));
      submitted = sbatch(script);
    } while (submitted.exit() != 0);
    long id = Long.parseLong(submitted.out().strip());
    Allocation held = allocation(id);
    Work work =
        new Work(
            random.nextBoolean() ? 1 : 0.45 * held.cpus() / held.nodes(),
            Math.min(held.gpus(), 1),
            random.nextBoolean() ? 0.3 : 0.8);
    double peak = ran(id, held, work, 4);
    String report = SITE.jobstats(Long.toString(id)).checked();
    Json advised =
        Comments.json(SITE.jobstats("advise", script.toString(), "-j").checked()).at("advised");
    String printed = SITE.jobstats("advise", script.toString(), "--print").checked();
    String context =
        Files.readString(script)
            + held
            + work
            + report.substring(report.indexOf("Notes"))
            + printed;

    Allocation pasted = allocation(pasted(script, report), context);
    Matcher promise = PROMISE.matcher(report.replaceAll("\\s+", " "));
    if (promise.find()) {
      assertGets(
          pasted,
          Stream.of(1, 2, 3, 4)
              .map(promise::group)
              .mapToDouble(text -> text == null ? 0 : Double.parseDouble(text))
              .toArray(),
          context);
    }
    Allocation revised = allocation(Files.writeString(script, printed), context);
    assertGets(
        revised,
        Stream.of("nodes", "cores", "gpus", "memory_bytes")
            .mapToDouble(
                key -> advised.at(key).number().orElseThrow() / (key.contains("bytes") ? GB : 1))
            .toArray(),
        context);
    for (Allocation next : List.of(pasted, revised)) {
      assertThat(next.memory().orElseThrow() / next.nodes()).as(context).isGreaterThan(peak);
      assertThat((double) next.cpus()).as(context).isGreaterThanOrEqualTo(work.busyCores());
      assertThat(next.gpus()).as(context).isEqualTo(work.gpus());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -p plain --mem=240G       | 11 | --mem=250G                       | the most there is
          -p plain --time=1-0       | 6  | --partition=main --time=2-00:00:00 | main has more
          -p smt -n1 --time=70      | 3  | ''                               | None.
          """)
  void limitsAndThreadsAreSlurmsOwn(String options, int state, String lines, String words)
      throws IOException {
    Path script = script("limits" + state, List.of(options));
    long id = Long.parseLong(sbatch(script).checked().strip());
    ran(id, allocation(id), new Work(1, 0, 0.7), 0);
    LAB.sql("UPDATE %s SET state = %d WHERE id_job = %d".formatted(LAB.jobTable(), state, id));
    String report = SITE.jobstats(Long.toString(id)).checked();

    assertThat(String.join(" ", lines(report)).replace("#SBATCH ", "")).isEqualTo(lines);
    assertThat(report.replaceAll("\\s+", " ")).contains(words);
    allocation(pasted(script, report), report);
  }

  @Test
  void adviseShowsItsGroundsAndLeavesAllElseAlone() throws IOException {
    Path script = script("forty", List.of("-p plain --mem=90G # é", "-t 1-0"));
    long id = Long.parseLong(sbatch(script).checked().strip());
    ran(id, allocation(id), new Work(1, 0, 0.3), 39);
    byte[] before = Files.readAllBytes(script);

    assertThat(SITE.jobstats("advise", script.toString()).checked())
        .contains(
            "40 earlier runs",
            "27GB",
            "0 of 40 runs would have failed",
            "hours of time limit",
            "-#SBATCH -t 1-0\n+#SBATCH -t 01:15:00");
    assertThat(SITE.jobstats("advise", script.toString(), "--print").checked())
        .isEqualTo(Files.readString(script).replace("90G", "33G").replace("1-0", "01:15:00"));
    assertThat(script).hasBinaryContent(before);
    assertThat(SITE.jobstats(Long.toString(id)).checked().replaceAll("\\s+", " "))
        .contains("40 runs", "#SBATCH --mem=33G", "#SBATCH --time=01:15:00");
    assertThat(SITE.jobstats("advise", script.toString(), "-J", "never").checked())
        .contains("Too little history")
        .doesNotContain("#SBATCH");

    Run backtest =
        SITE.jobstats(
            "advise", "--backtest", "--name", "forty", "-S", "now-10days", "--format", "json");
    assertThat(Comments.json(backtest.checked()).elements())
        .hasSizeBetween(5, 11)
        .allMatch(row -> row.at("advised_time_minutes").number().orElse(0) >= 75);
    assertThat(backtest.err()).contains("0 (0.0%) would have been killed");
  }

  @Test
  void aWorkflowIsAdvisedByItsProcessesAndRules() {
    String run = "0b6f6d3e-4c1f-4a57-9d0e-5f2f4a1c9e7";
    long last = 0;
    for (int i = 0; i < 10; i++) {
      last = made(DAEMON, "nf-QC_BWA_(s" + i + ")", "sbatch .command.run", 2 + i, 3600, 1 + i);
      made(DAEMON, run + i, "sbatch --comment rule_sort_wildcards_" + i, 2 + i, 3600, 20);
      made(DAEMON, run + i, "sbatch --comment rule_index", 2 + i, 3600, 2);
    }
    Function<String, String> advice =
        format ->
            SITE.jobstats(
                    "advise", "--workflow", "-u", "daemon", "-S", "now-20days", "--format", format)
                .checked();

    assertThat(Comments.json(advice.apply("json")).elements())
        .map(
            row ->
                row.at("task").text().orElseThrow()
                    + " "
                    + row.at("runs").number().orElseThrow()
                    + " "
                    + row.at("advised_memory_bytes").number().orElseThrow() / GB)
        .containsExactly("index 10.0 3.0", "QC_BWA 10.0 13.0", "sort 10.0 25.0");
    assertThat(advice.apply("table")).contains("QC_BWA", "1,510 GB-hours");
    assertThat(advice.apply("nextflow"))
        .contains("withName: 'QC[_:]BWA'", "13.GB")
        .doesNotContain("sort");
    assertThat(advice.apply("snakemake"))
        .contains("retries: 3", "sort:mem_mb=min(25600 * 2 ** (attempt - 1)");
    assertThat(SITE.jobstats(Long.toString(last - 27)).checked())
        .contains("13.GB")
        .doesNotContain("#SBATCH");
    assertThat(SITE.jobstats("advise", "-J", "nf-QC_BWA_(s3)", "-u", "daemon").checked())
        .contains("10 earlier runs", "13.GB");
    assertThat(SITE.jobstats("advise", "-J", "sort", "-u", "daemon").checked())
        .contains("sort:mem_mb=min(25600");
    assertThat(SITE.jobstats("advise", "-J", "QC:BWA", "-u", "daemon").checked()).contains("13.GB");
    long trim = made(DAEMON, "nf-BWA_(s1)", "sbatch .command.run", 2, 3600, 2);
    assertThat(
            List.of(
                advice.apply("table"),
                SITE.jobstats("advise", "-J", "BWA", "-u", "daemon").checked(),
                SITE.jobstats(Long.toString(trim)).checked()))
        .allSatisfy(
            text ->
                assertThat(text.replaceAll("\\s+", " "))
                    .contains("selector to QC_BWA too")
                    .doesNotContain("withName"));
    assertThat(advice.apply("nextflow")).doesNotContain("'BWA'");
    assertThat(SITE.jobstats("advise", "-J", run + 1, "-u", "daemon").checked())
        .contains("2 workloads");
    assertThat(SITE.jobstats("advise", "-J", "sort", "-u", "nobody-at-all").err())
        .contains("nobody-at-all");
  }

  @Test
  void killsUnderOneNameHoldAdviceBackUnderAnother() {
    long last = 0;
    for (int day : new int[] {200, 9, 8, 7}) {
      last = made(70_002, "steady", "sbatch steady.sh", day, 3600, 50);
    }
    assertThat(SITE.jobstats("advise", "-J", "steady", "-u", "70002").checked())
        .contains("4 earlier runs", "#SBATCH --time=");

    made(70_002, "leaps", "sbatch leaps.sh", 6, 3600, 50);
    made(70_002, "leaps", "sbatch leaps.sh", 5, 80_000, 50);

    for (Run told :
        List.of(
            SITE.jobstats("advise", "-J", "steady", "-u", "70002"),
            SITE.jobstats(Long.toString(last)))) {
      assertThat(told.checked().replaceAll("\\s+", " "))
          .contains("held back", "killed 1 of")
          .doesNotContain("--time=");
    }
  }

  @Test
  void aReportAsksSlurmdbdAtOnceAndOnlyForWhatItNeeds() throws IOException {
    made(70_003, "often", "sbatch often.sh", 3, 3600, 50);
    long advised = made(70_003, "often", "sbatch often.sh", 2, 3600, 50);
    long task = made(70_003, "nf-A_(1)", "sbatch .command.run", 2, 3600, 50);
    long healthy = made(70_003, "often", "sbatch often.sh", 2, 50_000, 50);
    long failed = made(70_003, "often", "sbatch often.sh", 2, 3600, 50);
    LAB.sql("UPDATE %s SET state = 5 WHERE id_job = %d".formatted(LAB.jobTable(), failed));

    // The runs, the user's record and the script.
    assertThat(reportBeside(advised, 3)).contains("#SBATCH --time=");
    // The runs of a task are found among all the user's jobs, which serve for the record too.
    assertThat(reportBeside(task, 2)).contains("withName");
    // The runs alone tell whether this one was slow.
    assertThat(reportBeside(healthy, 1)).doesNotContain("#SBATCH");
    assertThat(reportBeside(failed, 0)).doesNotContain("#SBATCH");
  }

  /**
   * A report that makes just so many more calls, all before the first has got its second answer.
   */
  private static String reportBeside(long id, int calls) throws IOException {
    String port = LAB.variable("LAB_DBD_PORT");
    try (SlurmdbdRelay relay = new SlurmdbdRelay(Integer.parseInt(port), calls)) {
      Path conf = Path.of(LAB.variable("SLURM_CONF"));
      Path relayed =
          Files.writeString(
              conf.resolveSibling("relayed.conf"),
              Files.readString(conf).replace("StoragePort=" + port, "StoragePort=" + relay.port()));
      String report = RELAYED.set("slurm.conf", relayed).jobstats(Long.toString(id)).checked();
      assertThat(relay.wasOvertaken()).isTrue();
      assertThat(relay.callers()).isEqualTo(1 + calls);
      return report;
    }
  }

  @Test
  void aRunThatWasSubmittedAfterTheLastEndedChangesNoAdvice() {
    for (int day = 3; day < 6; day++) {
      made(70_004, "daily", "sbatch daily.sh", day, 3600, 1);
    }
    Supplier<String> advice = () -> SITE.jobstats("advise", "-J", "daily", "-u", "70004").checked();
    String before = advice.get();
    long waiting = made(70_004, "daily", "sbatch daily.sh", 1, 0, 1);
    String update = "UPDATE " + LAB.jobTable() + " SET %s WHERE id_job = " + waiting;
    LAB.sql(update.formatted("state = 0, time_start = 0, time_end = 0, admin_comment = NULL"));
    assertThat(advice.get()).isEqualTo(before).contains("--mem=8G");
    LAB.sql(update.formatted("state = 1, time_start = UNIX_TIMESTAMP() - 60"));
    assertThat(advice.get()).isEqualTo(before);
    LAB.sql(update.formatted("time_submit = time_submit - 3 * 86400"));
    assertThat(advice.get()).contains("1 more run was submitted before the last", "--mem=14G");
  }

  @Test
  void rulesOfOneNameInTwoWorkflowsStayApart() {
    String run = "0b6f6d3e-4c1f-4a57-9d0e-5f2f4a1c9e77";
    String line = "sbatch --comment rule_sort --wrap=python -m snakemake --snakefile ";
    long small = 0;
    for (int day = 2; day < 12; day++) {
      small = made(BIN, run, line + "/rna/Snakefile", day, 3600, 2);
      made(BIN, run, line + "/dna/Snakefile", day + 1, 3600, 20);
    }
    Function<String, String> advice =
        format ->
            SITE.jobstats(
                    "advise", "--workflow", "-u", "bin", "-S", "now-20days", "--format", format)
                .checked();
    assertThat(advice.apply("table"))
        .containsPattern("/rna/Snakefile:sort +10 +2GB +64GB +3GB")
        .containsPattern("/dna/Snakefile:sort +10 +20GB +64GB +25GB");
    assertThat(advice.apply("snakemake"))
        .contains("is for /rna/Snakefile", "sort:mem_mb=min(3072")
        .containsOnlyOnce("sort:mem_mb");
    Run named = SITE.jobstats("advise", "-J", "sort", "-u", "bin");
    assertThat(named.checked()).contains("10 earlier runs", "sort:mem_mb=min(3072");
    assertThat(named.err()).contains("is for /rna/Snakefile");
    assertThat(SITE.jobstats(Long.toString(small)).checked()).contains("sort:mem_mb=min(3072");
  }

  /** A completed job with one core, 64 GB and a day. Returns its id. */
  private static long made(
      long uid, String name, String line, int daysAgo, long seconds, double gigabytes) {
    long id = 2_000_000 + 1000 * (uid % 997) + MADE.merge(uid, 1L, Long::sum);
    long start = Instant.now().getEpochSecond() - 86_400L * daysAgo;
    String summary =
        summary(Allocation.parse("cpu=1,mem=64G,node=1", 1), new Work(1, 0, 0), gigabytes * GB);
    LAB.sql(
        ("SET sql_mode = ''; INSERT INTO %s SET id_job = %d, id_user = %d, job_name = '%s',"
             + " submit_line = '%s', time_submit = %d, time_eligible = %<d, time_start = %<d,"
             + " time_end = %d, timelimit = 1440, state = 3, cpus_req = 1, tres_alloc ="
             + " '1=1,2=65536,4=1', nodes_alloc = 1, nodelist = 'n1', `partition` = 'plain', id_qos"
             + " = 1, het_job_offset = 0xfffffffe, admin_comment = '%s'")
            .formatted(LAB.jobTable(), id, uid, name, line, start, start + seconds, summary));
    return id;
  }

  @Test
  void oneCallForTheHistoryServesTheAdviceAndTheNoteOnSlowRuns() throws IOException {
    Path script = script("counted", List.of("-p plain --mem-per-cpu=20G -t 70"));
    await()
        .until(
            () ->
                Files.getLastModifiedTime(script)
                    .toInstant()
                    .plusSeconds(1)
                    .isBefore(Instant.now()));
    long id = Long.parseLong(sbatch(script).checked().strip());
    Allocation held = allocation(id);
    Map.of(0.9, 0, 0.1, 1)
        .forEach(
            (peak, advised) -> {
              ran(id, held, new Work(1, 0, peak), 0);
              Run report = SITE.jobstats("-d", Long.toString(id));
              assertThat(
                      report
                          .err()
                          .lines()
                          .filter(line -> line.matches(".*running \\S*sacct -[^V].*")))
                  .hasSize(2);
              assertThat(lines(report.out()))
                  .hasSize(advised)
                  .allMatch(line -> line.contains("--mem-per-cpu=10G"));
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          no-such-command   | exit code 127: a command was not found
          kill -SEGV $$     | signal 11 (SIGSEGV
          exit 3            | exit code 3:
          scancel $SLURM_JOB_ID; sleep 60 | , its owner
          """)
  void saysWhyARealJobEnded(String script, String words) {
    long id = LAB.submit(script);
    LAB.awaitEnd(id);
    assertThat(
            SITE.jobstats(Long.toString(id)).out().lines().filter(line -> line.contains("Ended: ")))
        .singleElement()
        .asString()
        .contains(words);
  }

  private static List<String> someOptions(Random random) {
    boolean wide = random.nextInt(4) == 0;
    boolean gpus = random.nextBoolean();
    Function<String, String> any =
        choices -> {
          String[] all = choices.split("\\|", -1);
          return all[random.nextInt(all.length)];
        };
    return Stream.of(
            wide ? "" : any.apply("-p plain|-p plain|-p smt|-p small"),
            any.apply(
                wide
                    ? "-N2 -n32|--nodes=2 --ntasks-per-node=8 -c2|-N 2 -c 16|-N2 -n4 -c8"
                    : "-c16|-n16|-N1 --ntasks-per-node=4 --cpus-per-task=4|-n4 -c2|--exclusive|"
                        + (gpus ? "--cpus-per-gpu=4" : "-n 2 --exclusive")),
            gpus ? any.apply("--gres=gpu:4|--gpus=4|-G 2|--gpus-per-node=2|--gpus-per-task=1") : "",
            any.apply(
                "--mem=40G|--mem 0|--mem-per-cpu=2G|--mem-per-cpu=1500|"
                    + (gpus ? "--mem-per-gpu=20G" : "")),
            any.apply("-t 600|--time=1:10:00|--time 0-12"))
        .filter(words -> !words.isEmpty())
        .toList();
  }

  /** A core with two threads is given whole, with memory for both. */
  private static void assertGets(Allocation got, double[] promised, String context) {
    assertThat(got.nodes()).as(context).isEqualTo((int) promised[0]);
    assertThat((double) got.cpus()).as(context).isBetween(promised[1], promised[1] + promised[0]);
    assertThat((double) got.gpus()).as(context).isGreaterThanOrEqualTo(promised[2]);
    if (promised[3] > 0) {
      assertThat(got.memory().orElseThrow() / got.nodes() / GB)
          .as(context)
          .isBetween(promised[3] - 0.06, (promised[3] + 0.06) * got.cpus() / promised[1]);
    }
  }

  @Test
  void aRiseStaysWithinTheQos() throws IOException {
    LAB.run("sacctmgr", "-i", "add", "qos", "brief", "maxwall=90").checked();
    Path script = script("qos", List.of("-p plain --time=60"));
    long id = Long.parseLong(sbatch(script).checked().strip());
    ran(id, allocation(id), new Work(1, 0, 0.7), 0);
    LAB.sql(
        "UPDATE %s SET state = 6, id_qos = (SELECT id FROM qos_table WHERE name = 'brief') WHERE id_job = %d"
            .formatted(LAB.jobTable(), id));

    assertThat(lines(SITE.jobstats(Long.toString(id)).checked()))
        .containsExactly("#SBATCH --time=01:30:00");
  }

  @Test
  void aRiseStaysWithinTheAssociationAndTheAccountsAboveIt() throws IOException {
    String user = LAB.run("id", "-un").checked().strip();
    LAB.run("sacctmgr", "-i", "add", "account", "faculty", "maxwall=100", "grptres=mem=13G")
        .checked();
    LAB.run("sacctmgr", "-i", "add", "account", "group", "parent=faculty").checked();
    LAB.run("sacctmgr", "-i", "add", "user", user, "account=group").checked();
    Path script = script("association", List.of("-p plain -A group --time=60 --mem=10G"));
    long id = Long.parseLong(sbatch(script).checked().strip());
    ran(id, allocation(id), new Work(1, 0, 0.7), 0);
    long others = Long.parseLong(sbatch(script("others", List.of("-p plain"))).checked().strip());
    ran(others, allocation(others), new Work(1, 0, 0.7), 0);
    LAB.sql(
        "UPDATE %s SET id_assoc = 0, id_user = 65534 WHERE id_job = %d"
            .formatted(LAB.jobTable(), others));
    Map.of(6, "--time=01:40:00", 11, "--mem=13G")
        .forEach(
            (state, line) -> {
              LAB.sql(
                  "UPDATE %s SET state = %d WHERE id_job = %d"
                      .formatted(LAB.jobTable(), state, id));
              assertThat(lines(SITE.jobstats(Long.toString(id)).checked()))
                  .containsExactly("#SBATCH " + line);
              // For several users, one call reads all their associations.
              Run both = SITE.jobstats(Long.toString(id), Long.toString(others), "--debug");
              assertThat(lines(both.checked())).contains("#SBATCH " + line);
              assertThat(both.err()).containsOnlyOnce("flags=assoc");
            });
  }

  private static Path script(String name, List<String> options) throws IOException {
    return Files.writeString(
        LAB.directory().resolve(name + ".sh"),
        options.stream()
            .collect(
                Collectors.joining(
                    "\n#SBATCH ",
                    "#!/bin/sh\n#SBATCH -J " + name + " -o /dev/null\n#SBATCH ",
                    "\ntrue\n")));
  }

  private static Run sbatch(Path script) {
    return LAB.run("sbatch", "--parsable", "--chdir=/tmp", script.toString());
  }

  private static List<String> lines(String report) {
    return report.lines().map(String::strip).filter(line -> line.startsWith("#SBATCH")).toList();
  }

  /** A copy with the report's lines under its own, as a user would paste them. */
  private static Path pasted(Path script, String report) throws IOException {
    String text =
        Files.readString(script)
            .replace(
                "\ntrue", "\n" + String.join("\n", lines(report)) + "\n#SBATCH -J pasted\ntrue");
    return Files.writeString(
        script.resolveSibling("pasted-" + script.getFileName()),
        report.replaceAll("\\s+", " ").contains("Remove --exclusive")
            ? text.replace("--exclusive", "")
            : text);
  }

  private static Allocation allocation(Path script, String context) {
    Run run = sbatch(script);
    assertThat(run.exit()).as(context + run.err()).isZero();
    return allocation(Long.parseLong(run.out().strip()));
  }

  private static Allocation allocation(long id) {
    LAB.awaitEnd(id);
    return Allocation.parse(
        LAB.run("sacct", "-XnP", "--noconvert", "-j", Long.toString(id), "-o", "AllocTRES")
            .checked()
            .strip(),
        1);
  }

  /**
   * Makes the job an hour's work, with daily earlier runs. Returns the highest peak, which is the
   * oldest's.
   */
  private static double ran(long id, Allocation held, Work work, int earlier) {
    // A quick job's end reaches slurmdbd seconds before its name and script do.
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(500))
        .until(
            () ->
                !LAB.sql(
                        "SELECT 1 FROM %s WHERE id_job = %d AND script_hash_inx > 0"
                            .formatted(LAB.jobTable(), id))
                    .isEmpty());
    double peak = work.peakShare() * held.memory().orElseThrow() / held.nodes();
    StringBuilder sql =
        new StringBuilder(
            "UPDATE %s SET time_end = time_start + 3600, admin_comment = '%s' WHERE id_job = %d;"
                .formatted(
                    LAB.jobTable(), summary(held, work, earlier == 0 ? peak : peak / 5), id));
    sql.append(
        "CREATE TEMPORARY TABLE copy AS SELECT * FROM %s WHERE id_job = %d;"
            .formatted(LAB.jobTable(), id));
    for (int day = 1; day <= earlier; day++) {
      sql.append(
          ("UPDATE copy SET id_job = %d, job_db_inx = 0, time_submit = time_submit - 86400,"
                  + " time_eligible = time_submit, time_start = time_start - 86400, time_end ="
                  + " time_end - 86400, admin_comment = '%s'; INSERT INTO %s SELECT * FROM copy;")
              .formatted(
                  IDS.incrementAndGet(),
                  summary(held, work, peak * day / earlier),
                  LAB.jobTable()));
    }
    LAB.sql(sql.toString());
    return peak;
  }

  private static String summary(Allocation held, Work work, double peak) {
    StringJoiner nodes = new StringJoiner(",");
    for (int node = 0; node < held.nodes(); node++) {
      int busy = node == 0 ? work.gpus() : 0;
      String loads =
          IntStream.range(0, held.gpus() / held.nodes())
              .mapToObj(gpu -> "\"%d\":%d".formatted(gpu, gpu < busy ? 90 : 0))
              .collect(Collectors.joining(","));
      nodes.add(
          "\"n%d\":{\"total_memory\":%d,\"used_memory\":%d,\"total_time\":%d,\"cpus\":%d,\"gpu_utilization\":{%s}}"
              .formatted(
                  node + 1,
                  (long) held.memory().orElseThrow() / held.nodes(),
                  node == 0 ? (long) peak : 1,
                  node == 0 ? (long) (3600 * work.busyCores()) : 0,
                  held.cpus() / held.nodes(),
                  loads));
    }
    return Comments.pack(
        "{\"nodes\":{%s},\"total_time\":3600,\"gpus\":%d}".formatted(nodes, held.gpus()));
  }
}
