package jobstats.lab.web;

import static jobstats.lab.web.WebLab.EXPLORER;
import static jobstats.lab.web.WebLab.LAB;
import static jobstats.lab.web.WebLab.MANAGER;
import static jobstats.lab.web.WebLab.OWNER;
import static jobstats.lab.web.WebLab.PROMETHEUS;
import static jobstats.lab.web.WebLab.SITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.data.Percentage.withPercentage;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.Run;
import jobstats.lab.synthetic.GpuForm;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobsIT {
  private final Visitor owner = EXPLORER.browserOf(OWNER);

  @Test
  void theListIsPagedFilteredAndAddedUp() {
    long end = Instant.now().getEpochSecond() - 60;
    List<String> ids = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      long id = WebLab.nextId();
      WebLab.addRow(
          new SyntheticJob(
              LAB.cluster(), id, end - 3600, end, List.of(Host.named("p")), 48, 0, id));
      WebLab.set(
          id,
          Map.of(
              "account",
              "paged",
              "job_name",
              i == 0 ? "100%_<b>" : "100 of them",
              "state",
              i == 1 ? 5 : 3,
              "time_end",
              i < 4 ? end : 0));
      ids.addFirst(Long.toString(id));
    }
    List<String> seen = new ArrayList<>();
    for (Optional<String> next = Optional.of(""); next.isPresent(); ) {
      Json page = owner.get("/api/v1/jobs?account=paged&limit=2&after=" + next.get()).json();
      seen.addAll(ids(page));
      next = page.at("next").text();
    }
    assertThat(seen).isEqualTo(ids);
    assertThat(ids(owner.get("/api/v1/jobs?account=paged&state=failed").json()))
        .containsExactly(ids.get(3));
    assertThat(ids(owner.get("/api/v1/jobs?account=paged&name=100%25_").json()))
        .containsExactly(ids.get(4));
    assertThat(ids(owner.get("/api/v1/jobs?account=paged&to=2020-01-01").json())).isEmpty();
    assertThat(owner.get("/jobs?account=paged").text())
        .contains("100%_&lt;b&gt;")
        .doesNotContain("_<b>");
    Visitor manager = EXPLORER.browserOf(MANAGER);
    long wattHours =
        Math.round(
            owner.get("/api/v1/jobs/" + ids.get(3)).json().at("energy_kwh").number().orElseThrow()
                * 1000);
    await()
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(
            () ->
                assertThat(manager.get("/jobs?user=*&account=paged&state=FAILED").text())
                    .contains("48.0 core-hours held", "≈ " + wattHours + " Wh"));
  }

  @Test
  void badArgumentsAreNamed() {
    Map.of(
            "/api/v1/jobs?from=soon",
            "from must be a date",
            "/api/v1/jobs?limit=0",
            "limit must be",
            "/api/v1/jobs?after=x",
            "after must be",
            "/api/v1/jobs?state=x",
            "state must be",
            "/api/v1/jobs/7'",
            "is not a job id",
            "/api/v1/jobs?cluster=x%60",
            "no cluster")
        .forEach(
            (target, words) ->
                assertThat(owner.get(target))
                    .matches(reply -> reply.status() / 100 == 4)
                    .extracting(Visitor.Reply::text)
                    .asString()
                    .contains(words));
  }

  @Test
  void peaksSurviveBothWaysOfDownsampling() {
    Spike spike =
        Spike.endedAt(
            Instant.now().getEpochSecond(),
            LAB.cluster(),
            WebLab.nextId(),
            10,
            Duration.ofHours(84));
    spike.load(LAB, PROMETHEUS);
    WebLab.set(spike.job().id(), Map.of("id_user", WebLab.uid(OWNER)));
    String series = "/api/v1/jobs/" + spike.job().id() + "/series";
    Map<String, Double> peaks = Map.of("cpu", Spike.PEAK_CORES, "memory", Spike.PEAK_BYTES);
    assertThat(Spike.peaks(owner.get(series).json())).isEqualTo(peaks);
    assertThat(Spike.peaks(owner.get(series + "?to=" + (spike.job().start() + 30 * 3600)).json()))
        .isEqualTo(peaks);
    assertThat(Spike.peaks(owner.get(series + "?node=w0").json()))
        .isEqualTo(Map.of("cpu", 1.0, "memory", Spike.PEAK_BYTES / 8));
  }

  @Test
  void theServersReductionFindsThePeaksOfTheRawSamples() {
    long end = Instant.now().getEpochSecond() - 1;
    for (GpuForm form : GpuForm.values()) {
      long id = WebLab.nextId();
      SyntheticJob job =
          new SyntheticJob(
              LAB.cluster(),
              id,
              end - 3600,
              end,
              List.of(Host.named("a" + id), Host.named("b" + id)),
              4,
              2,
              id);
      JobMix.of(job).loadWithPower(PROMETHEUS, form);
      WebLab.addRow(job);
      String series = "/api/v1/jobs/" + id + "/series";
      Map<String, Double> raw = Spike.peaks(owner.get(series).json());
      // The allocation is what decides that there are too many samples to fetch.
      WebLab.set(id, Map.of("tres_alloc", "1=8000,4=1000,1001=1000"));
      Map<String, Double> reduced = Spike.peaks(owner.get(series).json());
      assertThat(reduced)
          .as(form.name())
          .containsOnlyKeys("cpu", "memory", "gpu", "gpu_memory", "gpu_power");
      reduced.forEach(
          (plot, peak) ->
              assertThat(peak).as(form + " " + plot).isCloseTo(raw.get(plot), withPercentage(0.1)));
    }
  }

  @Test
  void withoutPrometheusPagesShowTheStoredSummary() {
    SyntheticJob job = WebLab.storedJob();
    try (Explorer cut =
        new Explorer(
            LAB,
            WebLab.site("cut").set("prometheus.url", "http://127.0.0.1:" + FreePorts.block(1)))) {
      Visitor browser = cut.browserOf(OWNER);
      Json shown = browser.get("/api/v1/jobs/" + job.id()).json();
      assertThat(JsonWriter.sorted(shown.at("summary")))
          .isEqualTo(JsonWriter.sorted(SummaryJson.write(job.truth())));
      assertThat(browser.get("/jobs/" + job.id()).text())
          .contains("By node", job.hosts().getFirst().name());
      assertThat(browser.get("/jobs").text()).contains("<b>" + job.id() + "</b>");
      assertThat(browser.get("/api/v1/jobs/" + job.id() + "/series").text())
          .contains("is unreachable")
          .doesNotContain("prometheus.url", "127.0.0.1");
      assertThat(cut.log()).contains("Check prometheus.url");
    }
  }

  @Test
  void aJobTagsItsPhasesFromItsFirstMoment() {
    String tag = SITE.bin("jobstats") + " tag ";
    long id =
        LAB.submit(
            "set -e; "
                + tag
                + "start warm; "
                + tag
                + "start warm; "
                + tag
                + "stop warm; "
                + tag
                + "start rest; ! "
                + tag
                + "stop never");
    LAB.awaitEnd(id);
    Json job = owner.get("/api/v1/jobs/" + id).json();
    assertThat(job.at("state").text()).as(EXPLORER.log()).contains("COMPLETED");
    assertThat(job.at("phases").elements())
        .extracting(phase -> phase.at("name").text().orElseThrow())
        .containsExactly("warm", "rest");
    assertThat(job.at("phases").elements().getLast().at("stop")).isEqualTo(job.at("end"));
  }

  @Test
  void aBundleIsSavedAndCanBeUploaded(@TempDir Path directory) throws IOException {
    long id = WebLab.storedJob().id();
    Path file = directory.resolve("energyscopium_result_" + id + ".tar.gz");
    assertThat(SITE.jobstats("bundle", Long.toString(id), directory.toString()).checked())
        .isEqualTo(file + "\n");
    assertThat(LAB.run("tar", "tf", file.toString()).checked())
        .contains(id + "/energyscopium_estat_" + id + ".txt");
    assertThat(
            owner
                .get(owner.upload("ours.tar.gz", Files.readAllBytes(file)).header("Location"))
                .text())
        .contains("Devices of ours.tar.gz", "a" + id);
  }

  @Test
  void eachReasonForHavingNoBundleHasItsMessage(@TempDir Path directory) {
    long running = LAB.submit("sleep 120");
    LAB.awaitStart(running);
    long expired = WebLab.nextId();
    WebLab.addRow(
        new SyntheticJob(
            LAB.cluster(),
            expired,
            1_600_000_000,
            1_600_000_600,
            List.of(Host.named("gone")),
            1,
            0,
            1));
    String here = directory.toString();
    Map.of(
            List.of("999", here),
            "is unknown",
            List.of("" + running, here),
            "has not ended",
            List.of("" + expired, here),
            "expired",
            List.of("" + expired, here + "/none"),
            "does not exist")
        .forEach(
            (words, message) -> {
              Run run = SITE.jobstats("bundle", words.getFirst(), words.getLast());
              assertThat(run.err()).contains(message);
              assertThat(run.exit()).isEqualTo(1);
            });
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void aBundleWaitsForAnEndThatHasNotReachedTheDatabase() {
    SyntheticJob job = WebLab.storedJob();
    WebLab.set(job.id(), Map.of("time_end", 0, "state", 1));
    CompletableFuture<Void> late =
        CompletableFuture.runAsync(
            () -> WebLab.set(job.id(), Map.of("time_end", job.end(), "state", 3)),
            CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS));
    assertThat(owner.get("/api/v1/jobs/" + job.id() + "/bundle").status()).isEqualTo(200);
    late.join();
  }

  @Test
  void clockworksRoutesAnswerInItsWords() {
    Visitor anyone = EXPLORER.stranger();
    Json spec = anyone.get("/api/v1/clusters/gpu/one?gpu_name=v100l").json();
    assertThat(spec.members())
        .containsOnlyKeys("name", "vendor", "ram", "cuda_cores", "tensor_cores", "tflops_fp32")
        .containsEntry("ram", Json.of(32));
    assertThat(
            owner
                .get("/api/v1/clusters/nodes/one/gpu?node_name=v1&cluster_name=" + LAB.cluster())
                .json())
        .isEqualTo(spec);
    assertThat(anyone.get("/api/v1/clusters/gpu/list").json().elements()).contains(spec);
    Map.of(
            "gpu/one?name=none",
            "200 {}",
            "gpu/one",
            "400 \"Missing argument gpu_name.\"",
            "nodes/one/gpu?node_name=n1",
            "401 \"Authorization error.\"")
        .forEach((target, answer) -> assertThat(said(anyone, target)).isEqualTo(answer));
    Map.of(
            "nodes/one/gpu",
            "400 \"Missing argument node_name.\"",
            "nodes/one/gpu?node_name=none",
            "200 {}",
            "nodes/one/gpu?node_name=n1&cluster_name=none",
            "200 {}")
        .forEach((target, answer) -> assertThat(said(owner, target)).isEqualTo(answer));
  }

  private static String said(Visitor visitor, String target) {
    Visitor.Reply reply = visitor.get("/api/v1/clusters/" + target);
    return reply.status() + " " + reply.text().strip();
  }

  private static List<String> ids(Json page) {
    return page.at("jobs").elements().stream()
        .map(job -> job.at("job_id").text().orElseThrow())
        .toList();
  }

  @Test
  void theExplorerGivesTheReportsAdviceAndEnding() {
    long end = Instant.now().getEpochSecond() - 60;
    long id = 0;
    for (int day = 5; day >= 0; day--) {
      id = WebLab.nextId();
      WebLab.addRow(
          new SyntheticJob(
              LAB.cluster(),
              id,
              end - day * 86_400L - 3600 - day * 600L,
              end - day * 86_400L,
              List.of(Host.named("p")),
              4,
              0,
              id));
      WebLab.set(
          id,
          Map.of(
              "job_name",
              "advised",
              "timelimit",
              1440,
              "admin_comment",
              Js1.of(
                  SummaryJson.write(
                      new SyntheticJob(
                              LAB.cluster(), id, end - 3600, end, List.of(Host.named("p")), 4, 0, 1)
                          .truth()))));
    }
    String target = "/api/v1/jobs/" + id;
    List<String> lines =
        await()
            .until(
                () -> owner.get(target).json(), job -> job.at("measuring").equals(Json.Word.FALSE))
            .at("notes")
            .elements()
            .stream()
            .flatMap(note -> note.at("paste").elements().stream())
            .map(line -> line.text().orElseThrow())
            .toList();
    assertThat(lines)
        .contains("#SBATCH --time=04:50:00")
        .isEqualTo(
            WebLab.SITE
                .jobstats(Long.toString(id))
                .checked()
                .lines()
                .map(String::strip)
                .filter(line -> line.startsWith("#SBATCH"))
                .toList());

    WebLab.set(id, Map.of("state", 5, "exit_code", 127 << 8));
    assertThat(owner.get("/jobs/" + id).text()).contains("a command was not found");
  }
}
