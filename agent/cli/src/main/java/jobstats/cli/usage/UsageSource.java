package jobstats.cli.usage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jobstats.cli.check.Controller;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.web.WebClient;
import jobstats.core.accounting.JobScope;
import jobstats.core.config.Setting;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.http.Http;
import jobstats.core.json.Json;
import jobstats.core.posix.Terminal;
import jobstats.core.text.ProgressBar;
import jobstats.energy.gpu.Inventory;
import jobstats.insight.usage.AccountingUsage;
import jobstats.insight.usage.Capacity;
import jobstats.insight.usage.UsageConfig;
import jobstats.insight.usage.UsageJson;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsageQuestion;
import jobstats.insight.usage.UsageReport;
import jobstats.insight.usage.UsageTally;

/** Answers one question of usage from the server's index, or else from Slurm's accounting. */
final class UsageSource {
  /** An index that has not been kept up for so long is passed over. */
  private static final long STALE_SECONDS = 300;

  private final Site site;
  private final Options options;
  private final JobScope owners;
  private final UsageQuestion question;
  private final UsageConfig config;
  private boolean lacksJobs;

  UsageSource(Site site, Options options, JobScope owners, UsageQuestion question) {
    this.site = site;
    this.options = options;
    this.owners = owners;
    this.question = question;
    this.config = UsageConfig.of(site.config());
  }

  UsageTally tally() {
    return askServer("/usage/sums", (_, body) -> fromIndex(body)).orElseGet(this::fromAccounting);
  }

  String report() {
    return askServer("/usage/report", (_, body) -> new String(body.readAllBytes(), UTF_8))
        .orElseGet(
            () -> {
              UsageTally tally = fromAccounting();
              String subject = UsageReport.subject(Controller.clusterOf(options, site), owners);
              return new UsageReport(
                      subject + (lacksJobs ? ", as far as its maker may see it" : ""),
                      tally,
                      capacity(tally))
                  .html("");
            });
  }

  /** Whether everyone's jobs were asked for, and the answer had only those that the caller sees. */
  boolean lacksJobs() {
    return lacksJobs;
  }

  Optional<Capacity> capacity(UsageTally tally) {
    if (!owners.isWhole() || lacksJobs) {
      return Optional.empty();
    }
    try {
      Optional<String> cluster = site.cluster(options);
      Inventory nodes = Inventory.read(site.slurm(), cluster);
      long now = site.clock().instant().getEpochSecond();
      return Capacity.of(
          site.config(), site.slurm(), nodes, cluster, owners.partitions(), tally, now);
    } catch (Failure e) {
      site.log().warn("the capacity is not known: " + Failure.reason(e));
      return Optional.empty();
    }
  }

  /** Empty if there is no server, or it cannot or will not say. */
  private <T> Optional<T> askServer(String path, Http.Reading<T> reading) {
    Setting server = site.config().root().get("server");
    if (!server.isWritten() || server.entries().keySet().equals(Set.of("account_managers"))) {
      return Optional.empty();
    }
    Map<String, Optional<String>> arguments = new HashMap<>();
    arguments.put("cluster", site.cluster(options));
    arguments.put("user", joined(owners.users()).or(() -> Optional.of("*")));
    arguments.put("account", joined(owners.accounts()));
    arguments.put("partition", joined(owners.partitions()));
    arguments.put("start", Optional.of("" + Math.max(0, question.period().from())));
    arguments.put("end", Optional.of("" + question.period().until()));
    arguments.put(
        "by", joined(question.groupings().getFirst().stream().map(UsageKey::key).toList()));
    try {
      return Optional.of(
          new WebClient(site.config()).get(WebClient.target(path, arguments), reading));
    } catch (Failure e) {
      site.log().info("asking sacct, which is slower. From the server: " + Failure.reason(e));
      return Optional.empty();
    }
  }

  private UsageTally fromIndex(InputStream body) {
    UsageTally tally = new UsageTally(question, config);
    Json head = UsageJson.readSums(body, tally);
    if (head.at("complete") != Json.Word.TRUE) {
      throw new Failure("its index is still being filled.");
    }
    long updated = (long) head.at("updated").number().orElse(0);
    if (updated < site.clock().instant().getEpochSecond() - STALE_SECONDS) {
      throw new Failure(
          "its index is not current. " + Printable.of(head.at("caveat").text().orElse("")));
    }
    ZoneId zone = ZoneId.of(head.at("zone").text().orElse("UTC"));
    if (tally.keys().stream().anyMatch(UsageKey::isTime)
        && !zone.getRules().equals(question.period().zone().getRules())) {
      throw new Failure("its days are those of another time zone.");
    }
    setLacksJobs(owners.users().isEmpty() && head.at("everyone") != Json.Word.TRUE);
    return tally;
  }

  private UsageTally fromAccounting() {
    UsageTally tally = new UsageTally(question, config);
    Optional<String> cluster = site.cluster(options);
    Optional<ProgressBar> bar =
        Optional.of(new ProgressBar(System.err, site.clock()))
            .filter(_ -> Terminal.isErrorOutput());
    try {
      new AccountingUsage(site.jobs(cluster), site.assessmentsWithEnergy(), site.diagnoses(cluster))
          .read(
              owners,
              question.period(),
              tally::add,
              done -> bar.ifPresent(shown -> shown.show(done, "reading sacct")));
    } finally {
      bar.ifPresent(ProgressBar::erase);
    }
    setLacksJobs(owners.users().isEmpty() && !site.seesAllJobs());
    return tally;
  }

  private void setLacksJobs(boolean lacks) {
    lacksJobs = lacks;
    if (lacks) {
      site.log().info("these are your own jobs, and those of the accounts that you manage.");
    }
  }

  private static Optional<String> joined(List<String> names) {
    return names.isEmpty() ? Optional.empty() : Optional.of(String.join(",", names));
  }
}
