package jobstats.insight.digest;

import java.util.Optional;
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
          .add("User", "Told now", "Core-h", "GPU-h", "Told before", "Core-h", "GPU-h", "Improved");
  private final UsageConfig config;
  private final UsagePeriod period;

  ImprovementTable(UsageConfig config, UsagePeriod period) {
    this.config = config;
    this.period = period;
  }

  void add(String user, boolean toldNow, Totals now, Optional<DigestState.Told> before) {
    table.add(
        user,
        toldNow ? "yes" : "no",
        Figures.amount(now.get(Summand.WASTED_CORE_HOURS)),
        Figures.amount(now.get(Summand.WASTED_GPU_HOURS)),
        before
            .map(told -> period.day(told.time()) + " (" + Figures.count(told.mails(), "mail") + ")")
            .orElse("never"),
        before.map(told -> Figures.amount(told.coreHours())).orElse("-"),
        before.map(told -> Figures.amount(told.gpuHours())).orElse("-"),
        before.map(told -> improved(now, told)).orElse("-"));
  }

  String text() {
    return "Hours wasted from %s, by the users who are told now or were told lately:\n\n%s\n"
        .formatted(period.words(), table);
  }

  /** Waste must have fallen by a tenth. */
  private String improved(Totals now, DigestState.Told before) {
    if (now.cores().held() == 0 || now.cores().wasted().isEmpty()) {
      return now.cores().held() == 0 ? "ran nothing" : "not measured";
    }
    return config.waste(now) < 0.9 * config.waste(before.coreHours(), before.gpuHours())
        ? "yes"
        : "no";
  }
}
