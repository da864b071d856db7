package jobstats.lab.web;

import static jobstats.lab.web.WebLab.ACCOUNT_MANAGER;
import static jobstats.lab.web.WebLab.EXPLORER;
import static jobstats.lab.web.WebLab.MANAGER;
import static jobstats.lab.web.WebLab.OTHER;
import static jobstats.lab.web.WebLab.OWNER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import jobstats.core.json.Json;
import jobstats.lab.cluster.NodeMonthRows;
import jobstats.lab.synthetic.SyntheticJob;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;

/** The pages and routes that say why a job died or was slow, and what a workflow should ask for. */
class CausesIT {
  @Test
  void aCrashedStepIsShownAndAHealthyJobsStepsAreFolded() {
    long id = TroubledJobs.crashed().id();
    Visitor owner = EXPLORER.browserOf(OWNER);
    Json job = settled(owner, "/api/v1/jobs/" + id);
    Json steps = job.at("sections").at("steps");
    assertThat(steps.at("notable")).isEqualTo(Json.Word.TRUE);
    assertThat(texts(steps.at("rows"), "name")).containsExactly("batch", "mesh", TroubledJobs.STEP);
    assertThat(steps.at("rows").elements().getLast().at("signal").number()).hasValue(11);
    assertThat(texts(job.at("sections").at("programs").at("rows"), "program"))
        .containsExactly("solver", "python3");
    assertThat(texts(job.at("sections").at("io").at("rows"), "source"))
        .containsExactly("processes", "lustre", "infiniband");
    assertThat(texts(job.at("notes"), "message"))
        .anyMatch(note -> note.contains(TroubledJobs.STEP));
    assertThat(page(owner, "/jobs/" + id))
        .contains("<h2>Steps</h2>", "&lt;i&gt;solve", "SIGSEGV", "/jobs/" + id + "/compare?")
        .doesNotContain("section-steps", TroubledJobs.STEP);
    assertThat(
            texts(
                owner
                    .ok("/api/v1/jobs/" + id + "/series?plot=files")
                    .json()
                    .at("plots")
                    .elements()
                    .getFirst()
                    .at("lines"),
                "kind"))
        .contains("mean", "node");

    SyntheticJob healthy = WebLab.storedJob();
    TroubledJobs.addStep(healthy, 0, "mesh", 0);
    assertThat(page(owner, "/jobs/" + healthy.id())).contains("<details id=\"section-steps\">");
  }

  @Test
  void aRunIsComparedOnlyWithWhatItsViewerMaySee() {
    TroubledJobs.SlowRun slow = TroubledJobs.slowRun();
    String path = "/jobs/" + slow.id() + "/compare";
    Json all = settled(EXPLORER.shellOf(MANAGER), "/api/v1" + path);
    assertThat(all.at("ratio").number()).hasValue(1.98);
    assertThat(texts(all.at("neighbours"), "job_id")).containsExactly("" + slow.neighbour());

    Visitor owner = EXPLORER.browserOf(OWNER);
    Json own = settled(owner, "/api/v1" + path);
    assertThat(texts(own.at("others"), "job_id")).hasSize(5).contains("" + slow.unmanaged());
    assertThat(own.at("neighbours").elements()).isEmpty();
    assertThat(page(owner, path))
        .contains(
            "98% longer", "What differs", "hidden from you", "/jobs/" + slow.unmanaged() + "?")
        .doesNotContain("" + slow.neighbour());
    assertThat(
            texts(
                settled(EXPLORER.shellOf(ACCOUNT_MANAGER), "/api/v1" + path).at("others"),
                "job_id"))
        .hasSize(4)
        .doesNotContain("" + slow.unmanaged());

    assertThat(page(owner, path + "?with=" + slow.unmanaged()))
        .contains("100% longer than job " + slow.unmanaged());
    Visitor.Reply hidden = owner.get(path + "?with=" + slow.neighbour());
    assertThat(hidden.status()).isEqualTo(404);
    assertThat(hidden.text()).contains("is unknown on", "name=\"with\"");
    assertThat(owner.get("/api/v1" + path + "?with=" + slow.id()).status()).isEqualTo(400);
    assertThat(owner.get("/api/v1" + path + "?with=x").status()).isEqualTo(400);
    String first = "/jobs/" + slow.unmanaged() + "/compare";
    assertThat(page(owner, first)).contains("No earlier run of script");
    soon().until(() -> owner.get("/api/v1" + first).status() == 409);
  }

