package jobstats.lab.e2e;

import static jobstats.lab.e2e.Comments.json;
import static jobstats.lab.e2e.MadeJob.GB;
import static jobstats.lab.e2e.SharedLab.lab;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Every surface selects the same jobs, reads the same times and gives the same diagnosis. Each test
 * has a partition name of its own.
 */
@Execution(ExecutionMode.CONCURRENT)
class OneAnswerIT {
  private static final long HOUR = 3600;
  private static final long DAY = 24 * HOUR;
  private static final int REQUEUED = 0x400;
  private static final int FAILED = 5;
  private static final int TIMEOUT = 6;
  private static final String LOW_GPU = "kept GPUs mostly waiting";

  /** Users that every Debian has. Each has an account of the same name. */
  private static final String ANN = "proxy";

  private static final String BOB = "irc";

  private static Site site;
  private static Surfaces surfaces;

  @BeforeAll
  static void install() throws IOException {
    for (String user : List.of(ANN, BOB)) {
      lab().run("sacctmgr", "-i", "add", "account", user).checked();
      lab().run("sacctmgr", "-i", "add", "user", user, "account=" + user).checked();
    }
    site = SharedLab.siteForPastJobs();
    site.set(
            "digest",
            "{state_dir: %s/digest, wasted_gpu_hours: 1, jobs: 20}".formatted(site.tree()))
        .set("guard.state_dir", site.tree().resolve("guard"))
        .set(
            "guard.policies", "[{name: idle, partitions: stuck, warn_after: 1h, cancel_after: 2h}]")
        .set(
            "notes.strict",
            "{waste: low_gpu, message: We expect more., when: {value: partition, operator: is,"
                + " text: strict}}");
    surfaces = new Surfaces(lab(), site);
  }

  @AfterAll
  static void stop() {
    surfaces.close();
  }

  @Test
  void theLastOfUserAndAllCounts() {
    for (String user : List.of(ANN, BOB)) {
      of(user, "last", MadeJob.running(HOUR)).insert();
    }

    for (String command : List.of("list", "usage", "top")) {
      String words = command + " -j -r last ";
      assertThat(values(root(words + "-u " + BOB + " -a"), "user"))
          .as(command)
          .containsOnly(ANN, BOB);
      assertThat(values(root(words + "-a -u " + BOB), "user")).as(command).containsOnly(BOB);
    }
    for (String user : List.of(ANN, BOB)) {
      of(user, "last", MadeJob.lasting(HOUR)).insert();
    }
    assertThat(surfaces.as("root", "advise --backtest -r last -u " + BOB + " -a").err())
        .contains("everyone's jobs");
    assertThat(surfaces.as("root", "advise --backtest -r last -a -u " + BOB).err())
        .contains("the jobs of " + BOB);
  }

  @Test
  void aListOfAccountsSelectsEach() {
    MadeJob anns = of(ANN, "accounts", MadeJob.lasting(HOUR)).insert();
    MadeJob bobs = of(BOB, "accounts", MadeJob.lasting(HOUR)).insert();
    MadeJob.lasting(HOUR).with("partition", "accounts").insert();

    assertSelects("accounts", ANN + "," + BOB, anns, bobs);
  }

  @Test
  void aRequeuedJobIsShownWhileItWaits() {
    MadeJob first = of(BOB, "waits", MadeJob.lasting(HOUR)).with("state", REQUEUED).insert();
    of(BOB, "waits", first.next(0, 0))
        .with("state", 0)
        .with("time_start", 0)
        .with("time_end", 0)
        .with("tres_alloc", "")
        .insert();

    assertSelects("waits", BOB, first);
  }

  @Test
  void aRecycledIdHidesNoOtherUsersJob() {
    MadeJob older = of(ANN, "recycled", MadeJob.endedAgo(3 * DAY, HOUR)).insert();
    MadeJob newer = of(BOB, "recycled", older.next(DAY, HOUR)).insert();

    assertSelects("recycled", ANN + "," + BOB, older, newer);
    assertThat(values(root("list -j -a -r recycled"), "user")).containsOnly(ANN, BOB);
  }

  @Test
  void aDateWithDotsHasItsMonthFirst() {
    MadeJob january = at("2026-01-03T03:00:00Z", "dots").holding(1, 4, 1).insert();
    at("2026-03-01T03:00:00Z", "dots").holding(1, 4, 2).insert();
    String span = " -S 01.03.26 -E 01.04.26";

    assertThat(values(root("list -j -a -r dots" + span), "job_id"))
        .containsExactly("" + january.id);
    assertThat(values(root("usage -j -r dots --by day" + span), "day"))
        .containsExactly("2026-01-03");
    assertThat(
            json(root("footprint -j --by partition" + span)).at("groups").at("dots").at("starts"))
        .isEqualTo(Json.of(1));
  }

