package jobstats.lab.e2e;

import static java.util.Map.entry;
import static jobstats.lab.e2e.Comments.json;
import static jobstats.lab.e2e.MadeJob.GB;
import static jobstats.lab.e2e.SharedLab.lab;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import jobstats.core.json.Json;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.web.Spike;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs whose samples mislead get their true figures, and the same ones on every surface. */
@Execution(ExecutionMode.CONCURRENT)
class AwkwardJobsIT {
  private static final int REQUEUED = 0x400;
  private static final int RESIZING = 0x2000;

  private static Site site;
  private static Surfaces surfaces;

  @BeforeAll
  static void install() throws IOException {
    site = withEnergy(SharedLab.siteForPastJobs());
    surfaces = new Surfaces(lab(), site);
  }

  @AfterAll
  static void stop() {
    surfaces.close();
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void aSuspensionIsNoRunTime(boolean scrapedMeanwhile) {
    MadeJob job =
        MadeJob.lasting(7200)
            .holding(1, 4, 1)
            .with("time_suspended", 5400)
            .with("timelimit", 40)
            .scrapedAt(7, t -> scrapedMeanwhile || t < 900 || t >= 6300)
            .cgroup(1, 4, t -> 4 * (t - Math.clamp(t - 900, 0, 5400)), _ -> 12 * GB)
            .gpu(t -> t < 900 || t >= 6300 ? 80 : 0);

    assertThat(surfaces.agreedOn(stored(job)))
        .contains(
            entry("cpu", "100"),
            entry("gpu", "80"),
            entry("seconds", "1800"),
            entry("incomplete", "false"));
    assertThat(listed(job, "time_efficiency")).isEqualTo(75);
    assertThat(listed(job, "core_hours")).isEqualTo(2);
    assertThat(
            json(site.jobstats("energy", "" + job.id, "-j").checked())
                .at("parts")
                .at("cpu")
                .at("kwh"))
        .isEqualTo(json("0.01"));
    assertThat(report(job)).contains("Suspended: 01:30:00", "None.");
  }

  @Test
  void aSuspendedJobsSummaryFromAnEarlierReleaseIsPutRight() {
    MadeJob job =
        MadeJob.lasting(7200)
            .holding(1, 4, 1)
            .with("time_suspended", 5400)
            .with(
                "admin_comment",
                pack(
                    "{'nodes':{'n':{'total_time':7200,'cpus':4,'gpu_utilization':{'0':20}}},'total_time':7200,'gpus':1,'energy':{'cpu_est':144000,'gpu':360000}}"))
            .insert();

    assertThat(surfaces.agreedOn(job.id))
        .contains(entry("cpu", "100"), entry("gpu", "80"), entry("energy", "110"));
  }

  @ParameterizedTest
  @CsvSource({"300, 3300, 17", "0, 3540, 2"})
  void aHoleMakesItIncompleteAndBooksNoWaste(long from, long to, int seen) {
    MadeJob job =
        MadeJob.lasting(3600)
            .holding(1, 4, 1)
            .scrapedAt(7, t -> t < from || t >= to)
            .cgroup(1, 4, t -> t / 100.0, _ -> GB)
            .gpu(_ -> 0);

    assertThat(surfaces.agreedOn(stored(job))).contains(entry("incomplete", "true"));
    assertThat(100 * listed(job, "wasted_gpu_hours")).isCloseTo(seen, within(1.5));
    assertThat(100 * listed(job, "wasted_core_hours") / 4).isCloseTo(seen, within(1.5));
    assertThat(report(job))
        .containsPattern("cover (" + seen + "|" + (seen - 1) + ")% of")
        .doesNotContain("--mem", "never seen");
  }

  @Test
  void twoLostScrapesAreNoFault() {
    MadeJob job =
        MadeJob.lasting(600)
            .scrapedAt(7, t -> t < 100 || t > 160)
            .cgroup(1, 4, t -> 4 * t, _ -> GB);

    assertThat(surfaces.agreedOn(stored(job)))
        .contains(entry("cpu", "100"), entry("incomplete", "false"));
  }

  @ParameterizedTest
  @CsvSource({"60, 1", "89, 0", "119, 29", "190, 11"})
  void aShortBusyJobIsBusyAlsoWithoutItsSamples(long seconds, long firstScrape) {
    MadeJob job =
        MadeJob.lasting(seconds)
            .scrapedAt(firstScrape, _ -> true)
            .cgroup(1, 4, t -> 4 * t, _ -> GB);

    assertThat(surfaces.agreedOn(stored(job))).contains(entry("cpu", "100"));
    try (Site later =
        SharedLab.siteForPastJobs()
            .set("prometheus.url", "http://127.0.0.1:" + FreePorts.block(1))) {
      assertThat(later.jobstats("" + job.id).checked()).contains("|100%]");
    }
  }

  @Test
  void aCounterThatStartsAgainKeepsItsFirstHalf() {
    MadeJob job =
        MadeJob.lasting(3600)
            .scrapedAt(0, _ -> true)
            .cgroup(1, 4, t -> 4 * (t > 1800 ? t - 1800 : t), _ -> GB);

    assertThat(surfaces.agreedOn(stored(job))).contains(entry("cpu", "100"));
  }

  @Test
  void aRequeuedJobHasItsOwnSamplesAndNamesItsEarlierAttempt() {
    MadeJob first =
        MadeJob.lasting(5 * 3600)
            .holding(1, 4, 4)
            .with("state", REQUEUED)
            .cgroup(1, 4, t -> t, _ -> 15 * GB)
            .insert();
    MadeJob second =
        first
            .next(130, 1200)
            .cgroup(1, 4, t -> t < 30 ? 18_000 : 2 * t, t -> t < 30 ? 15 * GB : 4000.0 * (1 << 20))
            .insert();
    site.epilog(second.id);
    lab().awaitRows(second.id, "is stored", rows -> !rows.getLast().comment().isEmpty());

    assertThat(surfaces.agreedOn(second.id))
        .contains(entry("cpu", "50"), entry("memory", "25"), entry("seconds", "1200"));
    assertThat(report(second))
        .contains("Earlier Attempts")
        .containsPattern("REQUEUED +05:00:00 +20\\.0 +20\\.0");
    assertThat(
            surfaces
                .browser()
                .get("/api/v1/jobs/" + second.id)
                .json()
                .at("earlier_attempts")
                .elements())
        .singleElement()
        .satisfies(attempt -> assertThat(attempt.at("seconds")).isEqualTo(Json.of(18_000)));
    assertThat(site.jobstats("list", "--jobs", "" + second.id).err())
        .contains("1 earlier attempt", "-D");
    assertThat(site.jobstats("list", "--jobs", "" + second.id, "-D", "--format=csv").out().lines())
        .hasSize(3);
  }

  @Test
  void withoutASummaryAllTasksMemoryCounts() {
    MadeJob job =
        MadeJob.lasting(40)
            .with("admin_comment", "JS1:Short")
            .insert()
            .step(0, 0, 40, 120, 8, 8 * 1.86 * GB);

    assertThat(surfaces.agreedOn(job.id)).contains(entry("cpu", "75"), entry("memory", "95"));
    assertThat(report(job)).contains("page cache");
  }

  /** Slurm gives the later row either the time of the resize or the job's own start. */
  @ParameterizedTest
  @CsvSource({"true", "false"})
  void aResizedJobIsAllItsRows(boolean keepsStart) {
    MadeJob wide =
        MadeJob.lasting(1800)
            .holding(2, 4, 0)
            .with("state", RESIZING)
            .cgroup(1, 4, t -> 4 * t, _ -> 12_000.0 * (1 << 20))
            .cgroup(2, 4, t -> 4 * t, _ -> 12_000.0 * (1 << 20))
            .insert();
    MadeJob narrow = wide.next(0, 1800).cgroup(1, 4, _ -> 7200, _ -> GB);
    narrow.with("time_start", keepsStart ? wide.start : narrow.start);

    assertThat(surfaces.agreedOn(stored(narrow)))
        .contains(
            entry("cpu", "67"),
            entry("memory", "75"),
            entry("seconds", "3600"),
            entry("energy", "30"));
    assertThat(listed(narrow, "core_hours")).isEqualTo(6);
    assertThat(listed(narrow, "core_hours", "-s", "completed", "-S", "now-3days")).isEqualTo(6);
    assertThat(
            site.jobstats(
                    "list",
                    "--jobs",
                    "" + wide.id,
                    "-s",
                    "failed",
                    "-S",
                    "now-3days",
                    "--format=json")
                .checked())
        .isEqualTo("[]\n");
    assertThat(json(site.jobstats("" + wide.id, "-j").checked()).at("nodes").members()).hasSize(2);
  }

  @Test
  void aResizeIsNoStartInTheFootprint() {
    long longAgo = Instant.parse("2024-03-01T00:00:00Z").getEpochSecond();
    MadeJob first = MadeJob.lasting(0).holding(1, 4, 2).with("state", RESIZING);
    first
        .next(0, 0)
        .holding(1, 4, 1)
        .with("time_submit", longAgo + 3600)
        .with("time_eligible", longAgo + 3600)
        .with("time_start", longAgo + 3600)
        .with("time_end", longAgo + 7200)
        .insert();
    first
        .with("time_submit", longAgo)
        .with("time_eligible", longAgo)
        .with("time_start", longAgo)
        .with("time_end", longAgo + 3600)
        .insert();

    Json footprint =
        json(site.jobstats("footprint", "-S", "2024-02-28", "-E", "2024-03-03", "-j").checked());
    assertThat(footprint.at("starts")).isEqualTo(Json.of(1));
    assertThat(footprint.at("groups").at("root").at("card_hours")).isEqualTo(Json.of(3));
  }

  @Test
  void anotherWritersSummaryThatLacksNodesCountsForThoseThatItHas() {
    String account = "totals" + System.nanoTime();
    MadeJob partial =
        MadeJob.lasting(3600)
            .holding(4, 32, 0)
            .with("account", account)
            .with(
                "admin_comment",
                pack("{'nodes':{'n':{'total_time':115200,'cpus':32}},'total_time':3600,'gpus':0}"))
            .insert();
    MadeJob idle =
        MadeJob.lasting(3600)
            .holding(1, 32, 0)
            .with("account", account)
            .with(
                "admin_comment",
                pack("{'nodes':{'n':{'total_time':0,'cpus':32}},'total_time':3600,'gpus':0}"))
            .insert();

    assertThat(surfaces.agreedOn(partial.id))
        .contains(entry("cpu", "100"), entry("incomplete", "true"));
    Json total =
        json(site.jobstats(
                    "list", "--jobs", partial.id + "," + idle.id, "--by=account", "--format=json")
                .checked())
            .elements()
            .getFirst();
    assertThat(
            Stream.of("cpu_efficiency", "core_hours", "wasted_core_hours")
                .map(key -> total.at(key).number().orElseThrow()))
        .containsExactly(50.0, 160.0, 32.0);
    SharedLab.soon()
        .untilAsserted(
            () ->
                assertThat(
                        surfaces
                            .browser()
                            .get("/jobs?user=*&account=" + account)
                            .text()
                            .replaceAll("(<[^>]*>|\\s)+", " "))
                    .contains("CPU efficiency 50% 160 core-hours held; 32.0 seen idle"));
  }

  @Test
  void aJobMarkedAsWithoutDataIsMeasuredOnceItHasSome() {
    MadeJob job =
        MadeJob.lasting(600)
            .with("admin_comment", "JS1:None")
            .cgroup(1, 4, t -> 3 * t, _ -> GB)
            .insert();

    assertThat(report(job)).contains(" 75%]");
    SharedLab.soon()
        .until(
            () ->
                surfaces
                    .browser()
                    .get("/api/v1/jobs/" + job.id)
                    .json()
                    .at("cpu_percent")
                    .equals(Json.of(75)));
  }

  @Test
  void energyIsMeasuredHoweverManyJobsAreAskedFor() {
    List<String> ids =
        Stream.generate(
                () ->
                    MadeJob.lasting(1800)
                        .holding(1, 4, 1)
                        .cgroup(1, 4, t -> t, _ -> GB)
                        .gpu(_ -> 50)
                        .insert())
            .limit(4)
            .map(job -> "" + job.id)
            .toList();

    assertThat(site.jobstats(ids.toArray(String[]::new)).checked().lines())
        .filteredOn(line -> line.contains("GPU: 100 Wh (measured)"))
        .hasSize(4);
    Run list = site.jobstats("list", "--jobs", ids.getFirst());
    assertThat(list.out()).contains(">0.010");
    assertThat(list.err()).contains("lack");
  }

  @Test
  void carbonIsWeightedByPowerOnEverySurface() throws IOException {
    MadeJob job =
        MadeJob.lasting(7200)
            .holding(1, 4, 1)
            .cgroup(1, 4, t -> t, _ -> GB)
            .gpu(_ -> 50, t -> t < 3600 ? 380 : 80);
    try (Site varying = withEnergy(SharedLab.siteForPastJobs()).unset("carbon")) {
      Path grid =
          Files.writeString(
              varying.tree().resolve("grid.csv"),
              "time,intensity\n%d,100\n%d,600\n".formatted(job.start, job.start + 3600));
      try (Surfaces all = new Surfaces(lab(), varying.set("carbon.csv", grid))) {
        varying.epilog(job.insert().id);
        SharedLab.awaitComment(job.id);
        // 400 Wh at 100 g, then 100 Wh at 600 g. By time it would be 175 g.
        assertThat(Double.parseDouble(all.agreedOn(job.id).get("carbon")))
            .isCloseTo(100, within(1.0));
      }
    }
  }

  @Test
  void withoutTheControllerNoEstimateIsStoredOrShown() throws IOException {
    MadeJob job = MadeJob.lasting(600).cgroup(1, 4, t -> t, _ -> GB).insert();
    try (Site cut = withEnergy(SharedLab.siteForPastJobs())) {
      Path bin = Files.createDirectory(cut.tree().resolve("slurm"));
      Files.createSymbolicLink(bin.resolve("sacct"), Path.of("/usr/bin/sacct"));
      Files.createSymbolicLink(bin.resolve("scontrol"), Path.of("/bin/false"));
      cut.set("slurm.bin_dir", bin).epilog(job.id);

      assertThat(Comments.unpack(SharedLab.awaitComment(job.id)))
          .contains("cpus")
          .doesNotContain("energy");
      Run energy = cut.jobstats("energy", "" + job.id, "-j");
      assertThat(json(energy.out()).at("energy_kwh")).isEqualTo(Json.Word.NULL);
      assertThat(energy.err()).contains("scontrol");
    }
  }

  @Test
  void plotsLeaveOutNodesThatTheJobDidNotHave() {
    MadeJob job =
        MadeJob.lasting(600)
            .cgroup(1, 4, t -> t, _ -> GB)
            .cgroup(9, 4, t -> 4 * t, _ -> 15 * GB)
            .insert();

    assertThat(surfaces.browser().get("/api/v1/jobs/" + job.id + "/series").text())
        .contains(job.node(1))
        .doesNotContain(job.node(9));
    assertThat(site.jobstats("" + job.id, "--timeline").checked()).contains("] max 25%");
  }

  @Test
  void anImpossibleSampleLeavesNoHoleInALargePlot() {
    MadeJob job =
        MadeJob.lasting(3600)
            .holding(1, 4, 1)
            .cgroup(1, 4, t -> t, t -> t == 1807 ? 0x1p64 : GB)
            .gpu(t -> t == 1807 ? 0x1p32 : 50)
            // The allocation is what decides that there are too many samples to fetch.
            .with("tres_alloc", "1=8000,4=1000,1001=1000")
            .insert();

    assertThat(Spike.peaks(surfaces.browser().get("/api/v1/jobs/" + job.id + "/series").json()))
        .contains(entry("gpu", 50.0), entry("memory", GB));
    assertThat(surfaces.browser().get("/api/v1/jobs/" + job.id + "/series").text())
        .doesNotContainPattern("(50|1073741824),(null,)+(50|1073741824)");
  }

  @Test
  void aPlainGpuJobFitsInSacctsUsualWidth() {
    MadeJob job =
        MadeJob.lasting(1000)
            .holding(1, 4, 1)
            .cgroup(1, 4, t -> 3.217 * t, t -> 3.1416 * GB + t)
            .gpu(t -> t % 97);
    try (Site plain = SharedLab.siteForPastJobs()) {
      plain.epilog(job.insert().id);

      assertThat(SharedLab.awaitComment(job.id)).hasSizeLessThanOrEqualTo(250);
    }
  }

  @Test
  void anArrayIsAllItsTasks() {
    List<MadeJob> tasks = Stream.generate(() -> MadeJob.lasting(1800)).limit(3).toList();
    long array = tasks.getLast().id;
    for (int i = 0; i < tasks.size(); i++) {
      stored(
          tasks
              .get(i)
              .with("id_array_job", array)
              .with("id_array_task", i + 1)
              .cgroup(1, 4, t -> t, _ -> GB));
    }

    Json bill = json(site.jobstats("energy", "" + array, "-j").checked());
    assertThat(List.of(bill.at("jobs"), bill.at("energy_kwh"), bill.at("emissions_g")))
        .containsExactly(Json.of(3), json("0.03"), Json.of(6));
    assertThat(report(tasks.getLast())).contains("Energy: 30 Wh");
    Run raw = site.jobstats("" + array, "-j");
    assertThat(json(raw.out()).at("nodes").members()).containsOnlyKeys(tasks.getLast().node(1));
    assertThat(raw.err()).contains(array + "_3");
  }

  @Test
  void aHugeArrayFitsOnAPage() {
    long first = SharedLab.pastIds(100_000);
    long end = Instant.parse("2023-03-01T00:00:00Z").getEpochSecond();
    lab()
        .sql(
            """
            SET sql_mode = '';
            INSERT INTO %s (id_job, id_array_job, id_array_task, job_name, account, id_assoc, `partition`,
              het_job_offset, state, timelimit, time_submit, time_eligible, time_start, time_end,
              nodes_alloc, nodelist, tres_alloc, admin_comment)
            SELECT %2$d + seq, %2$d, seq, 'many', 'root', 2, 'main', 4294967294, IF(seq %% 25000 = 7, 5, 3),
              60, %3$d - 4000, %3$d - 4000, %3$d - 3600, %3$d, 1, 'n', '1=4,2=16000,4=1', '%4$s'
            FROM seq_0_to_99999\
            """
                .formatted(
                    lab().jobTable(),
                    first,
                    end,
                    pack(
                        "{'nodes':{'n':{'total_time':7200,'cpus':4}},'total_time':3600,'gpus':0}")));
    try (Site plain = SharedLab.siteForPastJobs()) {
      String report = plain.jobstats("" + first).checked();

      assertThat(report)
          .contains("99996 COMPLETED, 4 FAILED", "95th percentile", "--array=7-75007:25000");
      assertThat(report.lines()).hasSizeLessThan(100);
      assertThat(plain.jobstats("" + first, "--all-tasks").checked().lines())
          .hasSizeGreaterThan(100_000);
    } finally {
      lab().sql("DELETE FROM %s WHERE id_array_job = %d".formatted(lab().jobTable(), first));
    }
  }

  /** Each core draws 5 W. */
  private static Site withEnergy(Site plain) {
    return plain
        .set("carbon.intensity", 200)
        .set("energy.cpu_profiles", "[{name: x, cores: 10, tdp: 50}]");
  }

  private static long stored(MadeJob job) {
    site.epilog(job.insert().id).checked();
    lab()
        .awaitRows(
            job.id, "is stored", rows -> rows.stream().noneMatch(row -> row.comment().isEmpty()));
    return job.id;
  }

  private static double listed(MadeJob job, String column, String... options) {
    Stream<String> words =
        Stream.concat(
            Stream.of("list", "--jobs", "" + job.id, "--format=json"), Stream.of(options));
    return json(site.jobstats(words.toArray(String[]::new)).checked())
        .elements()
        .getFirst()
        .at(column)
        .number()
        .orElseThrow();
  }

  private static String report(MadeJob job) {
    return site.jobstats("" + job.id).checked().replaceAll("\\s+", " ");
  }

  private static String pack(String document) {
    return Comments.pack(document.replace('\'', '"'));
  }
}
