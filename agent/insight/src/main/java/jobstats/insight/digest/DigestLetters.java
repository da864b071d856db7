package jobstats.insight.digest;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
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

/** Words the mails to users and to managers. {@code advice} gives a job's notes. */
record DigestLetters(DigestConfig config, String cluster, Function<UsageFact, List<Note>> advice) {
  Letter toUser(String user, UsageTally tally) {
    return letter(
        config.forUsers(), user, values(user, "", tally), worstJobs(tally), Optional.empty());
  }

  Letter toManager(String manager, String account, UsageTally tally) {
    Map<String, String> values = values(manager, account, tally);
    String subject =
        UsageReport.subject(List.of(cluster), new JobScope(List.of(), List.of(account), List.of()));
    String page =
        new UsageReport(subject, tally, Optional.empty(), Caveats.NONE)
            .html(DigestText.filled(config.forManagers().text(), values));
    return letter(config.forManagers(), manager, values, members(tally), Optional.of(page));
  }

  private Map<String, String> values(String user, String account, UsageTally tally) {
    Map<String, String> values = new HashMap<>(tally.totalTexts());
    values.put("user", Printable.of(user));
    values.put("account", Printable.of(account));
    values.put("cluster", cluster);
    values.put("period", tally.question().period().words());
    return values;
  }

  private Letter letter(
      DigestText words,
      String user,
      Map<String, String> values,
      String details,
      Optional<String> page) {
    Notice notice = Notice.to(config.addressOf(user), DigestText.filled(words.subject(), values));
    values.put("details", details);
    return new Letter(notice, Optional.of(DigestText.filled(words.text(), values) + "\n"), page);
  }

  private String worstJobs(UsageTally tally) {
    StringBuilder text = new StringBuilder();
    for (UsageFact job : tally.worst()) {
      text.append(
          "Job %s (%s) wasted %s core-hours and %s GPU-hours. See: jobstats %s\n"
              .formatted(
                  job.label(),
                  Printable.excerpt(job.name(), 60),
                  Figures.amount(job.sums().get(Summand.WASTED_CORE_HOURS)),
                  Figures.amount(job.sums().get(Summand.WASTED_GPU_HOURS)),
                  job.label()));
      for (Note note : advice.apply(job)) {
        text.append("  * ").append(Printable.of(note.message())).append('\n');
        note.paste().forEach(line -> text.append("      ").append(Printable.of(line)).append('\n'));
      }
      text.append('\n');
    }
    return text.toString().stripTrailing() + "\n";
  }

  private static String members(UsageTally tally) {
    List<Column<Totals>> columns = tally.shownFigures();
    TextTable table = new TextTable("l" + "r".repeat(columns.size()));
    table.add(row("User", columns.stream().map(Column::pageHeading)));
    for (UsageTally.Line line : tally.ranked()) {
      table.add(
          row(line.keys().getFirst(), columns.stream().map(column -> column.forPage(line.sums()))));
    }
    return table
        + "\n"
        + tally.savings().stream()
            .map(saving -> "\n* " + saving.words() + "\n  " + saving.waste().remedy + "\n")
            .collect(Collectors.joining());
  }

  private static String[] row(String first, Stream<String> rest) {
    return Stream.concat(Stream.of(first), rest).toArray(String[]::new);
  }
}
