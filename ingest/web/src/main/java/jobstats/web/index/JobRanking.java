package jobstats.web.index;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import jobstats.insight.table.Column;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.Rates;
import jobstats.insight.usage.UsageConfig;
import jobstats.insight.usage.UsageGroup;
import jobstats.insight.usage.UsageJob;
import jobstats.insight.usage.UsagePeriod;

/**
 * Some of a group's attempts, in the order of their part in the period.
 *
 * @param measure a figure of usage; without one, and among equals, the most wasteful come first
 * @param skipped how many come before them
 */
public record JobRanking(
    UsageGroup group, Optional<Column<Totals>> measure, long skipped, int most) {
  List<UsageJob> read(IndexRows rows, UsagePeriod period, UsageConfig config) throws SQLException {
    List<String> conditions = new ArrayList<>(List.of(DaySums.touching(period)));
    List<String> names = new ArrayList<>();
    for (int i = 0; i < group.keys().size(); i++) {
      if (!group.keys().get(i).isTime()) {
        conditions.add(rows.column(group.keys().get(i)) + " = ?");
        names.add(group.names().get(i));
      }
    }
    String waste = share(period) + " * (" + IndexReader.waste(config) + ")";
    List<UsageJob> jobs = new ArrayList<>();
    rows.forEach(
        "SELECT * FROM %s WHERE %s ORDER BY %s%s DESC, raw_id DESC, submit_time DESC, cluster LIMIT %s OFFSET %s"
            .formatted(
                rows.wholeAttempts(),
                String.join(" AND ", conditions),
                measure
                    .map(column -> sql(column.name(), period, config) + " DESC NULLS LAST, ")
                    .orElse(""),
                waste,
                most,
                skipped),
        names,
        row -> jobs.add(UsageJob.partIn(period, IndexSchema.fact(row), config)));
    return jobs;
  }

  private static String sql(String figure, UsagePeriod period, UsageConfig config) {

    return switch (figure) {
      // Each is one job, so their waste decides.
      case "jobs" -> "1::DOUBLE";
      case "cost" ->
          config.spans(period).stream().map(JobRanking::cost).collect(Collectors.joining(" + "));
      case "measured_core_percent" -> measured("core_hours");
      case "measured_gpu_percent" -> measured("gpu_hours");
      case "slurm_counted_core_percent" -> "slurm_counted_core_hours / nullif(core_hours, 0)";
      case "wait_median_seconds", "wait_p90_seconds" ->
          "CASE WHEN eligible_time > 0 AND start_time >= "
              + period.from()
              + " THEN start_time - eligible_time END";
      default -> share(period) + " * " + Summand.valueOf(figure.toUpperCase(Locale.ROOT)).key();
    };
  }

  private static String measured(String hours) {
    return "least(seen_%1$s, %1$s) / nullif(%1$s, 0)".formatted(hours);
  }

  private static String cost(UsageConfig.Span span) {
    String own =
        span.rates().byPartition().entrySet().stream()
            .map(
                rate ->
                    " WHEN "
                        + IndexSchema.literal(rate.getKey())
                        + " THEN "
                        + price(rate.getValue()))
            .collect(Collectors.joining());
    String usual = span.rates().usual().map(JobRanking::price).orElse("0");
    String price =
        own.isEmpty() ? usual : "CASE LOWER(\"partition\")" + own + " ELSE " + usual + " END";
    return share(span.period()) + " * (" + price + ")";
  }

  private static String price(Rates.Rate rate) {
    return "%s::DOUBLE * core_hours + %s::DOUBLE * gpu_hours"
        .formatted(rate.coreHour(), rate.gpuHour());
  }

  private static String share(UsagePeriod period) {
    return "greatest(0, " + DaySums.share("" + period.from(), "" + period.until()) + ")";
  }
}
