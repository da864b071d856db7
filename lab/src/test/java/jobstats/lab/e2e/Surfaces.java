package jobstats.lab.e2e;

import static jobstats.lab.e2e.Comments.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.DoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.file.AtomicFile;
import jobstats.core.file.TextFile;
import jobstats.core.json.Json;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.web.Explorer;
import jobstats.lab.web.Visitor;

/**
 * Reads a job's figures off every surface, as whole percents, seconds, Wh and grams. They are named
 * cpu, memory, gpu, seconds, energy, carbon and incomplete.
 */
final class Surfaces implements AutoCloseable {
  private static final Map<String, Double> UNITS =
      Map.of("Wh", 1.0, "kWh", 1e3, "g", 1.0, "kg", 1e3);

  private static final List<String> TOTALS =
      List.of(
          "core_hours",
          "gpu_hours",
          "seen_core_hours",
          "wasted_core_hours",
          "wasted_gpu_hours",
          "energy_kwh",
          "emissions_g");

  private final Lab lab;
  private final Site site;
  private final Mailbox mailbox;
  private final Explorer explorer;
  private final Visitor browser;

  Surfaces(Lab lab, Site site) throws IOException {
    this.lab = lab;
    this.site = site;
    mailbox = Mailbox.of(site.set("mail.wait", "3s"));
    explorer = new Explorer(lab, site.set("server.managers", "[root]"));
    browser = explorer.browserOf(System.getProperty("user.name"));
  }

  Visitor browser() {
    return browser;
  }

  /** The figures of the report, which every other surface must have too. */
  Map<String, String> agreedOn(long id) {
    Map<String, String> report = ofReport(site.jobstats(Long.toString(id), "-n").checked());
    Map<String, Map<String, String>> others = new LinkedHashMap<>();
    others.put("list", ofList(id));
    others.put("the API", ofApi(id));
    others.put("the explorer", ofPage(browser.get("/jobs/" + id).text()));
    others.put("mail", ofReport(mail(id)));
    others.forEach((surface, figures) -> assertAgree(surface, figures, report));

    Json bill = json(site.jobstats("energy", Long.toString(id), "-j").checked());
    Map<String, String> energy = new TreeMap<>();
    put(energy, "seconds", bill.at("seconds"), Surfaces::whole);
    putEnergy(energy, bill);
    Map<String, String> its = new TreeMap<>(report);
    its.keySet().retainAll(Set.of("seconds", "energy", "carbon"));
    assertAgree("jobstats energy", energy, its);
    assertUsageAgrees(id);
    return report;
  }

  /** Runs a command as that user. It reads sacct, and does not ask the server, whose index lags. */
  Run as(String user, Map<String, String> environment, String words) {
    Path config = site.tree().resolve("etc/without-server.yaml");
    AtomicFile.replace(
        config,
        TextFile.readUtf8(site.configFile(), 1 << 20).replaceFirst("(?m)^server:\n( .*\n)*", ""));
    String command =
        "setpriv --reuid=%s %s --config %s %s".formatted(user, site.bin("jobstats"), config, words);
    return lab.run(List.of(command.split(" ", -1)), environment, "");
  }

  Run as(String user, String words) {
    return as(user, Map.of(), words);
  }

  /** The totals of {@code list} for whole jobs in these options, which {@code usage} has too. */
  Json agreedOnTotals(String user, String selection) {
    Json list = only(as(user, "list -D --by partition -j " + selection));
    Json usage = only(as(user, "usage --by partition -j " + selection));
    for (String key : TOTALS) {
      assertThat(usage.at(key).number().orElse(-1))
          .as("%s in usage", key)
          .isCloseTo(list.at(key).number().orElse(-1), within(0.002));
    }
    return usage;
  }

  /** usage cannot select one job, so the job is in a partition of its own for a moment. */
  private void assertUsageAgrees(long id) {
    String rows = "%s %%s WHERE id_job = %d".formatted(lab.jobTable(), id);
    String partition =
        lab.sql("SELECT `partition` FROM " + rows.formatted("")).getFirst().getFirst();
    lab.sql("UPDATE " + rows.formatted("SET `partition` = 'only" + id + "'"));
    agreedOnTotals(System.getProperty("user.name"), "-a -r only" + id);
    lab.sql("UPDATE " + rows.formatted("SET `partition` = '" + partition + "'"));
  }

  private static Json only(Run run) {
    List<Json> groups = json(run.checked()).elements();
    assertThat(groups).hasSize(1);
    return groups.getFirst();
  }

  /** The same figures, but for each surface's rounding. */
  static void assertAgree(String surface, Map<String, String> figures, Map<String, String> report) {
    assertThat(figures).as(surface).containsOnlyKeys(report.keySet());
    report.forEach(
        (name, expected) -> {
          if (name.equals("incomplete") || name.equals("seconds")) {
            assertThat(figures).as(surface).containsEntry(name, expected);
          } else {
            double value = Double.parseDouble(expected);
            assertThat(Double.parseDouble(figures.get(name)))
                .as("%s in %s", name, surface)
                .isCloseTo(
                    value,
                    within(
                        name.equals("energy") || name.equals("carbon")
                            ? 0.001 + value / 100
                            : 0.5));
          }
        });
  }

