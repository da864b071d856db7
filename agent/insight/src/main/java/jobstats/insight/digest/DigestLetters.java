package jobstats.insight.digest;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Printable;
import jobstats.core.text.Figures;
import jobstats.core.text.TextTable;
import jobstats.insight.mail.Letter;
import jobstats.insight.mail.Notice;
import jobstats.insight.notes.Note;
import jobstats.insight.table.Column;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.Caveats;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsageReport;
import jobstats.insight.usage.UsageTally;

/** Words the mails to users and to managers. */
record DigestLetters(DigestConfig config, String cluster, Map<UsageFact, ListedJob> listed) {
  /** These fit a line of plain text for each user. Of the others, it has the totals. */
  private static final Set<String> BY_USER =
      Set.of("jobs", "core_hours", "wasted_core_hours", "gpu_hours", "wasted_gpu_hours", "cost");

  /** {@code remarks} are sentences on the period. */
  Letter to(
      Recipient recipient,
      UsageTally tally,
      List<WorstWorkloads.Entry> worst,
      List<String> remarks) {
    DigestText words = recipient.isManager() ? config.forManagers() : config.forUsers();
    Map<String, String> values = values(recipient, tally);
    Notice notice =
        Notice.to(
            config.addressOf(recipient.name()).stream().toList(),
            DigestText.filled(words.subject(), values));
    Optional<UsageReport> report =
        recipient.isManager() ? Optional.of(report(recipient.account(), tally)) : Optional.empty();
    Optional<String> page =
        report.map(own -> own.html(DigestText.filled(words.text(), values) + paragraphs(remarks)));
    values.put("details", report.map(DigestLetters::members).orElseGet(() -> workloads(worst)));
    String text = DigestText.filled(words.text(), values).stripTrailing() + "\n";
    return new Letter(notice, Optional.of(text + paragraphs(remarks)), page);
  }

  /** To follow a text that ends with a line feed. */
  static String paragraphs(List<String> sentences) {
    return sentences.stream()
        .map(one -> "\n" + Printable.of(one) + "\n")
        .collect(Collectors.joining());
  }

  private UsageReport report(String account, UsageTally tally) {
    JobScope scope = new JobScope(List.of(), List.of(account), List.of());
    return new UsageReport(
        UsageReport.subject(List.of(cluster), scope), tally, Optional.empty(), Caveats.NONE);
  }

  private Map<String, String> values(Recipient recipient, UsageTally tally) {
    Map<String, String> values = new HashMap<>(tally.totalTexts());
    values.put("user", Printable.of(recipient.name()));
    values.put("account", Printable.of(recipient.account()));
    values.put("cluster", cluster);
    values.put("period", tally.question().period().words());
    return values;
  }

  private String workloads(List<WorstWorkloads.Entry> worst) {
    StringBuilder text = new StringBuilder();
    for (WorstWorkloads.Entry workload : worst) {
      UsageFact job = workload.worst();
      if (workload.jobs() > 1) {
        text.append(
            "%s: %s wasted %s core-hours and %s GPU-hours. The worst of them:\n"
                .formatted(
                    Printable.excerpt(job.workload().isEmpty() ? job.name() : job.workload(), 100),
                    Figures.count(workload.jobs(), "job"),
                    Figures.amount(workload.coreHours()),
                    Figures.amount(workload.gpuHours())));
      }
      ListedJob known = listed.getOrDefault(job, ListedJob.UNKNOWN);
      text.append(
          "Job %s (%s) wasted %s core-hours and %s GPU-hours%s%s. %s\n"
              .formatted(
                  job.label(),
                  Printable.excerpt(job.name(), 60),
                  Figures.amount(job.sums().get(Summand.WASTED_CORE_HOURS)),
                  Figures.amount(job.sums().get(Summand.WASTED_GPU_HOURS)),
                  known.attempt() < known.attempts()
                      ? " in an earlier attempt (%s of %s)"
                          .formatted(known.attempt(), known.attempts())
                      : "",
                  job.sums().countedNote().isPresent() ? ", by Slurm's own counts" : "",
                  known.hasItsId() ? "See: jobstats " + job.label() : "A later job has its id."));
      for (Note note : known.notes()) {
        text.append("  * ").append(Printable.of(note.message())).append('\n');
        note.paste().forEach(line -> text.append("      ").append(Printable.of(line)).append('\n'));
      }
      text.append('\n');
    }
    return text.toString().stripTrailing() + "\n";
  }

  private static String members(UsageReport report) {
    UsageTally tally = report.tally();
    List<Column<Totals>> columns =
        tally.shownFigures().stream().filter(column -> BY_USER.contains(column.name())).toList();
    TextTable table = new TextTable("l" + "r".repeat(columns.size()));
    table.add(row("User", columns.stream().map(Column::pageHeading)));
    for (UsageTally.Line line : tally.ranked()) {
      table.add(
          row(line.keys().getFirst(), columns.stream().map(column -> column.forPage(line.sums()))));
    }
    return table
        + "\n\n"
        + otherTotals(report)
        + "\n"
        + tally.savings().stream()
            .map(saving -> "\n* " + saving.words() + "\n  " + saving.waste().remedy + "\n")
            .collect(Collectors.joining())
        + paragraphs(tally.notes());
  }

  private static TextTable otherTotals(UsageReport report) {
    Totals total = report.tally().total();
    Stream<Column<Totals>> measured =
        report.tally().shownFigures().stream()
            .filter(column -> column.name().startsWith("measured_"))
            .map(
                column ->
                    column.onPages(
                        column.name().contains("gpu")
                            ? "GPU-hours measured"
                            : "Core-hours measured"));
    TextTable table = new TextTable("lr");
    Stream.concat(measured, report.tiles().stream())
        .filter(column -> column.name().equals("cost") || !BY_USER.contains(column.name()))
        .forEach(column -> table.add(column.pageHeading(), column.forPage(total)));
    return table;
  }

  private static String[] row(String first, Stream<String> rest) {
    return Stream.concat(Stream.of(first), rest).toArray(String[]::new);
  }
}