  @Test
  void everySpellingOfAZoneHasItsDays() {
    at("2025-01-15T22:30:00Z", "zone").insert();
    MadeJob summer = at("2025-07-01T22:30:00Z", "zone").insert();

    for (String zone :
        List.of(
            ":Europe/Berlin", ":/usr/share/zoneinfo/Europe/Berlin", "CET-1CEST,M3.5.0,M10.5.0/3")) {
      Function<String, String> run =
          words -> surfaces.as("root", Map.of("TZ", zone), words).checked();
      assertThat(values(run.apply("usage -j -r zone --by day -S 2025-01-01 -E 2025-08-01"), "day"))
          .as(zone)
          .containsExactly("2025-01-15", "2025-07-02");
      assertThat(values(run.apply("list -j -a -r zone -S 2025-07-02 -E 2025-07-03"), "job_id"))
          .as(zone)
          .containsExactly("" + summer.id);
    }
    Run unknown = surfaces.as("root", Map.of("TZ", "Europe/Bärlin"), "usage");
    assertThat(unknown.exit()).isOne();
    assertThat(unknown.err()).contains("is no known time zone");
    assertThat(surfaces.as("root", Map.of("TZ", "Europe/Bärlin"), summer.id + " -b").err())
        .doesNotContain("time zone");
  }

  @Test
  void aUserReadsASpanBeyondMaxQueryTimeRange() {
    for (long days : List.of(10L, 25L, 40L)) {
      of(ANN, "wide", MadeJob.endedAgo(days * DAY, HOUR)).with("job_name", "wide").insert();
    }
    String selection = "-r wide -S now-45days -u " + ANN;

    assertThat(surfaces.agreedOnTotals(ANN, selection))
        .isEqualTo(surfaces.agreedOnTotals("root", selection));
    assertThat(values(surfaces.as(ANN, "list -j " + selection).checked(), "job_id")).hasSize(3);
    assertThat(surfaces.as(ANN, "advise --backtest -j " + selection).checked())
        .isEqualTo(root("advise --backtest -j " + selection));
  }

  @Test
  void aSegmentationFaultIsNamed() {
    MadeJob job =
        of(BOB, "segfault", MadeJob.lasting(600))
            .with("state", FAILED)
            .with("exit_code", 139 << 8)
            .insert();

    assertThat(textsOf(job))
        .allSatisfy((surface, text) -> assertThat(text).as(surface).contains("139", "SIGSEGV"));
  }

  @Test
  void aGpuAtOnePercentIsNotIdle() {
    LongToDoubleFunction load = t -> t < 2 * HOUR ? 90 : 1;
    MadeJob ended =
        stored(
            onGpu(BOB, "stuck", MadeJob.lasting(6 * HOUR), load)
                .with("state", TIMEOUT)
                .with("timelimit", 360));
    MadeJob running = onGpu(BOB, "stuck", MadeJob.running(6 * HOUR), load).insert();

    assertThat(textsOf(ended))
        .allSatisfy(
            (surface, text) -> assertThat(text).as(surface).doesNotContain("no activity", "hung"));
    assertThat(root("" + running.id)).doesNotContain("idle since");
    assertThat(json(root("top -j -a -r stuck")).elements().getFirst().at("idle_gpus"))
        .isEqualTo(Json.of(0));
    assertThat(root("guard --replay -S now-2days -j")).isEqualTo("[]\n");
    assertThat(root("usage -r stuck --format html")).doesNotContain("stood still");
  }

  @Test
  void aGpuAtFortyPercentHasNeitherANoteNorACause() {
    MadeJob job = stored(onGpu(ANN, "forty", MadeJob.lasting(4 * HOUR), _ -> 40));

    assertThat(textsOf(job))
        .allSatisfy(
            (surface, text) -> assertThat(text).as(surface).doesNotContain("GPU utilization was"));
    assertThat(surfaces.agreedOnTotals("root", "-a -r forty").at("wasted_gpu_hours").number())
        .hasValue(2.4);
    assertThat(root("usage -r forty --format html")).contains("" + job.id).doesNotContain(LOW_GPU);
  }

  @Test
  void aSitesRuleReachesUsageAndTheDigest() {
    MadeJob job = stored(onGpu(ANN, "strict", MadeJob.lasting(4 * HOUR), _ -> 40));

    assertThat(textsOf(job))
        .allSatisfy((surface, text) -> assertThat(text).as(surface).contains("We expect more."));
    assertThat(root("usage -r strict --format html")).contains(LOW_GPU);
    assertThat(inDigest(job)).contains("We expect more.");
  }

