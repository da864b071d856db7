package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.web.Explorer;
import jobstats.lab.web.Visitor;
import org.junit.jupiter.api.Test;

/** Hours of idleness, on made rows and samples: top, the report, the explorer and the replay. */
class TopIT {
  private static final long HOUR = 3600;

  private final Site site = SharedLab.siteForPastJobs();
  private final String partition = "top" + site.name();

  @Test
  void everySurfaceSaysWhoIsIdleAndSinceWhen() throws Exception {
    try (Explorer explorer = new Explorer(SharedLab.lab(), site)) {
      Visitor browser = explorer.browserOf("root");
      MadeJob never =
          running(20 * HOUR, 2)
              .with("timelimit", 24 * 60)
              .with("job_name", "<b>\u001b[31m")
              .gpuLoad(0, _ -> 0)
              .gpuLoad(1, _ -> 0)
              .insert();
      MadeJob hung =
          running(8 * HOUR, 1)
              .cgroup(1, 4, t -> 3.0 * t, _ -> 4000.0 * (1 << 20))
              .gpu(t -> t < 6 * HOUR ? 95 : 0)
              .insert();
      MadeJob half =
          running(3 * HOUR, 2)
              .gpuLoad(0, _ -> 80)
              .gpuLoad(1, t -> t < 3 * HOUR - 600 ? 80 : 0)
              .insert();

      Map<Long, Json> top = top();
      assertThat(top.keySet()).containsExactly(never.id, hung.id, half.id);
      assertIdle(top.get(never.id), 2, 20 * HOUR);
      assertIdle(top.get(hung.id), 1, 2 * HOUR);
      assertIdle(top.get(half.id), 1, 600);
      assertThat(
              List.of(
                  number(top.get(hung.id), "cpu_now"),
                  number(top.get(hung.id), "memory_now"),
                  number(top.get(hung.id), "gpu_now"),
                  number(top.get(half.id), "gpu_now")))
          .containsExactly(75.0, 25.0, 0.0, 40.0);
      assertThat(top("--idle", "30m").keySet()).containsExactly(never.id, hung.id);
      assertThat(site.jobstats("top", "-r", partition).checked())
          .contains("Longest Idle", "<b>\\x1b[31m");
      assertThat(site.jobstats(Long.toString(hung.id)).checked())
          .containsPattern("Its GPU has been idle since .*, for 0(1:59|2:00)");
      assertThat(site.jobstats("top", "-r", partition, "--gpus").checked())
          .containsPattern(half.node(1) + " +1 +\\[\\*{45,52}.?_{8,15} ?] +root " + half.id);

      Json api =
          SharedLab.soon()
              .until(
                  () -> browser.get("/api/v1/top?idle_minutes=30&partition=" + partition).json(),
                  answer -> answer.at("measuring") == Json.Word.FALSE);
      assertThat(api.at("jobs").elements()).hasSize(2);
      assertIdle(api.at("jobs").elements().getFirst(), 2, 20 * HOUR);
      SharedLab.soon()
          .untilAsserted(
              () -> {
                assertThat(browser.get("/top?partition=" + partition).text())
                    .contains("2 idle for 19:59", "&lt;b&gt;");
                assertThat(browser.get("/jobs?partition=" + partition).text())
                    .contains("2 idle for 19:59", "75%");
                assertThat(browser.get("/jobs/" + hung.id).text())
                    .contains("Its GPU has been idle since");
              });
    }
  }

  @Test
  void aGpuThatStoppedLatelyHidesNoneThatStoppedLongAgo() {
    MadeJob even =
        running(5 * HOUR, 2)
            .gpuLoad(0, t -> t < 4 * HOUR ? 80 : 0)
            .gpuLoad(1, t -> t < 4 * HOUR ? 80 : 0)
            .insert();
    MadeJob staggered =
        running(5 * HOUR, 2)
            .gpuLoad(0, t -> t < 5 * HOUR - 240 ? 80 : 0)
            .gpuLoad(1, t -> t < 2 * HOUR ? 80 : 0)
            .insert();

    Map<Long, Json> top = top();

    assertThat(top.keySet()).containsExactly(staggered.id, even.id);
    Json worst = top.get(staggered.id);
    assertIdle(worst, 2, 240);
    assertThat(number(worst, "longest_idle_seconds")).isCloseTo(3.0 * HOUR, within(70.0));
    assertThat(number(worst, "idle_gpu_seconds")).isCloseTo(3.0 * HOUR + 240, within(140.0));
    assertThat(worst.at("longest_idle_longer")).isEqualTo(Json.Word.FALSE);
    assertThat(site.jobstats("top", "-r", partition).checked()).containsPattern(" 2 +0(2:59|3:00)");
    assertThat(site.jobstats("top", "-r", partition, "--format", "csv").checked())
        .contains(",idle_gpus,idle_seconds,idle_longer,node_list,");
    assertThat(site.jobstats(Long.toString(staggered.id)).checked().replaceAll("\\s+", " "))
        .containsPattern("are idle: the first since .*, for 0(2:59|3:00).*the last for 00:0[34]");
  }

