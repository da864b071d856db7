package jobstats.lab.web;

import static jobstats.lab.web.WebLab.EXPLORER;
import static jobstats.lab.web.WebLab.LAB;
import static jobstats.lab.web.WebLab.MANAGER;
import static jobstats.lab.web.WebLab.OTHER;
import static jobstats.lab.web.WebLab.OWNER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import jobstats.core.fault.Printable;
import jobstats.core.file.TextFile;
import jobstats.core.job.JobState;
import jobstats.core.js1.Js1;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.SchemaTools;
import jobstats.lab.synthetic.SyntheticJob;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real answers of every operation, held against {@code openapi.json}. */
class OpenApiIT {
  private static final String DOCUMENT = EXPLORER.stranger().ok("/api/v1/openapi.json").text();

  /**
   * Every search reads these, to fill in a page's form. Each has a value that would change an
   * answer if it counted.
   */
  private static final Map<String, String> OF_FORMS =
      Map.ofEntries(
          Map.entry("user", OTHER),
          Map.entry("from", "2001-01-01"),
          Map.entry("to", "2001-01-02"),
          Map.entry("state", "TIMEOUT"),
          Map.entry("account", "x"),
          Map.entry("partition", "x"),
          Map.entry("name", "x-x"),
          Map.entry("attempts", "x"),
          Map.entry("idle_minutes", "x"),
          Map.entry("exact_account", "x"),
          Map.entry("account_level", "x"),
          Map.entry("by", "x"),
          Map.entry("zone", "x"),
          Map.entry("skipped", "7"),
          Map.entry("sort", "x"),
          Map.entry("reverse", "x"));

  /** What the capacity checks only to refuse or ignore it, as it shares its request with usage. */
  private static final Set<String> NOT_OF_CAPACITY =
      Set.of("user", "account", "exact_account", "account_level", "by");

  private final ApiContract contract = new ApiContract(JsonReader.read(DOCUMENT, "openapi.json"));
  private final Visitor owner = EXPLORER.shellOf(OWNER);
  private final Visitor manager = EXPLORER.shellOf(MANAGER);
  private final Map<String, Visitor> examples = new LinkedHashMap<>();

  @Test
  @Tag("full")
  void everyOperationAnswersAsTheDocumentSays() throws IOException {
    long running = LAB.submit("sleep 900", "--gres=gpu:1", "--account=managed");
    long held = LAB.submit("true", "--hold", "--array=1-3");
    long waiting = LAB.submit("true", "--dependency=afterok:" + held);
    try {
      endedJobs();
      manyJobs();
      LAB.awaitStart(running);
      queuedJobs(running, held, waiting);
      theRest();
      assertThat(contract.answered()).containsExactlyInAnyOrderElementsOf(contract.operations());

      Set<String> names = argumentsInTheSource();
      examples.forEach(
          (request, visitor) -> {
            admitsWhomItSays(request, visitor.equals(manager) ? MANAGER : OWNER);
            assertThat(names).containsAll(contract.arguments(request));
            readsNoOtherArgument(visitor, request, names);
          });
    } finally {
      LAB.run("scancel", "" + running, "" + held, "" + waiting).checked();
      owner.post("/api/v1/keys/all/revoke");
    }
  }

  @Test
  @Tag("full")
  void aPurgedJobAnswersAsTheDocumentSays() {
    long id = WebLab.storedJob().id();
    WebLab.set(id, Map.of("job_name", "purged" + id, "mod_time", Instant.now().getEpochSecond()));
    soon().until(() -> owner.ok("/api/v1/usage?by=name").text().contains("purged" + id));
    LAB.sql("DELETE FROM " + LAB.jobTable() + " WHERE id_job = " + id);

    assertThat(ask(owner, "GET /api/v1/jobs/" + id, 200).members())
        .containsKeys("purged", "used_core_hours");
  }

  @Test
  void theDocumentHasEveryRouteOfTheApiAndTheManualNamesIt() throws IOException {
    assertThat(EXPLORER.stranger().ok("/api/v1/routes").json().elements())
        .map(
            route ->
                route.at("method").text().orElseThrow()
                    + " "
                    + route.at("path").text().orElseThrow())
        .filteredOn(route -> route.contains(" /api/"))
        .containsExactlyInAnyOrderElementsOf(contract.operations());
    String manual = Files.readString(Checkout.root().resolve("docs/api.md"));
    assertThat(contract.operations())
        .allSatisfy(
            operation ->
                assertThat(manual)
                    .contains(
                        "`"
                            + operation
                                .replace("/api/v1", "")
                                .replace("{id}", "ID")
                                .replace("{key}", "KEY")
                            + "`"));
  }

