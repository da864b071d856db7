package jobstats.cli.usage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.cli.command.Site;
import jobstats.cli.web.WebClient;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Failure;
import jobstats.core.http.Http;
import jobstats.core.json.Json;
import jobstats.insight.usage.CapacityText;
import jobstats.insight.usage.UsageConfig;
import jobstats.insight.usage.UsageJson;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsageQuestion;
import jobstats.insight.usage.UsageSelection;
import jobstats.insight.usage.UsageTally;

/** Asks the server's index one question of usage. */
record ServerUsage(Site site, UsageSelection selection, UsageQuestion question) {

  /** With {@code inParts}, only the first part of a long table. */
  UsageAnswer table(boolean inParts) {
    return sums(inParts, Optional.empty());
  }

  /** The part after that one. */
  UsageAnswer after(UsageAnswer part) {
    try {
      return sums(true, part.next());
    } catch (Failure e) {
      throw new Failure("the table is cut short. From the server: " + Failure.reason(e), e);
    }
  }

  String report() {
    return get("/usage/report", Map.of(), (_, body) -> new String(body.readAllBytes(), UTF_8));
  }

  private UsageAnswer sums(boolean inParts, Optional<String> after) {
    UsageTally tally = new UsageTally(question, UsageConfig.of(site.config()));
    Json head =
        get(
            "/usage/sums",
            Map.of(
                "parts",
                Optional.of("" + inParts),
                "after",
                after,
                "capacity",
                Optional.of("true")
                    .filter(_ -> question.capacity() != UsageQuestion.CapacityDetail.NONE)),
            (_, body) -> UsageJson.readSums(body, tally));
    if (head.at("filling") != Json.Word.FALSE) {
      throw new Failure("the usage index is still being filled, so older jobs are missing.");
    }
    return new UsageAnswer(
        tally,
        UsageJson.texts(head.at("caveats")),
        head.at("narrowed") == Json.Word.TRUE,
        head.at("pricing").text(),
        CapacityText.read(head.at("capacity")),
        head.at("next").text());
  }

  private <T> T get(String path, Map<String, Optional<String>> more, Http.Reading<T> reading) {
    JobScope owners = selection.owners();
    Map<String, Optional<String>> arguments = new HashMap<>(more);
    arguments.put("cluster", joined(selection.clusters()));
    arguments.put("user", joined(owners.users()).or(() -> Optional.of("*")));
    arguments.put("account", joined(owners.accounts()));
    arguments.put("exact_account", Optional.of("" + selection.exactAccount()));
    arguments.put(
        "account_level",
        Optional.of("" + selection.accountLevel()).filter(_ -> selection.accountLevel() > 0));
    arguments.put("partition", joined(owners.partitions()));
    arguments.put("start", Optional.of("" + Math.max(0, question.period().from())));
    arguments.put("end", Optional.of("" + question.period().until()));
    arguments.put("zone", Optional.of(question.period().zone().getId()));
    arguments.put("by", joined(question.keys().stream().map(UsageKey::key).toList()));
    return new WebClient(site.config()).get(WebClient.target(path, arguments), reading);
  }

  private static Optional<String> joined(List<String> names) {
    return names.isEmpty() ? Optional.empty() : Optional.of(String.join(",", names));
  }
}
