package jobstats.insight.usage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.core.config.Config;
import jobstats.core.config.YamlFile;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.insight.diagnosis.Waste;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UsageReportTest {
  private static final UsagePeriod PERIOD = new UsagePeriod(0, 2 * 86_400, ZoneOffset.UTC);
  private static final UsageQuestion QUESTION =
      UsageQuestion.report(PERIOD, List.of(UsageKey.USER), true);
  private static final UsageConfig CONFIG =
      UsageConfig.of(
          Config.of(
              Optional.empty(),
              YamlFile.parse("usage: {currency: <b>, rates: {default: {core_hour: 0.5}}}", "c")));

  private final UsageTally tally = new UsageTally(QUESTION, CONFIG);

  @BeforeEach
  void addAJob() {
    Map<Summand, Integer> sums =
        Map.of(
            Summand.JOBS,
            1,
            Summand.CORE_HOURS,
            40,
            Summand.SEEN_CORE_HOURS,
            40,
            Summand.USED_CORE_HOURS,
            10,
            Summand.WASTED_CORE_HOURS,
            30,
            Summand.UNMETERED_CORE_HOURS,
            40);
    tally.add(
        new UsageFact(
            7,
            0,
            "7",
            "<i>name",
            "<i>name",
            1,
            new Membership("lab", "<i>\"é", "a", "p", "q", ""),
            100,
            36_100,
            Waste.LOW_CPU,
            Totals.ofPeriod(summand -> sums.getOrDefault(summand, 0)),
            new QueueWait(40, 4, 0, 0)));
  }

  @Test
  void theReportHasTheFiguresAndKeepsEveryTextAsText() {
    String html =
        new UsageReport(
                "<i>lab",
                tally,
                Optional.empty(),
                new Caveats(List.of("<i>lost"), Optional.empty()))
            .html("<i>hello");

    assertThat(html)
        .contains(
            "<title>Usage of &lt;i&gt;lab</title>",
            "@media print",
            "<p class=\"caveat\">&lt;i&gt;lost</p>",
            "The current rates, in &lt;b&gt;: 0.5 a core-hour and 0 a GPU-hour.",
            "<dt>Core-hours wasted</dt><dd>30.0</dd>",
            "<dt>Cost &lt;b&gt;</dt><dd>20.00</dd>",
            "<title>1970-01-01: 40.0 held, 30.0 wasted</title>",
            "<rect class=\"wasted\" x=\"63.0\" y=\"10.0\" width=\"56.0\" height=\"127.5\"/>",
            "<code>jobstats 7</code> shows the worst.")
        .doesNotContain("<i>", "http", "<dt>GPU-hours", "Energy");
  }

  @Test
  void noHeadingNeedsItsNeighbour() {
    assertThat(CONFIG.columns())
        .filteredOn(column -> !column.heading().isEmpty())
        .map(column -> UsageReport.headedInFull(column).pageHeading())
        .doesNotHaveDuplicates()
        .contains("Core-hours used", "GPU-hours measured", "Memory GB-hours wasted");
  }

  @Test
  void aFileIsNamedAfterItsSubjectInSafeLetters() {
    assertThat(List.of("physics on lab", "../\"é\r\n; 物理", "x".repeat(300)))
        .map(subject -> new UsageReport(subject, tally, Optional.empty(), Caveats.NONE).fileName())
        .allMatch(name -> name.matches("usage-[\\w-]{1,80}-1970-01-01-to-1970-01-\\d\\d\\.html"))
        .anyMatch(name -> name.startsWith("usage-physics-on-lab-1970"));
  }

  @Test
  void amongSeveralClustersAJobIsNamedWithItsOwn() {
    UsageTally both = new UsageTally(QUESTION, CONFIG);
    both.setClusters(List.of("far", "lab"));
    tally.worst().forEach(both::add);

    assertThat(new UsageReport("all", both, Optional.empty(), Caveats.NONE).html(""))
        .contains("<code>jobstats 7 -c lab</code>", "<td>7 -c lab</td>");
  }

  @Test
  void theCommandGetsFromTheServerWhatTheApiGives() {
    Json head = Json.object().put("zone", "Z").build();
    String sums = UsageJson.sums(head, tally);
    UsageTally received = new UsageTally(QUESTION, CONFIG);

    assertThat(UsageJson.readSums(new ByteArrayInputStream(sums.getBytes(UTF_8)), received))
        .isEqualTo(head);
    assertThat(answer(head, received))
        .isEqualTo(answer(head, tally))
        .startsWith("{\"zone\":\"Z\",\"groups\":[{\"user\":\"<i>\\\"\\u00e9\",\"jobs\":1,")
        .contains(
            "\"total\":{\"jobs\":1,\"core_hours\":40.0000,",
            "\"emissions_g\":null,",
            "\"cost\":20.0000,",
            "\"rates\":\"current\",")
        .endsWith("\"wait_median_seconds\":60,\"wait_p90_seconds\":60}}\n");
    assertThatThrownBy(
            () ->
                UsageJson.readSums(
                    new ByteArrayInputStream(sums.getBytes(UTF_8), 0, sums.lastIndexOf("[[")),
                    received))
        .hasMessageContaining("cut short");
  }

  private static String answer(Json head, UsageTally tally) {
    return JsonWriter.text(
        out -> {
          UsageJson.writeHead(head, out);
          UsageJson.writeGroups(tally, out);
          UsageJson.writeTotal(tally, Json.object().build(), out);
        });
  }
}