  @Test
  void whatIsNotKnownIsNotIdle() {
    MadeJob partial = running(3 * HOUR, 2).gpuLoad(0, _ -> 0).insert();
    MadeJob stale =
        running(3 * HOUR, 1).scrapedAt(7, t -> t < 3 * HOUR - 200).gpuLoad(0, _ -> 0).insert();
    MadeJob foreign =
        running(3 * HOUR, 1).gpuLoad(0, _ -> 0).with("nodelist", "elsewhere").insert();
    MadeJob gap =
        running(3 * HOUR, 1)
            .scrapedAt(7, t -> t < HOUR || t > 3 * HOUR - 1200)
            .gpuLoad(0, _ -> 0)
            .insert();
    MadeJob bursts =
        running(3 * HOUR, 1)
            .gpuLoad(0, _ -> 0)
            .gpuBusySeconds(0, t -> 5.0 * Math.floorDiv(Math.min(t, 3 * HOUR - 900), 300))
            .insert();
    MadeJob elsewhere = running(3 * HOUR, 1).gpuLoad(0, _ -> 0).otherGpuLoad(_ -> 0.9).insert();
    MadeJob resumed = running(3 * HOUR, 1).with("time_suspended", 9000).gpuLoad(0, _ -> 0).insert();

    Map<Long, Json> top = top();
    for (MadeJob unknown : List.of(partial, stale, foreign)) {
      assertThat(top.get(unknown.id).members())
          .containsEntry("idle_gpus", Json.Word.NULL)
          .containsEntry("idle_seconds", Json.Word.NULL);
    }
    assertIdle(top.get(gap.id), 1, 1200);
    assertIdle(top.get(bursts.id), 1, 900);
    assertIdle(top.get(elsewhere.id), 0, 0);
    assertIdle(top.get(resumed.id), 1, 1800);
    assertThat(top.get(resumed.id).at("idle_longer")).isEqualTo(Json.Word.TRUE);
    assertThat(withPolicy().jobstats("guard", "--dry-run", "-j").checked()).isEqualTo("[]\n");
  }

  @Test
  void aServerThatIsDownLeavesTheJobsAndSaysWhy() {
    MadeJob job = running(HOUR, 1).insert();
    site.set("prometheus.url", "http://127.0.0.1:" + FreePorts.block(1));

    Run run = site.jobstats("top", "-r", partition, "-j");

    assertThat(run.exit()).isOne();
    assertThat(run.out()).contains("\"job_id\":\"" + job.id, "\"idle_gpus\":null");
    assertThat(run.err()).contains("is unreachable");
  }