  @Test
  void everyKeyHasATypeAndAMeaning() {
    List<Map.Entry<String, Json>> keys =
        parts(JsonReader.read(DOCUMENT, "openapi.json"))
            .flatMap(part -> part.at("properties").members().entrySet().stream())
            .toList();

    assertThat(keys)
        .hasSizeGreaterThan(400)
        .allSatisfy(
            key -> {
              assertThat(key.getValue().members().keySet())
                  .as("a line in ColumnKeys for " + key.getKey())
                  .containsAnyOf("type", "$ref");
              assertThat(key.getValue().at("description").text().orElse(""))
                  .as(key.getKey())
                  .endsWith(".");
            });
  }

  @Test
  void aKeyThatTheDocumentLacksIsAFault() {
    Json schema =
        contract
            .operation("GET /api/v1/jobs")
            .at("responses")
            .at("200")
            .at("content")
            .at("application/json")
            .at("schema");

    assertThat(contract.faults(schema, "{\"jobs\": []}")).isEmpty();
    assertThat(contract.faults(schema, "{\"jobs\": [], \"colour\": 1}"))
        .singleElement()
        .asString()
        .contains("colour");
    assertThat(contract.faults(schema, "{\"jobs\": [{\"raw_id\": \"7\"}]}"))
        .anyMatch(fault -> fault.contains("raw_id"));
  }

  @Test
  @Tag("full")
  void redoclyFindsNoFaultInTheDocument(@TempDir Path directory) throws IOException {
    Path file = Files.writeString(directory.resolve("openapi.json"), DOCUMENT);

    // Some operations cannot be refused, and the document grants no licence.
    Run lint =
        SchemaTools.run(
            "redocly",
            "lint",
            file.toString(),
            "--extends=recommended-strict",
            "--format=stylish",
            "--skip-rule=operation-4xx-response",
            "--skip-rule=info-license",
            "--skip-rule=info-license-strict");

    assertThat(lint.exit()).as(lint.out() + lint.err()).isZero();
  }

  private void endedJobs() {
    SyntheticJob crashed = TroubledJobs.crashed();
    String job = "GET /api/v1/jobs/" + crashed.id();
    assertThat(example(owner, job).at("sections").members())
        .containsKeys("steps", "programs", "io");
    assertThat(example(owner, job + "/series").at("plots").elements()).hasSizeGreaterThan(7);
    ask(
        owner,
        job + "/series?plot=gpu&node=a" + crashed.id() + "&from=" + (crashed.start() + 60),
        200);
    example(owner, job + "/bundle");
    ask(owner, job + "/series?plot=colour", 400);
    ask(owner, job + "/waiting", 409);
    ask(owner, job + "?cluster=elsewhere", 404);
    ask(EXPLORER.shellOf(OTHER), job, 404);
    ask(owner, "POST /api/v1/jobs/" + crashed.id() + "/tags?mark=start&name=late", 409);

    long failed = WebLab.storedJob().id();
    WebLab.set(
        failed,
        Map.of(
            "state",
            JobState.OUT_OF_MEMORY.code(),
            "id_array_job",
            failed,
            "id_array_task",
            3,
            "admin_comment",
            Js1.of(
                JsonReader.read(
                    """
                    {"nodes": {"a%1$d": {"total_memory": 8e9, "used_memory": 7.9e9, "total_time": 90.5, "cpus": 4, "SM": {"0": 0.6},
                               "gpu_total_memory": {"0": 4e10}, "gpu_used_memory": {"0": 1e9}, "gpu_utilization": {"0": 2.5}}},
                     "total_time": 600, "gpus": 2, "incomplete": true, "seen": {"cpu": 0.5, "gpu": 0.5}, "why": {"oom_kills": 1},
                     "other_memory": {"a%1$d": {"resident": 9e9, "swap": 1e9}},
                     "gpu_faults": {"a%1$d": {"0": {"xid": [48, 79], "ecc": 2, "remapped": 1}}}}
                    """
                        .formatted(failed),
                    "a summary"))));
    Json task = ask(owner, "GET /api/v1/jobs/" + failed + "_3", 200);
    assertThat(task.members()).containsKey("ended");
    assertThat(task.at("notes").elements()).isNotEmpty();
    assertThat(task.at("sections").members())
        .containsKeys("other_memory", "gpu_faults", "gpu_detail");

    long measured = WebLab.storedJob().id();
    WebLab.set(measured, Map.of("admin_comment", ""));
    assertThat(ask(owner, "GET /api/v1/jobs/" + measured, 200).members()).containsKey("summary");
  }

