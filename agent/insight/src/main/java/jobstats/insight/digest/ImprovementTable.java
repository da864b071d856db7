package jobstats.insight.digest;

import java.util.Optional;
import jobstats.core.fault.Printable;
import jobstats.core.text.Figures;
import jobstats.core.text.TextTable;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.UsageConfig;
import jobstats.insight.usage.UsagePeriod;

/** For the admins: what the users who got a mail waste now, beside what they wasted then. */
final class ImprovementTable {
  private final TextTable table =
      new TextTable("llrrlrrl")
          .add(
              "User",
              "Mailed now",
              "Core-h",
              "GPU-h",
              "Last mailed",
              "Core-h",
              "GPU-h",
              "Improved");
  private final UsageConfig config;
  private final UsagePeriod period;

  ImprovementTable(UsageConfig config, UsagePeriod period) {
    this.config = config;
    this.period = period;
  }

  /** {@code now} is of {@code own}, which is longer than the table's period if a mail failed. */
  void add(
      String user,
      String mailedNow,
      Totals now,
      UsagePeriod own,
      Optional<DigestState.Told> before) {
    table.add(
        Printable.of(user) + (own.equals(period) ? "" : " (from " + own.day(own.from()) + ")"),
        mailedNow,
        Figures.amount(now.get(Summand.WASTED_CORE_HOURS)),
        Figures.amount(now.get(Summand.WASTED_GPU_HOURS)),
        before
            .map(told -> period.day(told.time()) + " (" + Figures.count(told.mails(), "mail") + ")")
            .orElse("never"),
        before.map(told -> Figures.amount(told.coreHours())).orElse("-"),
        before.map(told -> Figures.amount(told.gpuHours())).orElse("-"),
        before.map(told -> improved(now, DigestSchedule.daysOf(own), told)).orElse("-"));
  }

  String text() {
    return """
    Hours wasted from %s, by the users who get a mail now or got one lately.
    The hours after "Last mailed" are those that the last mail named.

    %s
    """
        .formatted(period.words(), table);
  }

  /** The waste of a day must have fallen by a tenth. */
  private String improved(Totals now, long days, DigestState.Told before) {
    if (now.cores().held() == 0 || now.cores().wasted().isEmpty()) {
      return now.cores().held() == 0 ? "ran nothing" : "not measured";
    }
    return config.waste(now) / (double) days
            < 0.9 * config.waste(before.coreHours(), before.gpuHours()) / (double) before.days()
        ? "yes"
        : "no";
  }
}