  @Test
  void aTimeOutWithIdleGpusIsNotToldToAskForMoreTime() throws IOException {
    MadeJob job =
        stored(
            onGpu(BOB, "main", MadeJob.lasting(DAY), t -> t < 14 * HOUR ? 90 : 0)
                .with("job_name", "deadlock")
                .with("state", TIMEOUT)
                .with("timelimit", 24 * 60));
    Map<String, String> texts = new HashMap<>(textsOf(job));
    texts.put("the digest", inDigest(job));

    assertThat(texts)
        .allSatisfy(
            (surface, text) ->
                assertThat(text)
                    .as(surface)
                    .contains("GPUs show no activity after 14:00")
                    .doesNotContain("--time="));
    assertThat(root("usage -u " + BOB + " -r main --format html")).contains("stood still");
    assertThat(advised(BOB, "deadlock", "--time=24:00:00 --gres=gpu:1"))
        .noneMatch(word -> word.startsWith("--time="));
  }

  @Test
  void withoutSummariesTheReportAndAdviseAskForTheSameMemory() throws IOException {
    List<MadeJob> runs =
        LongStream.of(3, 2, 1)
            .mapToObj(
                days ->
                    of(ANN, "main", MadeJob.endedAgo(days * DAY, HOUR))
                        .with("job_name", "counted")
                        .with("admin_comment", "JS1:None")
                        .with("tres_alloc", "1=4,2=65536,4=1")
                        .with("submit_line", "sbatch --mem=64G --wrap=counted")
                        .insert()
                        .step(0, 0, HOUR, 4.0 * HOUR, 1, 5.5 * GB))
            .toList();

    List<String> memory =
        advised(ANN, "counted", "--mem=64G").stream()
            .filter(word -> word.startsWith("--mem="))
            .toList();

    assertThat(memory).singleElement().isNotEqualTo("--mem=64G");
    assertThat(root("" + runs.getLast().id)).contains("#SBATCH " + memory.getFirst());
  }

  /** list, the Jobs page and usage have just these jobs in the partition and the accounts. */
  private static void assertSelects(String partition, String accounts, MadeJob... jobs) {
    List<String> ids = Stream.of(jobs).map(job -> "" + job.id).toList();
    String selection = "-a -r " + partition + " -A " + accounts;
    String page =
        surfaces
            .browser()
            .ok("/jobs?user=*&partition=" + partition + "&account=" + accounts)
            .text();

    assertThat(values(root("list -j " + selection), "job_id"))
        .containsExactlyInAnyOrderElementsOf(ids);
    assertThat(Pattern.compile("<b>(\\d+)</b>").matcher(page).results().map(id -> id.group(1)))
        .containsExactlyInAnyOrderElementsOf(ids);
    assertThat(surfaces.agreedOnTotals("root", selection).at("jobs"))
        .isEqualTo(Json.of(jobs.length));
  }

  /** What each surface for one job says, on one line. */
  private static Map<String, String> textsOf(MadeJob job) {
    Json api =
        SharedLab.soon()
            .until(
                () -> surfaces.browser().ok("/api/v1/jobs/" + job.id).json(),
                answer -> answer.at("measuring") == Json.Word.FALSE);
    return Map.of(
        "the report", root("" + job.id).replaceAll("\\s+", " "),
        "the API", JsonWriter.compact(api),
        "the explorer", surfaces.browser().ok("/jobs/" + job.id).text().replaceAll("\\s+", " "));
  }

  /** The part of its owner's mail that is about the job. */
  private static String inDigest(MadeJob job) {
    return Stream.of(root("digest --dry-run").split("(?m)^(?=Job \\d|To: )", -1))
        .filter(part -> part.startsWith("Job " + job.id))
        .findFirst()
        .orElseThrow()
        .replaceAll("\\s+", " ");
  }

  private static List<String> advised(String user, String name, String options) throws IOException {
    Path script =
        Files.writeString(site.tree().resolve(name), "#!/bin/sh\n#SBATCH " + options + "\n");
    Json advice = json(surfaces.as(user, "advise -j " + script).checked());
    assertThat(advice.at("runs").number().orElse(0)).isPositive();
    return advice.at("sbatch").elements().stream().map(word -> word.text().orElseThrow()).toList();
  }

  private static MadeJob of(String user, String partition, MadeJob job) {
    return job.with("job_name", partition).ownedBy(user, user).with("partition", partition);
  }

  /** Its cores are busy throughout. */
  private static MadeJob onGpu(
      String user, String partition, MadeJob job, LongToDoubleFunction load) {
    return of(user, partition, job)
        .holding(1, 4, 1)
        .gpu(load)
        .cgroup(1, 4, t -> 3.4 * t, _ -> 12 * GB);
  }

  /** Ten minutes from that time. */
  private static MadeJob at(String time, String partition) {
    return of(
        ANN,
        partition,
        MadeJob.endedAgo(Instant.parse(time).until(Instant.now()).toSeconds() - 600, 600));
  }

  private static MadeJob stored(MadeJob job) {
    SharedLab.set(job.id, "admin_comment", "JS1:" + root("-b " + job.insert().id).strip());
    return job;
  }

  private static String root(String words) {
    return surfaces.as("root", words).checked();
  }

  private static List<String> values(String array, String key) {
    return json(array).elements().stream().map(item -> item.at(key).text().orElseThrow()).toList();
  }
}