  private void manyJobs() {
    TroubledJobs.SlowRun slow = TroubledJobs.slowRun();
    String compare = "GET /api/v1/jobs/" + slow.id() + "/compare";
    Json comparison = example(manager, compare);
    assertThat(comparison.at("neighbours").elements()).isNotEmpty();
    assertThat(comparison.at("differences").elements()).isNotEmpty();
    ask(owner, compare + "?with=" + slow.unmanaged(), 200);
    ask(owner, "GET /api/v1/jobs/" + slow.unmanaged() + "/compare", 409);
    ask(owner, "GET /api/v1/jobs/" + slow.id() + "/bundle", 410);

    String days = "?" + TroubledJobs.DAYS;
    TroubledJobs.workflow(OWNER, "documented");
    String flows = "GET /api/v1/workflows" + days + "&account=documented";
    assertThat(example(owner, flows).at("tasks").elements()).hasSize(2);
    ask(owner, flows + "&format=nextflow", 200);
    String next =
        example(owner, "GET /api/v1/jobs" + days + "&limit=3").at("next").text().orElseThrow();
    ask(owner, "GET /api/v1/jobs" + days + "&after=" + next, 200);
    assertThat(
            ask(
                    owner,
                    "GET /api/v1/jobs"
                        + days
                        + "&account=documented&sort=cpu_efficiency&reverse=true",
                    200)
                .members())
        .containsKey("truncated");
    ask(owner, "GET /api/v1/jobs?user=*", 403);

    TroubledJobs.nodeMonth();
    assertThat(example(manager, "GET /api/v1/nodes" + days).at("nodes").elements()).isNotEmpty();
    ask(owner, "GET /api/v1/nodes", 403);

    soon()
        .until(
            () -> {
              Json usage = manager.ok("/api/v1/usage").json();
              return usage.at("complete") == Json.Word.TRUE
                  && !usage.at("groups").elements().isEmpty();
            });
    assertThat(example(manager, "GET /api/v1/usage?by=partition,month").members())
        .containsKey("capacity");
    ask(owner, "GET /api/v1/usage?by=workload&zone=UTC&exact_account=true&account=managed", 200);
    assertThat(example(manager, "GET /api/v1/usage/capacity").at("partitions").elements())
        .isNotEmpty();
    ask(owner, "GET /api/v1/usage/capacity", 403);
    example(owner, "GET /api/v1/usage/sums");
    example(owner, "GET /api/v1/usage/report");
    example(manager, "GET /api/v1/usage/export");
    example(owner, "GET /api/v1/waits?partition=main&cpus=4");
  }

  private void queuedJobs(long running, long held, long waiting) {
    example(owner, "POST /api/v1/jobs/" + running + "/tags?mark=start&name=warm");
    assertThat(ask(owner, "GET /api/v1/jobs/" + running, 200).at("phases").elements()).hasSize(1);
    ask(owner, "GET /api/v1/jobs/" + running + "/bundle", 409);
    assertThat(ask(owner, "GET /api/v1/jobs?state=R", 200).at("jobs").elements()).isNotEmpty();
    soon().until(() -> !example(owner, "GET /api/v1/top").at("jobs").elements().isEmpty());
    assertThat(example(owner, "GET /api/v1/jobs/" + waiting + "/waiting").at("causes").elements())
        .isNotEmpty();
    ask(owner, "GET /api/v1/jobs/" + held + "/waiting", 200);
    ask(owner, "GET /api/v1/jobs/" + waiting, 409);
    example(owner, "POST /api/v1/links?job=" + running);
  }

  private void theRest() {
    Visitor stranger = EXPLORER.stranger();
    example(stranger, "GET /api/v1/openapi.json");
    example(stranger, "GET /api/v1/routes");
    example(stranger, "GET /api/v1/clusters/gpu/list");
    example(stranger, "GET /api/v1/clusters/gpu/one?gpu_name=v100");
    ask(stranger, "GET /api/v1/clusters/gpu/one?name=abacus", 200);
    ask(stranger, "GET /api/v1/clusters/gpu/one", 400);
    example(owner, "GET /api/v1/clusters/nodes/one/gpu?node_name=v1");
    example(owner, "POST /api/v1/keys/all/revoke");
    example(owner, "POST /api/v1/keys");
    assertThat(example(owner, "GET /api/v1/keys").elements()).hasSize(1);

    ask(owner, "POST /api/v1/keys/none/revoke", 404);
  }