  static Map<String, String> ofBanner(String text) {
    Map<String, String> figures =
        ofText(text, "==== Job .*, (\\S+) ====", "Energy: +", "Carbon: +");
    find(figures, "cpu", text, "CPU (\\d+)%");
    find(figures, "memory", text, "memory (\\d+)%");
    find(figures, "gpu", text, "GPU (\\d+)%");
    return figures;
  }

  private static Map<String, String> ofReport(String text) {
    Map<String, String> figures = ofText(text, "Run Time: (\\S+)", "Energy: ", "Carbon: ");
    find(figures, "cpu", text, "CPU utilization  \\[[| ]*(\\d+)%]");
    find(figures, "memory", text, "CPU memory usage \\[[| ]*(\\d+)%]");
    find(figures, "gpu", text, "GPU utilization  \\[[| ]*(\\d+)%]");
    return flagged(figures, text.contains("The data is incomplete"));
  }

  private static Map<String, String> ofPage(String html) {
    String text =
        html.replaceAll("<[^>]*>", " ").replaceAll("[\\s\u00a0]+", " ").replaceAll("(≈|&gt;) ", "");
    Map<String, String> figures = ofText(text, "Run time (\\S+)", "Energy ", "; ");
    find(figures, "cpu", text, "CPU efficiency (\\d+)%");
    find(figures, "memory", text, "Peak memory (\\d+)%");
    find(figures, "gpu", text, "GPU efficiency (\\d+)%");
    return flagged(figures, text.contains("The data is incomplete"));
  }

  private Map<String, String> ofList(long id) {
    List<Json> lines =
        json(site.jobstats("list", "--jobs", Long.toString(id), "--steps", "--format", "json")
                .checked())
            .elements();
    assertThat(lines).hasSize(1);
    Json line = lines.getFirst();
    return flagged(
        ofJson(line, "_efficiency", "elapsed_seconds"),
        line.at("source").equals(Json.of("incomplete")));
  }

  private Map<String, String> ofApi(long id) {
    Json job =
        await()
            .atMost(Duration.ofMinutes(1))
            .until(
                () -> browser.get("/api/v1/jobs/" + id).json(),
                answer -> answer.at("measuring") == Json.Word.FALSE);
    return flagged(
        ofJson(job, "_percent", "seconds"), job.at("data").equals(Json.of("incomplete")));
  }

  private String mail(long id) {
    String subject = "About " + id + " at " + System.nanoTime();
    lab.run(
            List.of(site.bin("jobstats-mail").toString(), "-s", subject, "someone@example.org"),
            Map.of(
                "SLURM_JOB_ID", Long.toString(id),
                "SLURM_CLUSTER_NAME", lab.cluster(),
                "SLURM_JOB_MAIL_TYPE", "Ended"),
            "")
        .checked();
    return await()
        .atMost(Duration.ofMinutes(2))
        .until(
            () -> mailbox.mails().stream().filter(mail -> mail.contains(subject)).toList(),
            mails -> !mails.isEmpty())
        .getFirst();
  }

  private static Map<String, String> ofJson(Json job, String suffix, String seconds) {
    Map<String, String> figures = new TreeMap<>();
    for (String name : List.of("cpu", "memory", "gpu")) {
      put(figures, name, job.at(name + suffix), Double::toString);
    }
    put(figures, "seconds", job.at(seconds), Surfaces::whole);
    putEnergy(figures, job);
    return figures;
  }

  private static Map<String, String> ofText(
      String text, String time, String energy, String carbon) {
    Map<String, String> figures = new TreeMap<>();
    find(figures, "seconds", text, time);
    figures.computeIfPresent(
        "seconds", (_, clock) -> whole(LocalTime.parse(clock).toSecondOfDay()));
    Map.of("energy", energy + "([\\d.]+) (k?Wh)", "carbon", carbon + "([\\d.]+) (k?g) CO")
        .forEach(
            (name, pattern) -> {
              Matcher amount = Pattern.compile(pattern).matcher(text);
              if (amount.find()) {
                figures.put(
                    name,
                    threeDigits(Double.parseDouble(amount.group(1)) * UNITS.get(amount.group(2))));
              }
            });
    return figures;
  }

  private static void putEnergy(Map<String, String> figures, Json job) {
    put(figures, "energy", job.at("energy_kwh"), kwh -> threeDigits(kwh * 1000));
    put(figures, "carbon", job.at("emissions_g"), Surfaces::threeDigits);
  }

  private static void put(
      Map<String, String> figures, String name, Json value, DoubleFunction<String> spelling) {
    value.number().ifPresent(number -> figures.put(name, spelling.apply(number)));
  }

  private static void find(Map<String, String> figures, String name, String text, String pattern) {
    Pattern.compile(pattern)
        .matcher(text)
        .results()
        .findFirst()
        .ifPresent(match -> figures.put(name, match.group(1)));
  }

  private static Map<String, String> flagged(Map<String, String> figures, boolean incomplete) {
    figures.put("incomplete", Boolean.toString(incomplete));
    return figures;
  }

  private static String whole(double number) {
    return Long.toString(Math.round(number));
  }

  private static String threeDigits(double number) {
    return new BigDecimal(number, new MathContext(3)).stripTrailingZeros().toPlainString();
  }

  @Override
  public void close() {
    explorer.close();
    site.close();
  }
}