  @Test
  void aWorkflowGetsItsAdviceInItsToolsForm() {
    long task = TroubledJobs.workflow(OWNER, "flows");
    String query = "/workflows?account=flows&" + TroubledJobs.DAYS;
    Visitor owner = EXPLORER.browserOf(OWNER);
    Json tasks = settled(owner, "/api/v1" + query).at("tasks");
    assertThat(texts(tasks, "task")).containsExactly("ALIGN_BWA", "sort_reads");
    Json process = tasks.elements().getFirst();
    assertThat(process.at("runs").number()).hasValue(10);
    assertThat(process.at("advised_memory_bytes").number().orElseThrow())
        .isStrictlyBetween(
            process.at("peak_memory_bytes").number().orElseThrow(),
            process.at("memory_bytes").number().orElseThrow());
    assertThat(page(owner, query)).contains("ALIGN_BWA", "format=nextflow", "format=snakemake");
    soon()
        .untilAsserted(
            () -> {
              Visitor.Reply file = owner.get("/api/v1" + query + "&format=nextflow");
              assertThat(file.text()).contains("withName: 'ALIGN[_:]BWA'", "memory = ");
              assertThat(file.header("Content-Disposition")).contains("advice.config");
              assertThat(owner.get("/api/v1" + query + "&format=snakemake").text())
                  .contains("sort_reads:mem_mb=");
            });
    assertThat(page(owner, "/jobs/" + task)).contains("withName").doesNotContain("#SBATCH");
    assertThat(owner.get("/api/v1" + query + "&format=cwl").status()).isEqualTo(400);

    Visitor partial = EXPLORER.shellOf(ACCOUNT_MANAGER);
    assertThat(settled(partial, "/api/v1" + query + "&user=" + OWNER).at("tasks").elements())
        .isEmpty();
    soon().until(() -> partial.get("/api/v1" + query + "&format=nextflow").status() == 404);

    TroubledJobs.workflow(OTHER, "flows");
    Visitor manager = EXPLORER.browserOf(MANAGER);
    assertThat(page(manager, query + "&user=*"))
        .contains("several users")
        .doesNotContain("format=nextflow");
    soon().until(() -> manager.get("/api/v1" + query + "&user=*&format=nextflow").status() == 400);
  }

  @Test
  void managersAreToldOfSlowAndFailingNodes() {
    TroubledJobs.nodeMonth();
    Visitor manager = EXPLORER.browserOf(MANAGER);
    Json report = settled(manager, "/api/v1/nodes?" + TroubledJobs.DAYS);
    assertThat(texts(report.at("nodes"), "node"))
        .hasSize(3)
        .containsAll(NodeMonthRows.SLOW)
        .contains(NodeMonthRows.FAILING);
    assertThat(page(manager, "/nodes?" + TroubledJobs.DAYS))
        .contains("made017", "longer than the same workloads", "href=\"/nodes\"");
    assertThat(EXPLORER.browserOf(OWNER).ok("/jobs").text()).doesNotContain("href=\"/nodes\"");
    assertThat(manager.get("/api/v1/nodes?from=2001-01-01").text()).contains("at most 366 days");
    assertThat(manager.get("/nodes?from=2999-01-01&to=2999-01-02").status()).isEqualTo(400);
  }

  @Test
  void usageIsGroupedByWorkload() {
    long id = WebLab.storedJob().id();
    WebLab.set(
        id,
        Map.of(
            "job_name",
            "nf-COUNT_KMERS_(a)",
            "submit_line",
            "sbatch .command.run",
            "mod_time",
            Instant.now().getEpochSecond()));
    Visitor owner = EXPLORER.browserOf(OWNER);
    soon()
        .untilAsserted(
            () ->
                assertThat(owner.ok("/usage?by=workload").text())
                    .containsPattern("aria-current=\"true\">Workload<")
                    .contains("COUNT_KMERS (Nextflow process)"));
  }

  private static Json settled(Visitor visitor, String target) {
    return soon()
        .until(
            () -> visitor.ok(target).json(), answer -> answer.at("measuring") == Json.Word.FALSE);
  }

  private static String page(Visitor visitor, String target) {
    return soon()
        .until(() -> visitor.ok(target).text(), text -> text.contains("data-refresh=\"0\""));
  }

  private static ConditionFactory soon() {
    return await()
        .atMost(Duration.ofMinutes(1))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(300))
        .pollInSameThread();
  }

  private static List<String> texts(Json rows, String key) {
    return rows.elements().stream().map(row -> row.at(key).text().orElseThrow()).toList();
  }
}
