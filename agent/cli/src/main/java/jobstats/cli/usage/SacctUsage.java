package jobstats.cli.usage;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jobstats.cli.command.SacctProgress;
import jobstats.cli.command.Selection;
import jobstats.cli.command.Site;
import jobstats.cli.web.WebClient;
import jobstats.core.accounting.JobScope;
import jobstats.core.posix.Self;
import jobstats.core.slurm.AccountingRules;
import jobstats.insight.usage.AccountTree;
import jobstats.insight.usage.AccountingUsage;
import jobstats.insight.usage.Capacity;
import jobstats.insight.usage.CapacityText;
import jobstats.insight.usage.Caveats;
import jobstats.insight.usage.UsageConfig;
import jobstats.insight.usage.UsagePeriod;
import jobstats.insight.usage.UsageQuestion;
import jobstats.insight.usage.UsageReport;
import jobstats.insight.usage.UsageSelection;
import jobstats.insight.usage.UsageTally;

/** Answers one question of usage from Slurm's accounting. */
final class SacctUsage {
  private final Site site;
  private final UsageSelection selection;
  private final UsageTally tally;
  private final Caveats caveats;

  SacctUsage(Site site, UsageSelection asked, UsageQuestion question) {
    this.site = site;
    this.selection =
        new UsageSelection(
            UsageClusters.named(site, asked.clusters()),
            asked.owners(),
            asked.exactAccount(),
            asked.accountLevel());
    AccountTree tree = selection.needsTree() ? AccountTree.ask(site.slurm()) : AccountTree.UNKNOWN;
    tally =
        new UsageTally(question.rolledUp(selection.rollUp(tree)), UsageConfig.of(site.config()));
    tally.setClusters(selection.clusters());
    for (String cluster : selection.clusters()) {
      read(
          Optional.of(cluster).filter(_ -> !asked.clusters().isEmpty()),
          selection.scopeOn(cluster, tree));
    }
    List<String> gaps = new ArrayList<>(selection.gaps(tree));
    purged(question.period()).ifPresent(gaps::add);
    gaps.addAll(selection.unknownAccounts(tree, tally));
    boolean narrowed =
        !Selection.isOwn(selection.owners()) && !site.seesAllJobs() && !coordinatesAll();
    caveats = new Caveats(gaps, Optional.of(Caveats.NARROWED_BY_SLURM).filter(_ -> narrowed));
  }

  UsageAnswer table() {
    return new UsageAnswer(
        tally,
        caveats.sentences(),
        caveats.narrowing().isPresent(),
        tally.pricing(),
        capacity().map(Capacity::text).orElse(CapacityText.NONE),
        Optional.empty());
  }

  String report() {
    UsageCommand.noteCounts(tally.total(), site);
    String subject = UsageReport.subject(selection.clusters(), selection.owners());
    return new UsageReport(
            subject + (caveats.narrowing().isPresent() ? ", as far as its maker may see it" : ""),
            tally,
            capacity(),
            caveats)
        .html("");
  }

  private boolean coordinatesAll() {
    List<String> accounts = selection.owners().accounts();
    return !accounts.isEmpty()
        && AccountingRules.coordinatedAccounts(site.slurm(), Self.uid()).containsAll(accounts);
  }

  /** Empty unless it was asked for, and the caller sees everyone's jobs. */
  private Optional<Capacity> capacity() {
    if (tally.question().capacity() == UsageQuestion.CapacityDetail.NONE
        || caveats.narrowing().isPresent()) {
      return Optional.empty();
    }
    return Optional.of(
        caveats.gaps().isEmpty() ? CapacitySource.of(site, selection, tally) : Capacity.LACKS_JOBS);
  }

  private void read(Optional<String> cluster, JobScope scope) {
    try (SacctProgress progress = new SacctProgress(site.clock())) {
      new AccountingUsage(site.jobs(cluster), site.assessmentsWithEnergy(), site.diagnoses(cluster))
          .read(scope, tally.question(), tally::add, progress::show);
    }
  }

  /**
   * Jobs can also be purged by hand. So where an index would have them, the answer always says so.
   */
  private Optional<String> purged(UsagePeriod period) {
    String sentence =
        "These figures are from Slurm's accounting, so any jobs that it has purged are missing";
    return AccountingRules.ask(site.slurm())
        .purgedBefore(site.clock().instant().atZone(period.zone()))
        .filter(time -> time.toEpochSecond() > period.from())
        .map(
            time ->
                sentence + ": it keeps none for certain from before " + time.toLocalDate() + ".")
        .or(() -> Optional.of(sentence + ".").filter(_ -> WebClient.isConfigured(site.config())));
  }
}