  private void admitsWhomItSays(String request, String user) {
    List<String> schemes =
        contract.operation(request).at("security").elements().stream()
            .flatMap(one -> one.members().keySet().stream())
            .toList();
    ask(EXPLORER.stranger(), request, schemes.isEmpty() ? 200 : 401);
    Visitor shell = EXPLORER.shellOf(user);
    String key = shell.post("/api/v1/keys").json().at("key").text().orElseThrow();
    ask(
        EXPLORER.stranger().withKey(user, key),
        request,
        schemes.isEmpty() || schemes.contains("apiKey") ? 200 : 403);
    shell.post("/api/v1/keys/all/revoke");
  }

  /** A handler that reads an argument refuses one that is too long, and names it. */
  private void readsNoOtherArgument(Visitor visitor, String request, Set<String> names) {
    Set<String> others = new TreeSet<>(names);
    others.removeAll(contract.arguments(request));
    if (request.endsWith("/capacity")) {
      others.removeAll(NOT_OF_CAPACITY);
    }
    String start = request + (request.contains("?") ? "&" : "?");
    others.stream()
        .filter(name -> !OF_FORMS.containsKey(name))
        .gather(Gatherers.windowFixed(8))
        .forEach(
            some -> {
              Visitor.Reply reply =
                  send(
                      visitor,
                      start
                          + some.stream()
                              .map(name -> name + "=" + "x".repeat(257))
                              .collect(Collectors.joining("&")));
              assertThat(reply.status())
                  .as("%s: %s", request, Printable.excerpt(reply.text(), 200))
                  .isEqualTo(200);
            });

    String changed =
        start
            + others.stream()
                .filter(OF_FORMS::containsKey)
                .map(name -> name + "=" + OF_FORMS.get(name))
                .collect(Collectors.joining("&"));
    soon()
        .untilAsserted(
            () ->
                assertThat(outline(send(visitor, changed)))
                    .as(changed)
                    .isEqualTo(outline(send(visitor, request))));
  }

  /** What stays the same from one moment to the next. */
  private static String outline(Visitor.Reply reply) {
    return reply.status()
        + (reply.status() == 200 && reply.header("Content-Type").equals("application/json")
            ? " with parts: " + parts(reply.json()).count()
            : "");
  }

  private static Set<String> argumentsInTheSource() throws IOException {
    Pattern reading =
        Pattern.compile("(?:\\.(?:arguments?|number|flag)\\(|\\(\\s*exchange,)\\s*\"(\\w+)\"");
    try (Stream<Path> files = Files.walk(Checkout.root().resolve("ingest/web/src/main/java"))) {
      return files
          .filter(Files::isRegularFile)
          .flatMap(file -> reading.matcher(TextFile.readUtf8(file, 1 << 20)).results())
          .map(name -> name.group(1))
          .collect(Collectors.toSet());
    }
  }

  private Json example(Visitor visitor, String request) {
    examples.put(request, visitor);
    return ask(visitor, request, 200);
  }

  /** Checks each answer until one is final. Returns null's word for one that is not JSON. */
  private Json ask(Visitor visitor, String request, int status) {
    Visitor.Reply last =
        soon()
            .until(
                () -> {
                  Visitor.Reply reply = send(visitor, request);
                  contract.check(request, reply);
                  return reply;
                },
                reply -> reply.status() != 503 && !reply.text().contains("\"measuring\":true"));
    assertThat(last.status())
        .as("%s: %s", request, Printable.excerpt(last.text(), 300))
        .isEqualTo(status);
    return last.header("Content-Type").startsWith("application/json")
        ? last.json()
        : Json.Word.NULL;
  }

  private static Visitor.Reply send(Visitor visitor, String request) {
    String target = request.substring(request.indexOf('/'));
    return request.startsWith("GET") ? visitor.get(target) : visitor.post(target);
  }

  private static Stream<Json> parts(Json json) {
    return Stream.concat(
        Stream.of(json),
        Stream.concat(json.members().values().stream(), json.elements().stream())
            .flatMap(OpenApiIT::parts));
  }

  private static ConditionFactory soon() {
    return await()
        .atMost(Duration.ofMinutes(1))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(200))
        .pollInSameThread();
  }
}