  @Test
  void theReplayFindsTheKillsAndThoseThatWereWrong() {
    MadeJob hung = past(6 * HOUR).gpuLoad(0, t -> t < HOUR ? 90 : 0).insert();
    MadeJob resumed = past(6 * HOUR).gpuLoad(0, t -> t < 3 * HOUR ? 0 : 90).insert();
    MadeJob paused = past(6 * HOUR).gpuLoad(0, t -> t > HOUR && t < 2.5 * HOUR ? 0 : 90).insert();
    past(6 * HOUR).gpuLoad(0, _ -> 0).with("time_suspended", 5 * HOUR + 600).insert();
    past(6 * HOUR).gpuLoad(0, _ -> 0).otherGpuLoad(_ -> 0.5).insert();
    past(6 * HOUR).gpuLoad(0, _ -> 0).with("tres_req", "1=4,2=16000,4=1").insert();
    past(6 * HOUR).gpuLoad(0, _ -> 50).insert();
    past(6 * HOUR).insert();

    Map<String, Json> actions = new HashMap<>();
    json(withPolicy().jobstats("guard", "--replay", "-S", "now-3days", "-j"))
        .forEach(
            action ->
                actions.put(
                    action.at("action").text().orElseThrow()
                        + " "
                        + action.at("job_id").text().orElseThrow(),
                    action));

    assertThat(actions)
        .containsOnlyKeys(
            "warn " + hung.id,
            "cancel " + hung.id,
            "warn " + resumed.id,
            "cancel " + resumed.id,
            "warn " + paused.id);
    Json kill = actions.get("cancel " + hung.id);
    assertThat(Instant.parse(kill.at("time").text().orElseThrow()).getEpochSecond() - hung.start)
        .isBetween(3 * HOUR, 3 * HOUR + 180);
    assertThat(number(kill, "gpu_hours_freed")).isCloseTo(3, within(0.05));
    assertThat(kill.at("resumed")).isEqualTo(Json.Word.FALSE);
    assertThat(actions.get("cancel " + resumed.id).at("resumed")).isEqualTo(Json.Word.TRUE);
    Run table = site.jobstats("guard", "--replay", "-S", "now-3days");
    assertThat(table.checked())
        .startsWith(
            "Of 7 jobs under a policy, 3 would have been warned and 2 cancelled, which frees 3")
        .contains("Wrong kills: 1 of 2 (50%)");
    assertThat(number(actions.get("cancel " + resumed.id), "gpu_hours_freed")).isZero();

    List<Json> trials =
        json(site.jobstats("guard", "--replay", "--try", "30m/80m,1h/2h,2h/4h", "-j"));
    assertThat(trials)
        .map(
            trial ->
                Stream.of(
                        "warn_after_seconds",
                        "warned",
                        "cancelled",
                        "wrong_kills",
                        "gpu_hours_freed")
                    .map(key -> Math.round(number(trial, key)))
                    .toList())
        .containsExactly(
            List.of(1800L, 4L, 3L, 2L, 4L),
            List.of(3600L, 3L, 2L, 1L, 3L),
            List.of(7200L, 2L, 1L, 0L, 1L));
    assertThat(table.err()).contains("no GPU samples of 1 job");
    assertThat(site.tree().resolve("guard")).doesNotExist();
  }

  @Test
  void timesAreTriedWithoutAPolicy() {
    MadeJob hung = past(6 * HOUR).gpuLoad(0, _ -> 0).insert();

    // Other tests' jobs are covered too.
    assertThat(json(site.jobstats("guard", "--replay", "--try", "1h/2h", "-j")))
        .singleElement()
        .satisfies(trial -> assertThat(number(trial, "gpu_hours_freed")).isGreaterThan(3.9));
    assertThat(site.jobstats("guard", "--replay", "--try", "1h/2h").checked())
        .startsWith("Warn After")
        .doesNotContain("" + hung.id);
    Run wrong = site.jobstats("guard", "--replay", "--try", "2h/1h");
    assertThat(wrong.exit()).isEqualTo(2);
    assertThat(wrong.err()).contains("must be longer");
  }

  private Site withPolicy() {
    return site.set("guard.state_dir", site.tree().resolve("guard"))
        .set(
            "guard.policies",
            "[{name: idle, partitions: " + partition + ", warn_after: 1h, cancel_after: 2h}]");
  }

  private MadeJob running(long seconds, int gpus) {
    return MadeJob.running(seconds).holding(1, 4, gpus).with("partition", partition);
  }

  private MadeJob past(long seconds) {
    return MadeJob.lasting(seconds).holding(1, 4, 1).with("partition", partition);
  }

  private Map<Long, Json> top(String... options) {
    Map<Long, Json> jobs = new LinkedHashMap<>();
    json(site.jobstats(
            Stream.concat(Stream.of("top", "-r", partition, "-j"), Stream.of(options))
                .toArray(String[]::new)))
        .forEach(job -> jobs.put(Long.parseLong(job.at("job_id").text().orElseThrow()), job));
    return jobs;
  }

  private static List<Json> json(Run run) {
    return JsonReader.read(run.checked(), "the output").elements();
  }

  private static double number(Json job, String key) {
    return job.at(key).number().orElseThrow(() -> new AssertionError("no " + key + " in " + job));
  }

  private static void assertIdle(Json job, int gpus, long seconds) {
    assertThat(number(job, "idle_gpus")).isEqualTo(gpus);
    assertThat(number(job, "idle_seconds")).isBetween(seconds - 70.0, (double) seconds);
  }
}
